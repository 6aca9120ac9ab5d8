#include "harness/harness.h"
#include "harness/small_sample.h"
#include "inference/caption_source.h"
#include "runs/events.h"
#include "support/process.h"
#include "support/strings.h"
#include "training/internal/checkpoint.h"
#include "training/training.h"

namespace crosscap::test {
namespace {

std::string lastWeights(const Workspace& workspace, const std::string& name) {
    const Run run = Run::open(workspace, name);
    return readFile(run.weightsFile(run.checkpointSteps().back()));
}

std::vector<Event> eventsOf(const Workspace& workspace, const std::string& name) {
    return EventReader(Run::open(workspace, name).eventsFile()).readNew().events;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");

    /// The name of an unbroken run, by default of the method of that name.
    std::string whole(const std::string& name, Settings chosen = {}) {
        chosen.emplace("method", name);
        if (!fs::exists(workspace_.runsFolder() / name)) {
            train(workspace_, name, smallSettings(chosen), {});
        }
        return name;
    }

private Q_SLOTS:
    void resumingIsExact_data() {
        addMethodRows([](Protocol) { return true; });
    }
    void resumingIsExact() {
        const std::string unbroken = whole(QTest::currentDataTag(), fetchMethod());
        const std::string name = unbroken + "-broken";
        QVERIFY(!train(workspace_, name, smallSettings(fetchMethod()), stoppingAt(5)).finished);
        QCOMPARE(resumeTraining(workspace_, name, stoppingAt(17)).resumedFrom, 5);
        QCOMPARE(Run::open(workspace_, name).status().state, RunState::Stopped);
        QVERIFY(resumeTraining(workspace_, name, {}).finished);
        QVERIFY(lastWeights(workspace_, name) == lastWeights(workspace_, unbroken));
        const std::vector<Event> events = eventsOf(workspace_, name);
        const std::vector<Event> expected = eventsOf(workspace_, unbroken);
        QCOMPARE(events.size(), 20U);
        for (std::size_t index = 0; index < events.size(); ++index) {
            QCOMPARE(events[index].step, expected[index].step);
            QVERIFY(events[index].values == expected[index].values);
        }
    }

    void replacingTheTargetLeavesTheWeightsIdentical_data() {
        addMethodRows([](Protocol protocol) { return protocol == Protocol::Generalization; });
    }
    void replacingTheTargetLeavesTheWeightsIdentical() {
        const fs::path folder = scratch_ / "other";
        if (!fs::exists(folder)) {
            const auto names = writeSample(scratch_ / "other-data", {.seed = 9, .imagesPerDomain = 20}, {});
            smallWorkspace(folder).repoint("target", {.path = scratch_ / "other-data" / names[2]});
        }
        const Workspace other = Workspace::open(folder);
        const std::string name = QTest::currentDataTag();
        QVERIFY(other.domain("target")->items.size() != workspace_.domain("target")->items.size());
        train(other, name, smallSettings(fetchMethod()), {});
        QVERIFY(lastWeights(other, name) == lastWeights(workspace_, whole(name, fetchMethod())));
    }

    void aShortRunMakesOnlyTheFeaturesThatItDraws() {
        const Workspace fresh = smallWorkspace(scratch_ / "short");
        for (const Item& item : fresh.domain("a")->items | std::views::take(2)) {
            writeFileAtomically(item.file, "no picture " + item.id);
        }
        const Settings settings = smallSettings(
            {{"method", "xe"}, {"train.steps", 2}, {"train.images", 4}, {"validation.images", 1}});
        train(fresh, "short", settings, {});

        // Each source has given four pictures to the batches, and one to validation.
        std::int64_t missing = 0;
        const Job counting{.sink = [&](const Progress& now) {
            missing = now.task.starts_with("Image features") ? now.total : missing;
        }};
        for (const std::string name : {"a", "b"}) {
            imageFeatures(*fresh.domain(name), encoderOptions(resolveExperiment(fresh, settings)),
                          fresh.cacheFolder(), counting);
            QCOMPARE(missing, 30 - 5);
        }
        train(fresh, "again", settings, {});
        QVERIFY(lastWeights(fresh, "again") == lastWeights(fresh, "short"));
    }

    void anotherSeedGivesOtherLosses() {
        const auto result =
            train(workspace_, "seed2", smallSettings({{"method", "xe"}, {"seed", std::int64_t{2}}}), {});
        QVERIFY(result.loss != eventsOf(workspace_, whole("xe")).back().values.at("loss/total"));
    }

    void aDamagedCheckpointFallsBackToTheOneBefore() {
        train(workspace_, "damaged", smallSettings({{"method", "lsml"}}), stoppingAt(8));
        const fs::path newest = Run::open(workspace_, "damaged").weightsFile(8);
        std::string bytes = readFile(newest);
        bytes[bytes.size() - 100] ^= 1;
        writeFileAtomically(newest, bytes);
        QCOMPARE(resumeTraining(workspace_, "damaged", {}).resumedFrom, 6);
        QVERIFY(lastWeights(workspace_, "damaged") == lastWeights(workspace_, whole("lsml")));
        QCOMPARE(eventsOf(workspace_, "damaged").size(), 20U);
    }

    void aRunHasOneWriterAndIsNeverOverwritten() {
        const std::string before = lastWeights(workspace_, whole("xe"));
        VERIFY_CONTAINS(inputErrorOf([&] { train(workspace_, "xe", smallSettings(), {}); }),
                        "never overwritten");
        const auto lock = FileLock::tryAcquire(Run::open(workspace_, "xe").lockFile());
        VERIFY_CONTAINS(inputErrorOf([&] { resumeTraining(workspace_, "xe", {}); }), "another process");
        QVERIFY(lastWeights(workspace_, "xe") == before);
    }

    void aLossThatIsNotFiniteKeepsTheLastGoodCheckpoint() {
        train(workspace_, "diverging", smallSettings({{"method", "xe"}}), stoppingAt(4));
        const Run run = Run::open(workspace_, "diverging");
        TrainerState state = readTrainerState(run, 4);
        state.tensors.at("stage0.optimizer.mean0").fill_(NAN);
        writeTrainerState(run, 4, state);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, resumeTraining(workspace_, "diverging", {}));
        QCOMPARE(run.status().state, RunState::Failed);
        VERIFY_CONTAINS(run.status().message, "nan at step 6");
        QCOMPARE(openCaptionSource(workspace_, {run.name()})->step(), 4);
    }

