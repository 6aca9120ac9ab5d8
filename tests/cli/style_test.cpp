#include "cli_workspace.h"
#include "harness/mock_chat.h"
#include "support/strings.h"

#include <QRegularExpression>

namespace crosscap::test {

class StyleTest : public QObject {
    Q_OBJECT

    std::optional<CliWorkspace> study_;
    fs::path pictures_;

    Json caption(std::vector<std::string> arguments, const std::vector<std::string>& settings) const {
        arguments.insert(arguments.begin(), "caption");
        arguments.push_back(pictures_);
        for (const std::string& setting : settings) {
            arguments.insert(arguments.end(), {"--set", setting});
        }
        return study_->json(arguments);
    }

    static std::vector<std::string> textsIn(const Json& result) {
        return mapped(result.at("captions"),
                      [](const Json& one) { return one.at("caption").get<std::string>(); });
    }

    /// Those of the four captions that do not match.
    static std::string misfits(const Json& result, const QString& pattern) {
        const std::vector<std::string> texts = textsIn(result);
        return texts.size() != 4 ? result.dump()
                                 : joined(filtered(texts,
                                                   [&](const std::string& text) {
                                                       return !QString::fromStdString(text).contains(
                                                           QRegularExpression(pattern));
                                                   }),
                                          "|");
    }

private Q_SLOTS:
    void initTestCase() {
        pictures_ = study_.emplace().scratch / "photos";
        for (std::size_t index = 0; index < 4; ++index) {
            study_->scratch.write("photos/" + std::to_string(index) + ".png",
                                  readFile(study_->workspace.domain("a")->items[index].file));
        }
        tinyTalker(study_->scratch);
    }

    void everyDecoderObeysIt() {
        const std::string model = "vlm.model=" + (study_->scratch / "talker").string();
        QCOMPARE(misfits(caption({"--pretrained"}, {model}), "^red (bird|dog|nest)$"), "");
        for (const char* decoder : {"greedy", "beam", "sample"}) {
            QCOMPARE(misfits(caption({"--pretrained", "--decoder", decoder},
                                     {model, "style.start=OHWX,", "style.end=, grain",
                                      "style.banned=Red Bird,dog"}),
                             "^OHWX, red nest, grain$"),
                     "");
        }
        // It goes on from a phrase, where else it would begin with "red".
        QCOMPARE(misfits(caption({"--pretrained"}, {model, "style.start=a red"}), "^a red (bird|dog|nest)$"),
                 "");
        QCOMPARE(misfits(caption({"--pretrained"}, {model, "style.max_words=1"}), "^red\\.$"), "");
    }

    void aCaptionerOfWordsObeysIt() {
        study_->json({"train", "--name", "words", "--method", "xe", "--steps", "150"});
        const std::string usual = tokenize(textsIn(caption({"words"}, {})).front()).at(1);
        const Json styled =
            caption({"words"}, {"style.start=Unheard Of:", "style.banned=" + usual, "style.max_words=5"});
        QCOMPARE(misfits(styled, QString("^Unheard Of:(?!.*\\b%1\\b)( \\S+){1,3}$").arg(usual.c_str())), "");
    }

    void aServersReplyIsFittedAndChecked() {
        MockChat chat;
        chat.expect({{.text = "A cat. It sleeps. It snores."}, {.text = "This image shows a dog."}});
        const fs::path file = study_->scratch / "served.csv";
        const Json result =
            caption({"--server", chat.url(), "-o", file},
                    {"server.parallel=1", "style.start=ohwx,", "style.sentences=2", "style.banned=image"});
        QCOMPARE(textsIn(result).front(), "ohwx, a cat. It sleeps.");
        COMPARE_JSON(result.at("breaches").at(0).at("rule"), "banned");
        QVERIFY(textsIn(result).size() == 3 && readFile(file).find("dog") == std::string::npos);
        VERIFY_CONTAINS(chat.takeRequests().front().body, R"(Never write \"image\")");
    }

    void aPromptHasEachPicturesVariables() {
        MockChat chat;
        const fs::path file = study_->scratch.write("garden/{tags}.png", readFile(pictures_ / "0.png"));
        study_->scratch.write("garden/{tags}.txt", "\xEF\xBB\xBFrose,\r\n{name}\r\n");
        study_->json({"caption", "--server", chat.url(), file, "--set",
                      "server.prompt={folder}/{name}: {tags} {other}"});
        VERIFY_CONTAINS(chat.takeRequests().front().body, "garden/{tags}: rose, {name} {other}");

        const auto sureness = [&](const std::string& prompt) {
            study_->json({"review", pictures_, "--caption", "--set", "vlm.prompt=" + prompt, "--set",
                          "precision=fp32"});
            return study_->json({"review", pictures_, "--order", "unsure", "--image", "2.png"})
                .at("captions")
                .at(0)
                .at("measure")
                .get<double>();
        };
        const double filled = sureness("Describe {name} of {folder}.");
        VERIFY_NEAR(sureness("Describe 2 of photos.") / filled, 1, 1e-4);
        QVERIFY(std::abs(sureness("Describe {name}.") / filled - 1) > 1e-4);
    }

    void aReviewKeepsItsStyleAndListsTheBreaches() {
        const fs::path folder = study_->scratch.write("checked/0.txt", "ohwx, a cat\n").parent_path();
        study_->scratch.write("checked/1.txt", "A dog. It barks.\n");
        for (const char* name : {"0.png", "1.png", "2.png"}) {
            fs::copy_file(pictures_ / name, folder / name);
        }
        VERIFY_CONTAINS(study_->run({"review", folder, "--check"}).err, "no style");
        study_->json({"review", "checked", "--set", "style.start=ohwx,"});
        study_->json({"review", "checked", "--set", "style.sentences=1"});
        QCOMPARE(study_->run({"review", "checked", "--set", "style.banned=ohwx"}).status, 2);
        const Json breaches = study_->json({"review", "checked", "--check"}).at("breaches");
        QCOMPARE(breaches.size(), 2U);
        COMPARE_JSON(breaches.at(1).at("reason"), "has 2 sentences");
        const Json written = study_->json({"review", "checked", "--image", "2.png", "--caption", "--set",
                                           "vlm.model=" + (study_->scratch / "talker").string()});
        QVERIFY(textsIn(written).at(0).starts_with("ohwx, red "));
        QCOMPARE(textsIn(study_->json({"review", "checked", "--only", "off-style"})),
                 std::vector<std::string>{"A dog. It barks."});
        VERIFY_CONTAINS(study_->run({"train", "--name", "styled", "--set", "style.start=x"}).err,
                        "only caption and review");
    }
};

CROSSCAP_TEST(StyleTest)

} // namespace crosscap::test

#include "style_test.moc"
