#include "cli_workspace.h"
#include "harness/planted_failures.h"
#include "scoring/word_marks.h"
#include "support/random.h"

namespace crosscap::test {

class FailuresTest : public QObject {
    Q_OBJECT

    CliWorkspace cli_;

    static std::set<std::string> dimensionsOf(const Json& failures) {
        const auto all = mapped(failures.at("groups"),
                                [](const Json& group) { return group.at("by").get<std::string>(); });
        return {all.begin(), all.end()};
    }

private Q_SLOTS:
    void initTestCase() {
        addSurvey(cli_.workspace);
        importCaptions(cli_.workspace, "planted", plantedCaption);
        importCaptions(cli_.workspace, "sound", [](std::size_t, const std::string& text) { return text; });
    }

    void aPlantedKindAndWordComeFirst() {
        const Json found = cli_.json({"failures", "planted"});
        const Json& worst = found.at("groups").at(0);
        COMPARE_JSON((std::vector{worst.at("by"), worst.at("name"), worst.at("stands_out")}),
                     Json::array({"camera", brokenCamera, true}));
        QCOMPARE(worst.at("images").size(), 12U);
        QVERIFY(!found.at("even").get<bool>());
        const Json& word = found.at("invented").at(0);
        COMPARE_JSON((std::vector{word.at("word"), word.at("count"), word.at("of")}),
                     Json::array({"villa", 12, 12}));
        QCOMPARE(dimensionsOf(found), (std::set<std::string>{"altitude", "camera", "cluster", "length"}));
        VERIFY_CONTAINS(cli_.run({"failures", "planted"}).out, "“villa” is invented 12 times of 12");

        // A kind scores as it does within the whole split, so the cameras add up to that.
        double sum = 0;
        for (const Json& group : found.at("groups")) {
            QVERIFY(group.at("interval").at(0) <= group.at("CIDEr") &&
                    group.at("CIDEr") <= group.at("interval").at(1));
            sum += group.at("by") == "camera"
                       ? group.at("CIDEr").get<double>() * static_cast<double>(group.at("images").size())
                       : 0;
        }
        VERIFY_NEAR(sum / 120, cli_.json({"evaluate", "planted"}).at("corpus").at("CIDEr").get<double>(),
                    1e-9);
    }

    void aSynonymIsNotInvented() {
        QCOMPARE(unsupportedWords(tokenize("two automobiles near a villa"), {tokenize("2 cars on a road")}),
                 std::vector<std::size_t>{4});
    }

    void errorsThatAreSpreadEvenlyAreNoFinding() {
        for (const int seed : {1, 2, 3}) {
            Random random(seed);
            const std::string run = "even-" + std::to_string(seed);
            importCaptions(cli_.workspace, run, [&](std::size_t, const std::string& text) {
                return random.uniform() < 0.3 ? "it is so" : text;
            });
            const Json found = cli_.json({"failures", run});
            QVERIFY(found.at("even").get<bool>());
            VERIFY_CONTAINS(found.at("findings").at(0).get<std::string>(), "spread evenly");
        }
    }

    void theLossIsSplitIntoContentAndStyle() {
        importCaptions(cli_.workspace, "wordy", [](std::size_t, const std::string& text) {
            return "so there it is and so it is as it was " + text;
        });
        importCaptions(cli_.workspace, "wrong", [](std::size_t, std::string text) {
            for (const std::string shape : {"circle", "square", "triangle"}) {
                for (std::size_t at = 0; (at = text.find(shape)) != std::string::npos;) {
                    text.replace(at, shape.size(),
                                 shape == "circle"   ? "zebra"
                                 : shape == "square" ? "boat"
                                                     : "pizza");
                }
            }
            return text;
        });
        const Json wordy = cli_.json({"failures", "wordy"});
        const Json wrong = cli_.json({"failures", "wrong"});
        QVERIFY(wordy.at("loss").at("style") > wordy.at("loss").at("content"));
        QVERIFY(wrong.at("loss").at("style") < wrong.at("loss").at("content"));
        const Json& loss = wrong.at("loss");
        VERIFY_NEAR(loss.at("attainable").get<double>() - loss.at("style").get<double>() -
                        loss.at("content").get<double>(),
                    wrong.at("CIDEr").get<double>(), 1e-9);
        QCOMPARE(wrong.at("invented_object_share").get<double>(), 1.0);
        const auto confused = mapped(wrong.at("confused"), [](const Json& pair) {
            return pair.at("said").get<std::string>() + " for " + pair.at("word").get<std::string>();
        });
        QVERIFY(contains(confused, "zebra for circle") && contains(confused, "boat for square"));
    }

