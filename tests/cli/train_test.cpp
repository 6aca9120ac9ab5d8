#include "background_cli.h"
#include "harness/tiny.h"
#include "runs/events.h"
#include "runs/run.h"
#include "support/process.h"
#include "training/experiment.h"

#include <csignal>
#include <thread>

namespace crosscap::test {

class TrainTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallCliWorkspace(scratch_ / "a work space");

    std::vector<std::string> here(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", workspace_.folder(), "--json"});
        return arguments;
    }

    std::string weightsOf(const std::string& name) const {
        const Run run = Run::open(workspace_, name);
        return readFile(run.weightsFile(run.status().totalSteps));
    }

    /// A file that is being written has no name yet, so only its descriptor shows it.
    bool isWriting(pid_t id, const std::string& name) const {
        const fs::path checkpoints = fs::weakly_canonical(workspace_.runsFolder() / name / "checkpoints");
        std::error_code gone;
        for (fs::directory_iterator open(fmt::format("/proc/{}/fd", id), gone), end; !gone && open != end;
             open.increment(gone)) {
            std::error_code closed;
            const fs::path file = fs::read_symlink(*open, closed);
            if (file.parent_path() == checkpoints && file.extension() != ".safetensors") {
                return true;
            }
        }
        return false;
    }

    /// Freezes the process while it writes a checkpoint, from the third on. False if it ended first.
    bool freezeDuringWrite(BackgroundCli& process, const std::string& name) const {
        const auto id = static_cast<pid_t>(process.processId());
        while (!process.waitForFinished(0)) {
            if (isWriting(id, name) && Run::open(workspace_, name).checkpointSteps().size() >= 2) {
                kill(id, SIGSTOP);
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
                if (isWriting(id, name)) {
                    return true;
                }
                kill(id, SIGCONT);
            }
        }
        return false;
    }

private Q_SLOTS:
    void theMainJobGivesTheDocumentedKeys() {
        const CliResult trained =
            runCli(here({"train", "--name", "main", "--method", "lsml", "--steps", "30"}));
        QVERIFY2(trained.status == 0, trained.err.c_str());
        QVERIFY(trained.json().at("run") == "main");
        QVERIFY(trained.json().at("steps") == 30);
        QVERIFY(trained.json().at("loss") > 0 && trained.json().at("seconds") > 0);

        const Json triplets = runCli(here({"triplets", "main"})).json().at("triplets");
        QVERIFY(!triplets.empty());
        for (const Json& triplet : triplets) {
            QVERIFY(triplet.at("anchor").at("domain") != "target" &&
                    !triplet.at("anchor").at("visual_words").empty());
            QVERIFY(triplet.at("positive").at("similarity") > triplet.at("negative").at("similarity"));
            QVERIFY(triplet.at("positive").at("similarity") >= 0.2F &&
                    triplet.at("negative").at("similarity") < 0.02);
            QVERIFY(triplet.at("kind") == "inter" ||
                    triplet.at("positive").at("domain") == triplet.at("anchor").at("domain"));
        }

        const std::string picture = workspace_.domain("target")->items.front().file;
        const Json captions = runCli(here({"caption", "main", picture})).json().at("captions");
        QCOMPARE(captions.size(), 1U);
        QVERIFY(!captions[0].at("caption").get<std::string>().empty());
        QVERIFY(runCli(here({"resume", "main"})).json().at("resumed_from") == 30);

        QVERIFY(runCli(here({"average", "main", "main", "--name", "mean"})).json().at("run") == "mean");
        QVERIFY(runCli(here({"caption", "mean", picture})).json().at("captions") == captions);
    }

