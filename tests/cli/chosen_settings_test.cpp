#include "cli_workspace.h"
#include "support/escaping.h"
#include "support/process.h"
#include "sweeps/sweep.h"

namespace crosscap::test {

class ChosenSettingsTest : public QObject {
    Q_OBJECT

    CliWorkspace cli_;

    std::string resolved(const Settings& chosen, const std::string& key) const {
        return settingText(resolveExperiment(cli_.workspace, chosen).at(key));
    }

private Q_SLOTS:
    void wordLimitsComeFromTheTrainingCaptions() {
        const CliWorkspace cli;
        std::string words;
        for (int word = 0; word < 120; ++word) {
            words += " more";
        }
        extendCaptions(cli.dataOf("a"), "train", words);
        extendCaptions(cli.dataOf("target"), "train", words + words);
        const auto train = [&](const std::string& name, const std::string& setting) {
            return cli
                .run({"train", "--name", name, "--method", "xe", "--steps", "2", "--set",
                      "decode.max_words=0", "--set", setting})
                .err;
        };
        const auto limit = [&](const std::string& name, const char* key) {
            return std::get<std::int64_t>(Run::open(cli.workspace, name).settings().at(key));
        };
        QVERIFY(train("free", "seed=1").find("more than") == std::string::npos);
        QVERIFY(limit("free", "vocabulary.max_words") > 120 && limit("free", "vocabulary.max_words") < 150);
        QCOMPARE(limit("free", "decode.max_words"), limit("free", "vocabulary.max_words"));
        QCOMPARE(settingText(Run::open(cli.workspace, "free").askedSettings().at("decode.max_words")), "0");

        VERIFY_CONTAINS(train("cut", "vocabulary.max_words=50"),
                        "24 of the 144 training captions have more than 50 words");
        QCOMPARE(limit("cut", "decode.max_words"), 50);
        QCOMPARE(resolved({{"preset", "paper"}}, "vocabulary.max_words"), "30");
    }

    void theHigherLayerWins() {
        // 144 captions, 24 in a step; the workspace says 20 steps.
        QCOMPARE(cli_.json({"train", "--name", "epochs", "--method", "xe", "--set", "train.epochs=2"})
                     .at("steps")
                     .get<int>(),
                 12);
        const fs::path steps = cli_.scratch.write("steps.toml", "method = 'xe'\ntrain.steps = 3");
        QCOMPARE(
            cli_.json({"train", steps, "--name", "flag", "--set", "train.epochs=1"}).at("steps").get<int>(),
            6);
        const fs::path epochs = cli_.scratch.write("epochs.toml", "method = 'xe'\ntrain.epochs = 9");
        QCOMPARE(cli_.json({"train", epochs, "--name", "steps", "--steps", "2"}).at("steps").get<int>(), 2);

        QCOMPARE(resolved({{"preset", "paper"}, {"train.warmup", 0.5}}, "train.warmup_steps"), "0");
        QCOMPARE(resolved({{"train.decay", 0.5}}, "train.schedule"), "steps");
        QCOMPARE(resolved({{"train.decay", 0.5}, {"train.schedule", "cosine"}}, "train.schedule"), "cosine");
        QVERIFY(cli_.json({"evaluate", "epochs", "--set", "decode.temperature=2"}).at("decoder") == "sample");
    }

    void aCloneKeepsWhatAnImplicationWouldChange() {
        const Settings settings = resolveExperiment(
            cli_.workspace,
            {{"train.epochs", 3.0}, {"train.steps", std::int64_t{20}}, {"train.warmup_steps", 5}});
        QVERIFY(resolveExperiment(cli_.workspace, departuresFromDefaults(cli_.workspace, settings)) ==
                settings);
    }