    void twoRunsDifferInTheKindAndTheWord() {
        const Json found = cli_.json({"failures", "planted", "--against", "sound"});
        const Json& lead = found.at("groups").at(0).at("lead");
        QVERIFY(lead.at("clear").get<bool>() && lead.at("difference") < 0);
        const Json& change = found.at("changes").at(0);
        COMPARE_JSON((std::vector{change.at("word"), change.at("gained"), change.at("lost")}),
                     Json::array({"villa", 0, 12}));
        VERIFY_NEAR(change.at("p").get<double>(), 2.0 / 4096, 1e-12);
        const Json same = cli_.json({"failures", "sound", "--against", "sound"});
        QVERIFY(same.at("changes").empty());
        VERIFY_CONTAINS(same.at("findings").at(1).get<std::string>(), "On no kind of picture");
    }

    void aTrainedRunHasDistancesAndUnknownWords() {
        cli_.json({"train", "--name", "plain", "--method", "xe", "--sources", "a,b"});
        const Json found = cli_.json({"failures", "plain", "--split", "all"});
        QVERIFY(dimensionsOf(found).contains("distance"));
        QVERIFY(std::abs(found.at("distance").at("correlation").get<double>()) <= 1);
        QVERIFY(found.at("loss").at("unknown_words") > 0);

        addUnpaired(cli_.workspace, "loose", "target");
        const Json blind = cli_.json({"failures", "plain", "--domain", "loose", "--split", "all", "--metrics",
                                      "image-text", "--encoder", tinyModel("siglip")});
        COMPARE_JSON(blind.at("score"), "ImageText");
        QVERIFY(blind.at("invented").empty() && blind.at("loss").is_null() && !blind.at("unsure").empty());
        QVERIFY(blind.at("groups").at(0).at("confidence") > 0);
    }

    void adviceRanksWhatTheTargetAllows() {
        const auto methodsOf = [](const Json& advised) {
            return mapped(advised.at("advice"),
                          [](const Json& one) { return one.at("method").get<std::string>(); });
        };
        const Json advised = cli_.json({"advise", "--target", "survey", "--sources", "a,b,target"});
        QCOMPARE(methodsOf(advised), (std::vector<std::string>{"pseudo-pairs", "finetune", "lsml", "lsml"}));
        // The survey is drawn in the style of a.
        const Json& near = advised.at("advice").back();
        COMPARE_JSON(near.at("sources"), Json::array({"a"}));
        QVERIFY(near.at("oracle").get<bool>() && near.at("seconds") > 0);

        cli_.json({"train", "--name", "near", "--sources", "a", "--set", "sources_by_gap=true"});
        cli_.json({"evaluate", "near"});
        for (const Json& row : Json(cli_.json({"report"}).at("rows"))) {
            QCOMPARE(row.at("oracle").get<bool>(), row.at("runs").at(0) == "near");
        }

        const fs::path table = cli_.dataOf("survey");
        fs::rename(table, table.string() + ".away");
        const Json unseen = cli_.json({"advise", "--target", "survey", "--sources", "a,b", "--unseen"});
        fs::rename(table.string() + ".away", table);
        QCOMPARE(methodsOf(unseen), std::vector<std::string>{"lsml"});
        QCOMPARE(cli_.run({"advise", "--target", "nowhere"}).status, 2);
    }
};

CROSSCAP_TEST(FailuresTest)

} // namespace crosscap::test

#include "failures_test.moc"