    void killsLoseNothing_data() {
        QTest::addColumn<QString>("method");
        for (const MethodInfo& info : methodInfos()) {
            if (info.trains) {
                QTest::newRow(info.name.c_str()) << QString::fromStdString(info.name);
            }
        }
    }
    void killsLoseNothing() {
        QFETCH(QString, method);
        const std::string name = method.toStdString();
        const auto command = [&](const std::string& run) {
            // A checkpoint after every step, so that a write is soon caught.
            return here({"train", "--name", run, "--method", name, "--steps", "30", "--set",
                         "checkpoints.minutes=0.0001", "--set",
                         "encoder.image=" +
                             (name == "text-only" ? tinyModel("siglip").string() : "builtin-patches")});
        };
        QCOMPARE(runCli(command(name)).status, 0);
        std::string killed;
        for (int attempt = 0; killed.empty() && attempt < 10; ++attempt) {
            const std::string run = name + "-killed" + std::to_string(attempt);
            if (BackgroundCli process(command(run)); freezeDuringWrite(process, run)) {
                process.kill();
                process.waitForFinished(longWait);
                killed = run;
            }
        }
        QVERIFY2(!killed.empty(), "no write was caught");
        const CliResult resumed = runCli(here({"resume", killed}));
        QVERIFY2(resumed.status == 0, resumed.err.c_str());
        QVERIFY(resumed.json().at("resumed_from") >= 2 && resumed.json().at("resumed_from") < 30);
        QVERIFY(weightsOf(killed) == weightsOf(name));
        for (const auto& entry : fs::directory_iterator(workspace_.runsFolder() / killed / "checkpoints")) {
            QCOMPARE(entry.path().extension().string(), ".safetensors");
        }
        QCOMPARE(EventReader(Run::open(workspace_, killed).eventsFile()).readNew().events.size(), 30U);
    }

    void signalsSaveAndStop_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGTERM") << SIGTERM;
    }
    void signalsSaveAndStop() {
        QFETCH(int, number);
        const std::string name = QTest::currentDataTag();
        BackgroundCli process(here({"train", "--name", name, "--steps", "1000000"}));
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(workspace_.runsFolder() / name / "events.jsonl"), longWait);
        QCOMPARE(runCli(here({"resume", name})).status, 2);
        kill(static_cast<pid_t>(process.processId()), number);
        QVERIFY(process.waitForFinished(longWait));
        const Run run = Run::open(workspace_, name);
        QCOMPARE(run.status().state, RunState::Stopped);
        QCOMPARE(run.checkpointSteps().back(), EventReader(run.eventsFile()).readNew().events.back().step);
    }

    void aFailedWriteKeepsTheLastCheckpoint() {
        QCOMPARE(runCli(here({"train", "--name", "roomy", "--steps", "200"})).status, 0);
        BackgroundCli process(here({"train", "--name", "cramped", "--steps", "200"}));
        QTRY_VERIFY_WITH_TIMEOUT(
            fs::exists(workspace_.runsFolder() / "cramped/checkpoints/step-00000020.safetensors"), longWait);
        process.kill();
        process.waitForFinished(longWait);
        const Run run = Run::open(workspace_, "cramped");
        const std::int64_t saved = run.checkpointSteps().back();
        // A limit on the size of files fails a write halfway, as a full disk does.
        const ProgramOutput limited =
            runProgram({"bash", "-c", R"(trap '' XFSZ; ulimit -f 200; exec "$@")", "-", cliProgram(), "-C",
                        workspace_.folder(), "resume", "cramped"});
        QCOMPARE(limited.status, 1);
        VERIFY_CONTAINS(run.status().message, "File too large");
        QCOMPARE(run.checkpointSteps().back(), saved);
        QCOMPARE(runCli(here({"resume", "cramped"})).status, 0);
        QVERIFY(weightsOf("cramped") == weightsOf("roomy"));
    }

    void badInputIsExitTwoAndLeavesNoRun_data() {
        QTest::addColumn<QString>("flag");
        QTest::addColumn<QString>("cause");
        QTest::newRow("domain") << "--target=tagret" << "target";
        QTest::newRow("method") << "--method=lmsl" << "lsml";
        QTest::newRow("range") << "--set=lsml.margin=-1" << "lsml.margin";
        QTest::newRow("device") << "--device=cuda:99" << "cuda:99";
        QTest::newRow("steps") << "--steps=0" << "--steps";
    }
    void badInputIsExitTwoAndLeavesNoRun() {
        QFETCH(QString, flag);
        QFETCH(QString, cause);
        const CliResult result = runCli(here({"train", "--name", "bad", flag.toStdString()}));
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, cause.toStdString());
        QVERIFY(!fs::exists(workspace_.runsFolder() / "bad"));
    }

    void settingsPrintAsTablesWithThePapersValues() {
        const std::string page = runCli({"settings", "--markdown"}).out;
        for (const SettingSpec& spec : allSettings()) {
            VERIFY_CONTAINS(page, "| `" + spec.key + "` | ");
        }
        VERIFY_CONTAINS(page, "\n## lsml\n");
        VERIFY_CONTAINS(page, "| `lsml.positive` | 0.2 | 0.2 (paper) | 0 to 1 | ");
    }
};

CROSSCAP_TEST(TrainTest)

} // namespace crosscap::test

#include "train_test.moc"