    void anIdleSettingIsRefusedWithTheReason() {
        cli_.json({"train", "--name", "source", "--method", "xe", "--steps", "2"});
        const auto refusal = [&](std::vector<std::string> arguments) {
            if (arguments.front().starts_with("--") || arguments.front().ends_with(".toml")) {
                arguments.insert(arguments.begin(), {"train", "--name", "idle"});
            }
            const CliResult result = cli_.run(arguments);
            return result.status == 2 && !fs::exists(cli_.workspace.runsFolder() / "idle") ? result.err : "";
        };
        VERIFY_CONTAINS(refusal({"--method", "finetune", "--from", "source", "--set", "train.rate=0.1"}),
                        "train.rate has no effect: no stage of finetune from another run reads it here; set "
                        "finetune.rate");
        VERIFY_CONTAINS(refusal({"--method", "xe", "--set", "lsml.margin=1"}),
                        "the method xe has no such setting");
        VERIFY_CONTAINS(refusal({"--method", "zero-shot", "--sources", "a"}), "the run uses no source");
        VERIFY_CONTAINS(refusal({"--set", "train.decay=0.5", "--set", "train.schedule=cosine"}),
                        "it needs train.schedule = steps");
        VERIFY_CONTAINS(refusal({"--method", "adversarial", "--set", "adversarial.word_prior=1"}),
                        "there is no setting");
        VERIFY_CONTAINS(refusal({"evaluate", "source", "--decoder", "greedy", "--set", "decode.beam=5"}),
                        "it needs decode.decoder = beam");
        VERIFY_CONTAINS(refusal({"tune", "--name", "idle", "--method", "xe", "--set", "lsml.margin=1"}),
                        "no such setting");
        VERIFY_CONTAINS(refusal({cli_.scratch.write("idle.toml", "lsml.margin = 1\nmethod = 'xe'")}),
                        "no such setting");

        const fs::path file = cli_.scratch.write("lsml.toml", "lsml.margin = 1\nmethod = 'lsml'");
        VERIFY_CONTAINS(cli_.run({"train", file, "--name", "overridden", "--method", "xe", "--steps", "2",
                                  "--set", "decode.top_k=3"})
                            .err,
                        "the flags override the file's lsml.margin");
        QCOMPARE(settingText(Run::open(cli_.workspace, "overridden").settings().at("decode.decoder")),
                 "sample");
    }

    void aSweepsSettingsApplyWhereTheyCan() {
        const auto planned = [&](std::string_view file) {
            return planSweep(cli_.workspace, "plan", parseSweepDesign(file, "my.toml"));
        };
        const Sweep sweep =
            planned("targets = ['target']\nmethods = ['xe', 'dcc']\n[settings]\ndecode.planning_threshold = "
                    "0.2\n[vary]\ntrain.weight_decay = [0, 0.5]");
        QCOMPARE(mapped(sweep.rows, &SweepRow::method), std::vector<std::string>({"xe", "xe", "dcc"}));
        QCOMPARE(settingText(sweep.runs.front().settings.at("decode.decoder")), "beam");

        const Sweep variants =
            planned("targets = ['target']\n[[variant]]\nname = 'first'\nmethod = 'xe'\n[[variant]]\nname = "
                    "'second'\nmethod = 'scst'\nfrom = 'first'\ntrain.rate = 0.1");
        QCOMPARE(variants.rows.size(), 1U);
        VERIFY_CONTAINS(variants.refused.at(0), "set scst.rate");
    }

    void theLayerOfAValueIsExplained() {
        const fs::path file = cli_.scratch.write("explained.toml", "method = 'dcc'\ntrain.images = 6");
        const auto explained = [&](const std::string& key, std::vector<std::string> flags) {
            flags.insert(flags.begin(), {"settings", "--explain", key, file});
            return cli_.json(flags);
        };
        const Json images = explained("train.images", {"--set", "train.images=4"});
        COMPARE_JSON(images.at("value"), 4);
        COMPARE_JSON(images.at("layers"),
                     parseJson(R"([{"layer": "default", "value": 32}, {"layer": "method dcc", "value": 48},
            {"layer": "workspace", "value": 8}, {"layer": "file", "value": 6}, {"layer": "flags", "value": 4}])"));
        COMPARE_JSON(explained("train.rate", {"--preset", "paper"}).at("layer"), "model lstm");
        COMPARE_JSON(explained("train.steps", {"--set", "train.epochs=1"}).at("value"), 0);
        COMPARE_JSON(explained("sources", {}).at("value"), Json::array({"a", "b"}));
        VERIFY_CONTAINS(explained("train.weight_decay", {}).at("idle").get<std::string>(), "no stage of dcc");
        QVERIFY(explained("lsml.margin", {}).at("value").is_null());
    }

