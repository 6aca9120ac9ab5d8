#include "cli_workspace.h"
#include "data/splits.h"
#include "features/joint_space.h"
#include "review/review.h"
#include "review/review_order.h"
#include "review/review_writing.h"
#include "support/strings.h"
#include "workspace/data_survey.h"

namespace crosscap::test {

class ReviewTest : public QObject {
    Q_OBJECT

    std::optional<CliWorkspace> study_;
    fs::path pictures_;

    Review open(const fs::path& path) const {
        return {study_->workspace, reviewOfPictures(study_->workspace, {path}), {}};
    }

    static std::string textsIn(const Review& review) {
        std::vector<std::string> texts;
        for (const ListedCaption& caption : review.list().captions) {
            texts.push_back(caption.text);
        }
        return joined(texts, "|");
    }

    void captionWith(Review& review, const WriterChoice& choice) const {
        writeDrafts(study_->workspace, choice, review.draftsFolder(), *review.pictures(),
                    firstIndices(review.pictures()->items.size()),
                    std::bind_front(&Review::takeDrafts, &review), {});
    }

private Q_SLOTS:
    void init() {
        pictures_ = study_.emplace().scratch / "photos";
        for (std::size_t index = 0; index < 4; ++index) {
            study_->scratch.write("photos/" + std::to_string(index) + ".png",
                                  readFile(study_->workspace.domain("a")->items[index].file));
        }
    }

    void correctionsOutliveCaptioningAMoveAndATornLine() {
        study_->json({"train", "--name", "small", "--method", "xe", "--steps", "150"});
        Review review = open(pictures_);
        captionWith(review, {.settings = {{"vlm.model", tinyTalker(study_->scratch).string()}}});
        review.correct(
            {{0, Correction{"mine"}}, {1, Correction{review.caption(1).text, Origin::Accepted, "smolvlm"}}});
        appendToFile(reviewFolder(study_->workspace, "photos") / "corrections.jsonl",
                     "{\"image\":\"2.png\",\"sl");
        review.correct({{3, Correction{"after the crash"}}});
        const std::string accepted = review.caption(1).text;
        captionWith(review, {"small"});
        QCOMPARE(review.caption(0).text, "mine");
        QCOMPARE(review.caption(1).text, accepted);
        QCOMPARE(review.caption(2).writer, "small");
        QCOMPARE(review.candidates(2).size(), 2U);

        const fs::path moved = study_->scratch / "elsewhere/photos";
        fs::create_directory(moved.parent_path());
        fs::rename(pictures_, moved);
        QCOMPARE(textsIn(open(moved / "2.png")), textsIn(review));
        QCOMPARE(textsIn(open(moved)), textsIn(review));
        fs::copy_file(study_->workspace.domain("b")->items[0].file, moved / "2.png",
                      fs::copy_options::overwrite_existing);
        QCOMPARE(open(moved).caption(2).text, "");
    }

    void aCorrectionStaysWithItsCaptionWhenTheDataChanges() {
        study_->scratch.write("photos/0.txt", "one\ntwo\ntwo\n");
        open(pictures_).correct({{0, Correction{"ONE"}}, {2, Correction{"TWO"}}});
        QCOMPARE(textsIn(open(pictures_)), "ONE|two|TWO|||");
        study_->scratch.write("photos/0.txt", "new\ntwo\ntwo\none\n");
        QCOMPARE(textsIn(open(pictures_)), "new|two|TWO|ONE|||");
        study_->scratch.write("photos/0.txt", "all\nothers\n");
        Review review = open(pictures_);
        QCOMPARE(textsIn(review), "all|others|||");
        QCOMPARE(review.candidates(0).at(1).taken.text + review.candidates(1).at(1).taken.text, "ONETWO");
        const CorrectionChanges back = review.correct({{0, Correction{"ALL"}}});
        QCOMPARE(textsIn(open(pictures_)), "ALL|others|||");
        review.correct(back);
        QCOMPARE(open(pictures_).candidates(0).at(1).taken.text, "ONE");
    }

