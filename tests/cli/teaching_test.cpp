// Correcting by command, and learning from it.
#include "cli_workspace.h"
#include "harness/kinds_of_picture.h"
#include "review/teaching/agreement.h"
#include "support/strings.h"

namespace crosscap::test {

class TeachingTest : public QObject {
    Q_OBJECT

    std::optional<CliWorkspace> study_;
    fs::path first_;

    Json review(const fs::path& folder, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(), {"review", folder});
        return study_->json(arguments);
    }

    static std::string column(const Json& listed, const char* key) {
        return joined(
            mapped(listed.at("captions"), [&](const Json& one) { return one.at(key).get<std::string>(); }),
            "|");
    }

    /// Gives the first pictures of writeKinds their true captions.
    void correct(const fs::path& folder, int count, const std::vector<std::size_t>& kinds) const {
        std::string table = "image,caption\n";
        for (int number = 0; number < count; ++number) {
            table += std::to_string(10 + number) + ".jpg," +
                     captionsOfKinds.at(kinds[number % kinds.size()]) + '\n';
        }
        review(folder, {"--take", study_->scratch.write("corrections.csv", table)});
    }

private Q_SLOTS:
    void init() {
        first_ = writeKinds(study_.emplace().scratch, "first", 16, {0, 1});
        writeFileAtomically(
            study_->workspace.folder() / "crosscap.toml",
            "format_version = 2\n[settings]\ndecode.max_words = 6\ntrain.steps = 2\nencoder.image = " +
                toJsonText(tinyModel("siglip").string()) +
                "\nvlm.model = " + toJsonText(tinyTalker(study_->scratch).string()) + '\n');
    }

    void aColleaguesFileIsTakenAndConflictsAreReported() {
        correct(first_, 2, {0, 1});
        const fs::path theirs = study_->scratch.write(
            "theirs.csv", "\xEF\xBB\xBF"
                          "File Name;Caption\r\nC:\\work\\10.jpg;\"another; wall\"\r\n11.jpg;ohwx green lawn "
                          "after rain\r\n12.jpg;=new\r\n99.jpg;of none\r\n");
        const Json result = review(first_, {"--take", theirs, "--top", "3"});
        QCOMPARE(column(result, "caption"), "ohwx red wall in the sun|ohwx green lawn after rain|=new");
        COMPARE_JSON(result.at("conflicts"), Json::array({{{"image", "10.jpg"},
                                                           {"caption", captionsOfKinds[0]},
                                                           {"correction", "another; wall"}}}));
        VERIFY_CONTAINS(result.at("warnings").dump(), "99.jpg: fits no picture");
        QCOMPARE(column(review(first_, {"--take", theirs, "--overwrite", "--top", "1"}), "caption"),
                 "another; wall");
        VERIFY_CONTAINS(study_
                            ->run({"review", "first", "--take",
                                   study_->scratch.write("none.csv", "image,caption\nx.jpg,a cat\n")})
                            .err,
                        "has no caption for a picture");
    }

    void ofASavedFileOnlyWhatWasChangedIsTaken() {
        const fs::path file = study_->scratch / "sent.csv";
        review(first_, {"--caption", "--top", "3", "-o", file});
        std::string text = readFile(file);
        writeFileAtomically(file, text.replace(text.rfind("\"red "), 4, "\"a pink"));
        std::ranges::replace(text, ',', ';');
        const fs::path resaved = study_->scratch.write("resaved.csv", text.insert(text.find('\n'), ";notes"));
        fs::rename(first_ / "12.jpg", first_ / "12-renamed.jpg");
        COMPARE_JSON(review(first_, {"--take", resaved}).at("taken"), 1);
        const Json result = review(first_, {"--take", file, "--top", "3"});
        QCOMPARE(column(result, "origin"), "model|model|edited");
        VERIFY_NEAR(result.at("effort").at(0).get<double>(), 2.0 / 3, 1e-9);
    }

    void manyCaptionsAreChangedAtOnce() {
        correct(first_, 2, {0, 1});
        const auto changed = [&](std::vector<std::string> arguments) {
            review(first_, std::move(arguments));
            return column(review(first_, {"--top", "3"}), "caption");
        };
        QCOMPARE(changed({"--find", R"(^ohwx (\w+) (\w+).*)", "--regex", "--replace", R"(\2 of \1)"}),
                 "wall of red|lawn of green|");
        QCOMPARE(changed({"--find", "of", "--replace", ""}), "wall red|lawn green|");
        QCOMPARE(changed({"--find", "$", "--regex", "--replace", "."}), "wall red.|lawn green.|");
        QCOMPARE(changed({"--prepend", "wall", "--append", ", 4k"}), "wall red, 4k|wall lawn green, 4k|");
        VERIFY_CONTAINS(study_->run({"review", "first", "--find", "(", "--regex"}).err,
                        "no regular expression");
        VERIFY_CONTAINS(study_->run({"review", "first", "--find", "w", "--regex", "--replace", "\\3"}).err,
                        "does not fit");
    }

    void addingErasesNoCaption() {
        study_->scratch.write("first/10.txt", "ohwx\n");
        QCOMPARE(column(review(first_, {"--top", "1", "--prepend", "ohwx", "--append", ", 4k"}), "caption"),
                 "ohwx");
    }

