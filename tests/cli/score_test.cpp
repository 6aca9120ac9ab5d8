#include "harness/comma_locale.h"

using namespace crosscap;
using namespace crosscap::test;

class ScoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        qputenv("CROSSCAP_PARAPHRASES", "none");
        scratch_.write("references.json",
                       toJsonText({{"dog.jpg", Json::array({"A dog runs on the grass.", "A brown dog."})},
                                   {"cat.jpg", "A cat sleeps on a sofa."},
                                   {"cow.jpg", "Two cows stand in a field."}}));
    }

    void givesCorpusAndImageScoresForTextIds() {
        const Json output =
            score({{"dog.jpg", "a dog runs on the grass"}, {"cat.jpg", ""}, {"cow.jpg", "two cows"}},
                  {"--json", "--per-image"})
                .json();
        VERIFY_NEAR(output.at("corpus").at("ROUGE_L"), (1 + 0 + 2.44 / 3 / (1.0 / 3 + 1.44)) / 3, 1e-12);
        QVERIFY(output.at("corpus").contains("METEOR_no_paraphrase") &&
                !output.at("corpus").contains("METEOR"));
        QVERIFY(output.at("corpus").contains("SPICE_native") && !output.at("corpus").contains("SPICE"));
        const Json& empty = output.at("images").at(1);
        QCOMPARE(empty.at("image_id").get<std::string>(), "cat.jpg");
        for (const char* key : {"Bleu_1", "METEOR_no_paraphrase", "ROUGE_L", "CIDEr", "SPICE_native"}) {
            VERIFY_NEAR(empty.at(key), 0, 1e-12);
        }
        VERIFY_CONTAINS(output.at("warnings").dump(), "Empty captions score zero: 1 image (cat.jpg)");
    }

    void takesOutADecodersMarkersAndSaysSo() {
        const Json clean =
            score({{"dog.jpg", "a dog runs"}, {"cat.jpg", "a cat"}, {"cow.jpg", "two cows"}}, {"--json"})
                .json();
        const Json marked = score({{"dog.jpg", "<start> a dog runs <end>"},
                                   {"cat.jpg", "a cat</s><pad>"},
                                   {"cow.jpg", "two cows [SEP]"}},
                                  {"--json"})
                                .json();
        QCOMPARE(marked.at("corpus").dump(), clean.at("corpus").dump());
        VERIFY_CONTAINS(marked.at("warnings").dump(), "still held </s>, <end>, <pad>, <start>, [SEP]");
    }

    void refusesUnknownAndRepeatedIds() {
        const CliResult unknown = score({{"dog.jpg", "a"}, {"hen.jpg", "b"}});
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.err, "hen.jpg");
        const CliResult repeated = score({{"dog.jpg", "a"}, {"dog.jpg", "b"}});
        QCOMPARE(repeated.status, 2);
        VERIFY_CONTAINS(repeated.err, "repeated ids");
    }

    void explainsMissingIdsAndTheCiderOfOneImage() {
        const CliResult result = score({{"dog.jpg", "a brown dog"}});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.err, "missing for 2 images");
        VERIFY_CONTAINS(result.err, "only one image");
    }

    void aLineBreakShiftsNoLaterCaption() {
        const auto scores = [&](const std::string& first) {
            return score({{"dog.jpg", first}, {"cat.jpg", "a cat sleeps"}, {"cow.jpg", "two cows"}},
                         {"--json", "--per-image"})
                .out;
        };
        VERIFY_CONTAINS(scores("a dog runs"), "CIDEr");
        QCOMPARE(scores("a\rdog\u2028runs"), scores("a dog runs"));
    }

    void oneReferenceAtATimeIsLabelled() {
        VERIFY_CONTAINS(score({{"dog.jpg", "a dog"}}, {"--one-reference"}).out, "ONE REFERENCE AT A TIME");
    }

    void aDecimalCommaChangesNothing() {
        const auto outputs = [&] {
            const Results results{{"dog.jpg", "a dog runs"}, {"cat.jpg", "a sofa"}, {"cow.jpg", "two cows"}};
            return score(results, {"--intervals", "--per-image"}).out + score(results, {"--json"}).out;
        };
        const std::string usual = outputs();
        VERIFY_CONTAINS(usual, "100.00");
        USE_COMMA_LOCALE();
        QCOMPARE(outputs(), usual);
    }

private:
    using Results = std::vector<std::pair<std::string, std::string>>;

    CliResult score(const Results& results, std::vector<std::string> options = {}) const {
        Json records = Json::array();
        for (const auto& [id, caption] : results) {
            records.push_back({{"image_id", id}, {"caption", caption}});
        }
        options.insert(options.begin(), {"score", "--references", scratch_ / "references.json", "--results",
                                         scratch_.write("results.json", toJsonText(records))});
        return runCli(options);
    }

    Scratch scratch_;
};

CROSSCAP_TEST(ScoreTest)
#include "score_test.moc"