    void aCorrectionFollowsItsPicture() {
        open(pictures_).correct({{0, Correction{"zero"}}, {1, Correction{"one"}}, {2, Correction{"two"}}});
        study_->json({"review", "photos", "--beside"});
        for (int number = 3; number >= 0; --number) { // the text files stay behind
            fs::rename(pictures_ / (std::to_string(number) + ".png"),
                       pictures_ / (std::to_string(number + 1) + ".png"));
        }
        QCOMPARE(textsIn(open(pictures_)), "zero|one|two|");
        study_->json({"review", "photos", "--beside", "--overwrite"});
        QCOMPARE(readFile(pictures_ / "1.txt") + readFile(pictures_ / "3.txt"), "zero\ntwo\n");

        const fs::path renamed = study_->scratch / "holiday";
        fs::rename(pictures_, renamed);
        QCOMPARE(open(renamed).name(), "photos");
        const fs::path alone = study_->scratch.write("elsewhere/deep/x.png", readFile(renamed / "2.png"));
        QCOMPARE(open(alone.parent_path()).candidates(0).at(0).taken.text, "one");
        QCOMPARE(textsIn(open(alone.parent_path())), "");
        fs::remove(renamed / "2.png");
        QCOMPARE(textsIn(open(alone.parent_path())), "one");
    }

    void aRetouchedPictureHasItsCorrectionAsASuggestion() {
        open(pictures_).correct({{0, Correction{"zero"}}});
        const std::string original = readFile(pictures_ / "0.png");
        study_->scratch.write("photos/0.png", original + "retouched");
        const Json entry = study_->json({"review", "photos"}).at("captions").at(0);
        COMPARE_JSON(entry.at("origin"), "none");
        COMPARE_JSON(entry.at("suggestions"), Json::array({"zero"}));
        study_->scratch.write("photos/0.png", original);
        QCOMPARE(textsIn(open(pictures_)), "zero|||");
    }

    void aDataSetsCorrectionFollowsItsPictureToo() {
        const Workspace& workspace = study_->workspace;
        const auto opened = [&] { return Review(workspace, reviewOfDomain(workspace, "b"), {}); };
        opened().correct({{0, Correction{"mine"}}});
        const std::vector<Item> items = opened().pictures()->items;
        const std::string first = readFile(items[0].file);
        writeFileAtomically(items[0].file, readFile(items[1].file));
        writeFileAtomically(items[1].file, first);
        QVERIFY(opened().caption(0).text != "mine");
        QCOMPARE(opened().candidates(items[0].captions.size()).at(1).taken.text, "mine");
    }

    void aLaterEditOfTheFileIsShownAndNotReverted() {
        study_->scratch.write("photos/0.txt", "as it came\n");
        open(pictures_).correct({{0, Correction{"corrected"}}});
        study_->json({"review", "photos", "--beside", "--overwrite"});
        for (const char* edit : {"as it came", "by hand"}) {
            study_->scratch.write("photos/0.txt", edit);
            const Json result = study_->json({"review", "photos", "--beside", "--overwrite"});
            COMPARE_JSON(result.at("conflicts"),
                         Json::array({{{"image", "0.png"}, {"caption", edit}, {"correction", "corrected"}}}));
            QCOMPARE(readFile(pictures_ / "0.txt"), edit);
        }
    }

    void textFilesAreReadAsAddReadsThem() {
        const Scratch& scratch = study_->scratch;
        scratch.write("photos/0.caption", "a sentence\n");
        scratch.write("photos/0.txt", "tag, tag\n");
        scratch.write("photos/1.caption", "\xEF\xBB\xBF\r\n");
        scratch.write("photos/2.caption", "whose is it\n");
        scratch.write("photos/2.jpg", readFile(study_->workspace.domain("b")->items[0].file));
        Review review = open(pictures_);
        QCOMPARE(textsIn(review), "a sentence||||");
        QCOMPARE(textsOf(importData({pictures_}).domain), std::vector<std::string>{"a sentence"});
        review.correct({{1, Correction{"one"}}, {2, Correction{"two"}}, {4, Correction{"three"}}});
        VERIFY_CONTAINS(study_->run({"review", "photos", "--beside"}).err,
                        "2.caption: fits several pictures");
        QCOMPARE(textsOf(importData({pictures_}).domain),
                 (std::vector<std::string>{"a sentence", "one", "three"}));
        QCOMPARE(readFile(pictures_ / "0.txt"), "tag, tag\n");
    }