    void marksFollowAPictureAndARejectedOneIsLeftOut() {
        correct(first_, 4, {0, 1});
        review(first_, {"--image", "10.jpg", "--mark", "rejected"});
        review(first_, {"--image", "11", "--mark", "flagged", "--comment", "blurred?"});
        fs::rename(first_ / "10.jpg", first_ / "z.jpg");
        QCOMPARE(column(review(first_, {"--only", "rejected"}), "image"), "z.jpg");
        QCOMPARE(column(review(first_, {"--only", "flagged"}), "comment"), "blurred?");
        COMPARE_JSON(review(first_, {"--beside", "-o", study_->scratch / "kept.csv"}).at("saved"), 3);
        QVERIFY(!fs::exists(first_ / "z.txt"));
        COMPARE_JSON(review(first_, {"--fine-tune", "--dry-run"}).at("lesson").at(0).at("pictures"), 3);
        review(first_, {"--mark", "none"});
        QCOMPARE(column(review(first_, {"--only", "rejected"}), "image"), "");
    }

    void savingKeepsTheLineOfARejectedCaption() {
        study_->scratch.write("first/10.txt", "one\ntwo\nthree\n");
        review(first_, {"--find", "two", "--mark", "rejected"});
        review(first_, {"--find", "three", "--replace", "3", "--beside", "--overwrite"});
        QCOMPARE(readFile(first_ / "10.txt"), "one\ntwo\n3\n");
        QCOMPARE(column(review(first_, {"--only", "rejected"}), "caption"), "two");
    }

    void typicalPicturesComeFirstAndLendTheirCaptions() {
        const fs::path folder = writeKinds(study_->scratch, "mixed", 18, {0, 0, 0, 1, 1, 2});
        std::set<int> kinds;
        const Json listed = review(folder, {"--order", "typical", "--top", "3"});
        for (const Json& first : listed.at("captions")) {
            kinds.insert(
                std::array{0, 0, 0, 1, 1, 2}.at((std::stoi(first.at("image").get<std::string>()) - 10) % 6));
        }
        QCOMPARE(kinds.size(), 3U);
        correct(first_, 2, {0, 1});
        const Json offered =
            review(first_, {"--similar", "--again", "--image", "25.jpg"}).at("captions").at(0);
        COMPARE_JSON(offered.at("similar"), Json::array({captionsOfKinds[1], captionsOfKinds[0]}));
        VERIFY_CONTAINS(offered.at("alternatives").dump(), "red ");
    }

    void roundsAccumulateAndKeepAModelThatIsNoWorse() {
        correct(first_, 12, {0, 1});
        const Json one = review(first_, {"--fine-tune"});
        COMPARE_JSON(one.at("after").at("name"), "the nearest caption");
        QCOMPARE(one.at("learners").size(), 3U);
        QCOMPARE(column(review(first_, {"--caption", "--image", "24.jpg", "--image", "25.jpg"}), "caption"),
                 "ohwx red wall in the sun|ohwx green lawn after rain");
        const Workspace workspace = Workspace::open(study_->workspace.folder());
        QCOMPARE(runNames(workspace), std::vector<std::string>{"first-tuned"});
        QCOMPARE(Run::open(workspace, "first-tuned").splits().at("first-corrected-spread").train.size(), 16U);

        // The model is right about these already.
        const fs::path same = writeKinds(study_->scratch, "same", 10, {0, 1});
        correct(same, 10, {0, 1});
        const Json two = review(same, {"--fine-tune"});
        QVERIFY(two.at("kept").get<bool>());
        COMPARE_JSON(two.at("run"), "first-tuned");

        const fs::path other = writeKinds(study_->scratch, "another", 5, {2});
        correct(other, 2, {2});
        const Json three = review(other, {"--fine-tune", "--without", "same"});
        COMPARE_JSON(three.at("lesson"), Json::array({{{"review", "another"}, {"pictures", 2}},
                                                      {{"review", "first"}, {"pictures", 12}}}));
        QCOMPARE(column(study_->json({"caption", three.at("run"), other / "14.jpg", first_ / "24.jpg"}),
                        "caption"),
                 "ohwx blue sea at night|ohwx red wall in the sun");

        review(first_, {"--set", "style.start=ohwx"});
        VERIFY_CONTAINS(
            review(same, {"--set", "style.start=sks", "--fine-tune", "--dry-run"}).at("notes").dump(),
            "'first' are left out");
    }

    void agreementCountsAMissingTriggerWord() {
        Agreement agreement(
            mapped(captionsOfKinds, [](const char* text) { return LessonPicture{.captions = {{text}}}; }));
        VERIFY_NEAR(agreement.of(captionsOfKinds[0], 0).agreement, 10, 1e-6);
        const Agreement::Score without = agreement.of("red wall in the sun", 0);
        QVERIFY(without.cider > 8);
        QCOMPARE(without.agreement, 0.0);
    }

    void thePretrainedModelIsKeptAsARun() {
        review(first_, {"--caption", "--top", "4", "--mark", "accepted"});
        const Json result = review(first_, {"--fine-tune"});
        QVERIFY(result.at("kept").get<bool>());
        QCOMPARE(column(study_->json({"caption", result.at("run"), first_ / "10.jpg"}), "caption"),
                 column(review(first_, {"--top", "1"}), "caption"));
    }
};

CROSSCAP_TEST(TeachingTest)

} // namespace crosscap::test

#include "teaching_test.moc"