    void aSweepsLayersAreInOrderToo() {
        const auto firstRun = [&](std::string_view file, const Settings& flags) {
            SweepDesign design = parseSweepDesign(file, "my.toml");
            design.overrideWith({.settings = flags});
            return planSweep(cli_.workspace, "plan", design).runs.at(0).settings;
        };
        const std::string_view varied =
            "methods = ['lsml']\n[settings]\ntrain.steps = 5\n[vary]\ntrain.epochs = [1, 2]";
        QCOMPARE(settingText(firstRun(varied, {}).at("train.steps")), "0");
        QCOMPARE(settingText(firstRun(varied, {{"train.steps", std::int64_t{7}}}).at("train.steps")), "7");
        QCOMPARE(settingText(firstRun(varied, {{"method", "xe"}}).at("method")), "xe");
        QCOMPARE(settingText(firstRun("[[variant]]\nname = 'x'\ntrain.steps = 5", {{"train.epochs", 2.0}})
                                 .at("train.steps")),
                 "0");
    }

    void matchingFollowsTheEncoderAndTheModel() {
        const Settings pairing{{"method", "pseudo-pairs"}, {"encoder.image", "microsoft/resnet-50"}};
        QCOMPARE(resolved(pairing, "pairs.match"), "joint");
        QCOMPARE(resolved(pairing, "sources"), "");
        for (const Settings& other :
             {Settings{{"encoder.image", "builtin-patches"}}, Settings{{"pairs.top", 0.2}}}) {
            QCOMPARE(resolved(overlaid(pairing, other), "pairs.match"), "detectors");
            QCOMPARE(resolved(overlaid(pairing, other), "sentences.project"), "false");
            QCOMPARE(resolved(overlaid(pairing, other), "sources"), "a,b");
        }
        const Settings critics = overlaid(pairing, {{"method", "adversarial"}});
        QCOMPARE(resolved(critics, "sources"), "a,b");
        QCOMPARE(resolved(overlaid(critics, {{"model", "prefix"}}), "sources"), "");
        QCOMPARE(resolved(overlaid(critics, {{"adversarial.baseline", "prefix"}}), "adversarial.rollouts"),
                 "1");
    }

    void thePaperPresetHasNothingOfOurs() {
        for (const auto& [key, value] : {std::pair{"adversarial.teacher_forcing", "0"},
                                         {"pairs.adversarial_weight", "0"},
                                         {"critics.joint", "false"},
                                         {"sentences.project", "false"},
                                         {"adversarial.scheduled", "false"},
                                         {"adversarial.baseline", "none"},
                                         {"adversarial.reward", "product"}}) {
            QCOMPARE(resolved({{"method", "adversarial"}, {"preset", "paper"}}, key), value);
        }
    }

    void hintsDoNotMislead() {
        const auto errorOf = [&](const Settings& chosen) {
            return inputErrorOf([&] { resolveExperiment(cli_.workspace, chosen); });
        };
        VERIFY_CONTAINS(errorOf({{"train.lr", 0.1}}), "the nearest is 'train.rate'");
        VERIFY_CONTAINS(errorOf({{"train.foo", 0.1}}), "the settings command lists them");
        VERIFY_CONTAINS(errorOf({{"lsnl.margin", 0.1}}), "the nearest is 'lsml.margin'");
        VERIFY_CONTAINS(errorOf({{"target", "TARGET"}}), "did you mean 'target'");
        VERIFY_CONTAINS(errorOf({{"target", "flowers"}}), "choose from a, b, target");
    }

    void outputThatCannotBeWrittenIsNoCrash() {
        const std::string program =
            shellWord(cliProgram().string()) + " -C " + shellWord(cli_.workspace.folder().string());
        QCOMPARE(runProgram({"sh", "-c", program + " evaluate nosuch 2>/dev/full"}).status, 2);
        QCOMPARE(runProgram({"sh", "-c", program + " --json evaluate nosuch >/dev/full 2>&1"}).status, 2);
        QCOMPARE(runProgram({"sh", "-c", program + " settings >/dev/full 2>&1"}).status, 1);
        const ProgramOutput limited =
            runProgram({"sh", "-c", "ulimit -f 8; " + program + " train --name large --method xe"});
        QCOMPARE(limited.status, 1);
        VERIFY_CONTAINS(limited.text, "File too large");
    }
};

CROSSCAP_TEST(ChosenSettingsTest)

} // namespace crosscap::test

#include "chosen_settings_test.moc"