    void aFileThatIsNotUtf8IsNamedAndKept() {
        study_->scratch.write("photos/0.txt", "un caf\xe9");
        open(pictures_).correct({{0, Correction{"typed"}}});
        VERIFY_CONTAINS(study_->json({"review", "photos", "--beside", "--overwrite"}).at("warnings").dump(),
                        "0.txt: is not UTF-8");
        QCOMPARE(readFile(pictures_ / "0.txt"), "un caf\xe9");
    }

    void aFailedFineTuningLeavesNothing() {
        Review review = open(pictures_);
        review.correct({{0, Correction{"a zero"}}, {1, Correction{"a one"}}, {2, Correction{"a two"}}});
        review.lead(
            {"gone", "0", {.settings = {{"vlm.model", (study_->scratch / "no/such/model").string()}}}});
        VERIFY_CONTAINS(study_->run({"review", "photos", "--fine-tune"}).err, "no/such/model");
        QCOMPARE(Workspace::open(study_->workspace.folder()).domainNames(), study_->workspace.domainNames());
        QVERIFY(!fs::exists(study_->workspace.correctionsFolder()) &&
                !fs::exists(study_->workspace.cacheFolder() / "teaching"));
    }

    void foldersInOneAnotherShareTheirCorrections() {
        for (const char* file : {"all/a/deep/100%.png", "all/a/1.png", "all/b/caf\xe9.png", "all/c.png"}) {
            study_->scratch.write(file, readFile(pictures_ / "0.png"));
        }
        const fs::path all = study_->scratch / "all";
        open(all / "a/deep").correct({{0, Correction{"deep"}}});
        open(all / "a").correct({{0, Correction{"one"}}});
        open(all / "a/deep").correct({{0, Correction{"deeper"}}});
        open(all / "b").correct({{0, Correction{"a café"}}});
        open(pictures_).correct({{0, Correction{"elsewhere"}}});
        QCOMPARE(textsIn(open(all)), "one|deeper|a café|");

        open(all / "a").correct({{0, Correction{"later"}}});
        open(all).correct({{1, std::nullopt}, {2, Correction{"from above"}}, {3, Correction{"top"}}});
        QCOMPARE(textsIn(open(all)), "later||from above|top");
        QCOMPARE(textsIn(open(all / "a/deep")), "");
        QCOMPARE(textsIn(open(all / "b")), "from above");

        const fs::path moved = pictures_ / "all";
        fs::rename(all, moved);
        QCOMPARE(textsIn(open(moved)), "later||from above|top");
        QCOMPARE(textsIn(open(pictures_)), "elsewhere||||later||from above|top");
        fs::remove_all(moved); // Qt cannot
    }

    void aFolderThatMovesIntoAnotherKeepsTheCorrectionsOfBoth() {
        for (const char* file : {"zoo/1.png", "zoo/2.png"}) {
            study_->scratch.write(file, readFile(pictures_ / "0.png"));
        }
        open(study_->scratch / "zoo").correct({{0, Correction{"before"}}});
        fs::rename(study_->scratch / "zoo", pictures_ / "zoo");
        open(pictures_).correct({{5, Correction{"after"}}});
        QCOMPARE(textsIn(open(pictures_ / "zoo")), "before|after");
        open(pictures_ / "zoo").correct({{1, std::nullopt}});
        QCOMPARE(textsIn(open(pictures_)), "||||before|");
    }

    void aNameThatIsNoTextKeepsItsCorrection() {
        fs::rename(pictures_ / "3.png", pictures_ / "caf\xe9.png");
        open(pictures_).correct({{3, Correction{"a café"}}});
        QCOMPARE(open(pictures_).caption(3).text, "a café");
        fs::remove_all(pictures_); // Qt cannot
    }