    void oldCheckpointsArePruned() {
        train(workspace_, "pruned",
              smallSettings(
                  {{"method", "xe"}, {"checkpoints.keep", std::int64_t{1}}, {"validation.select", "last"}}),
              {});
        QCOMPARE(Run::open(workspace_, "pruned").checkpointSteps().size(), 2U);
        QVERIFY(Run::open(workspace_, whole("xe")).checkpointSteps().size() >= 6);
    }

    void aRunThatSawTheTargetCannotBeTheStart() {
        const Settings chosen =
            smallSettings({{"method", "xe"}, {"from", whole("xe")}, {"target", "a"}, {"sources", "b"}});
        VERIFY_CONTAINS(inputErrorOf([&] { train(workspace_, "leaky", chosen, {}); }),
                        "has trained on pairs of a");
        QVERIFY(!fs::exists(workspace_.runsFolder() / "leaky"));
    }

    void changedDataIsNotResumed() {
        const Workspace changing = smallWorkspace(scratch_ / "changing");
        train(changing, "run", smallSettings({{"method", "xe"}}), stoppingAt(4));
        changing.repoint("a", changing.entry("b").source);
        VERIFY_CONTAINS(inputErrorOf([&] { resumeTraining(changing, "run", {}); }), "have changed");
    }

    void settingsAreResolvedInOrder() {
        const Settings paper =
            resolveExperiment(workspace_, {{"target", "a"}, {"preset", "paper"}, {"transformer.heads", "4"}});
        QCOMPARE(settingText(paper.at("sources")), "b,target");
        QCOMPARE(settingText(paper.at("transformer.width")), "512");
        QCOMPARE(settingText(paper.at("transformer.heads")), "4");
        const auto errorOf = [&](const Settings& chosen) {
            return inputErrorOf([&] { resolveExperiment(workspace_, smallSettings(chosen)); });
        };
        VERIFY_CONTAINS(errorOf({{"lsml.margn", 0.1}}), "lsml.margin");
        VERIFY_CONTAINS(errorOf({{"sources", "a,target"}}), "both a source and the target");
        VERIFY_CONTAINS(errorOf({{"lsml.negative_high", 0.9}}), "lsml.positive");
        VERIFY_CONTAINS(errorOf({{"transformer.heads", "5"}}), "must divide");
    }

    void aNewWorkspaceGeneralizesWithTheVlmWhereItCan() {
        const auto valueOf = [&](const char* key, const Settings& chosen) {
            return settingText(
                draftExperiment(workspace_, overlaid({{"target", "target"}}, chosen)).settings.at(key));
        };
        QCOMPARE(valueOf("model", {}), "vlm");
        QCOMPARE(valueOf("decode.decoder", {}), "beam");
        QCOMPARE(valueOf("decode.share_by_picture", {}), "true");
        QCOMPARE(valueOf("decode.share_by_picture", {{"decode.adapter_share", 0.5}}), "false");
        QCOMPARE(valueOf("decode.adapter_share", {{"method", "finetune"}, {"model", "vlm"}}), "1");
        for (const Settings& chosen :
             {Settings{{"preset", "paper"}}, Settings{{"transformer.width", 64}},
              Settings{{"encoder.image", "builtin-patches"}}, Settings{{"method", "pseudo-pairs"}}}) {
            QCOMPARE(valueOf("model", chosen), "transformer");
        }
        QCOMPARE(valueOf("model", {{"method", "compcap"}}), "updown");
        QCOMPARE(valueOf("decode.decoder", {{"method", "pseudo-pairs"}}), "vote");
    }

    void tensorBoardReadsEachStepOnce() {
        const std::string python = environmentVariable("CROSSCAP_TEST_PYTHON");
        if (python.empty()) {
            QSKIP("needs CROSSCAP_TEST_PYTHON to name a Python with tensorboard");
        }
        train(workspace_, "board", smallSettings({{"method", "xe"}, {"log.tensorboard", true}}),
              stoppingAt(7));
        resumeTraining(workspace_, "board", {});
        const ProgramOutput read = runProgram({python, "-c", R"(
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
print(json.dumps([[s.step, s.value] for s in EventAccumulator(sys.argv[1]).Reload().Scalars("loss/total")]))
)",
                                               workspace_.runsFolder() / "board/tensorboard"});
        QVERIFY2(read.status == 0, read.text.c_str());
        const Json points = parseJson(splitAt(trimmed(read.text), '\n').back());
        const std::vector<Event> events = eventsOf(workspace_, "board");
        QCOMPARE(points.size(), events.size());
        for (std::size_t index = 0; index < events.size(); ++index) {
            QCOMPARE(points[index][0].get<std::int64_t>(), events[index].step);
            VERIFY_NEAR(points[index][1].get<double>(), events[index].values.at("loss/total"), 1e-6);
        }
    }
};

CROSSCAP_TEST(TrainingTest)

} // namespace crosscap::test

#include "training_test.moc"