    void theCommandSavesSomeAndAsksBeforeItReplaces() {
        study_->scratch.write("photos/0.txt", "right\nwrong\n");
        study_->scratch.write("photos/1.txt", "as it came\n");
        open(pictures_).correct({{1, Correction{"mended"}}, {3, Correction{"typed"}}});
        const fs::path file = study_->scratch / "edited.csv";
        COMPARE_JSON(study_->json({"review", "photos", "--only", "edited", "-o", file}).at("saved"), 2);
        VERIFY_CONTAINS(readFile(file), "\"photos/0.png\",\"mended\",edited,");
        QCOMPARE(study_->run({"review", "photos", "-o", file}).status, 2);

        VERIFY_CONTAINS(study_->run({"review", "photos", "--only", "edited", "--beside"}).err,
                        "1 files hold other text");
        QCOMPARE(readFile(pictures_ / "0.txt"), "right\nwrong\n");
        QCOMPARE(readFile(pictures_ / "2.txt"), "typed\n");
        study_->json({"review", "photos", "--only", "edited", "--beside", "--overwrite"});
        QCOMPARE(readFile(pictures_ / "0.txt"), "right\nmended\n");
        const Json listed = study_->json({"review", pictures_}).at("captions");
        QCOMPARE(listed.size(), 5U);
        COMPARE_JSON(listed.at(1).at("origin"), "edited");
        COMPARE_JSON(listed.at(2).at("origin"), "data");
    }

    void ordersPutTheDoubtfulFirst() {
        const fs::path file = study_->workspace.folder() / "crosscap.toml";
        writeFileAtomically(file, QByteArray::fromStdString(readFile(file))
                                      .replace("builtin-patches", tinyModel("siglip").c_str())
                                      .toStdString());
        const Workspace workspace = Workspace::open(study_->workspace.folder());
        fs::copy_file(pictures_ / "0.png", pictures_ / "0-copy.png");
        CaptionList list = open(pictures_).list();
        VERIFY_CONTAINS(inputErrorOf([&] { rankCaptions(workspace, list, ReviewOrder::Unsure, {}); }),
                        "how sure");
        list.captions[1] = {.item = 1, .text = "a red square", .confidence = 0.9F};
        list.captions[3] = {.item = 3, .text = "two blue circles", .confidence = 0.2F};
        QCOMPARE(rankCaptions(workspace, list, ReviewOrder::Unsure, {}).places,
                 (std::vector<std::size_t>{3, 1, 0, 2, 4}));
        QCOMPARE(rankCaptions(workspace, list, ReviewOrder::Varied, {}).places.back(), 1U); // the copy

        JointSpace space(workspaceEncoders(workspace), workspace.cacheFolder(), {});
        const auto matchOf = [&](std::size_t item) {
            return cosine(space.pictures(*list.pictures, {}, {})->vector(item),
                          space.query(asPhotoText(list.captions[item].text), {}));
        };
        const Ranking ranking = rankCaptions(workspace, list, ReviewOrder::Mismatch, {});
        VERIFY_NEAR(ranking.measures[3].value(), matchOf(3), 1e-3);
        QCOMPARE(ranking.places.front(), matchOf(1) < matchOf(3) ? 1U : 3U);
    }

    void aDataSetsTestImagesAreNotFineTunedOn() {
        const Workspace& workspace = study_->workspace;
        Review review(workspace, reviewOfDomain(workspace, "target"), {});
        VERIFY_CONTAINS(study_->run({"review", "target", "--fine-tune"}).err, "at least 3");
        CorrectionChanges changes;
        for (std::size_t entry = 0; entry < review.size(); ++entry) {
            changes.emplace_back(entry, Correction{"a checked picture"});
        }
        review.correct(changes);
        const Json tuned = study_->json({"review", "target", "--fine-tune"});
        COMPARE_JSON(tuned.at("domain"), "target-corrected");
        const Workspace reopened = Workspace::open(workspace.folder());
        QCOMPARE(possibleSources(reopened), (std::vector<std::string>{"a", "b", "target"}));
        std::set<fs::path> files;
        for (const std::size_t item : splitDomain(*reopened.domain("target-corrected"), {}).test) {
            files.insert(reopened.domain("target-corrected")->items[item].file);
        }
        const std::vector<std::size_t> own = splitDomain(*workspace.domain("target"), {}).test;
        QCOMPARE(files.size(), own.size());
        COMPARE_JSON(tuned.at("lesson").at(0).at("pictures"),
                     splitDomain(*workspace.domain("target"), {}).train.size());
        QVERIFY(std::ranges::all_of(own, [&](std::size_t item) {
            return files.contains(workspace.domain("target")->items[item].file);
        }));
    }
};

CROSSCAP_TEST(ReviewTest)

} // namespace crosscap::test

#include "review_test.moc"
