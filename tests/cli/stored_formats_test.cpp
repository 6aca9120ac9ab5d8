// tests/fixtures/version-1 is a workspace as the first release wrote it. It is never regenerated: when a
// format changes, a workspace of the new version goes beside it.
#include "evaluation/evaluation_store.h"
#include "harness/harness.h"
#include "runs/events.h"
#include "sweeps/sweep.h"

#include <QRegularExpression>

namespace crosscap::test {

class StoredFormatsTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    CliResult run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", scratch_->path(), "--json"});
        return runCli(arguments);
    }

private Q_SLOTS:
    void init() {
        fs::copy(sourceFolder() / "tests/fixtures/version-1", scratch_.emplace().path(),
                 fs::copy_options::recursive);
    }

    void aFinishedRunOpensWhole() {
        const Workspace workspace = Workspace::open(scratch_->path());
        const Sweep sweep = openSweep(workspace, "study");
        const Run stored = Run::open(workspace, sweep.runs.at(0).name);
        QCOMPARE(EventReader(stored.eventsFile()).readNew().events.size(), 60U);
        QVERIFY(!run({"triplets", stored.name()}).json().at("triplets").empty());
        const Evaluation evaluation = readEvaluation(stored, evaluationFolder(stored, {"linen"})).value();
        VERIFY_NEAR(run({"report", "study"}).json().at("rows").at(0).at("CIDEr").at("mean"),
                    evaluation.scores.at(ciderKey), 1e-12);

        // The weights still mean what they did: they give the stored captions' words the stored
        // probabilities.
        const auto captioner = openCaptionSource(workspace, {stored.name()});
        const GeneratedCaption& caption = evaluation.images.at(0).caption;
        const Domain& target = *workspace.domain("linen");
        const auto image = std::ranges::find(target.items, evaluation.images[0].id, &Item::id);
        const std::vector<WordInsight> insights =
            captioner->explain(target, image - target.items.begin(), caption.text);
        QVERIFY(!insights.empty());
        for (std::size_t word = 0; word < insights.size(); ++word) {
            VERIFY_NEAR(insights[word].chosen.probability, caption.words.at(word).probability, 5e-3);
        }
    }

    void aStoppedRunResumes() {
        const CliResult result = run({"resume", "stopped"});
        QVERIFY2(result.status == 0, result.err.c_str());
        QVERIFY(result.json().at("resumed_from") > 0 &&
                result.json().at("resumed_from") < result.json().at("steps"));
    }

    void aNewerVersionIsRefused_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("command");
        QTest::newRow("workspace") << "crosscap.toml" << "resume";
        QTest::newRow("run") << "runs/stopped/run.json" << "resume";
        QTest::newRow("status") << "runs/stopped/status.json" << "resume";
        QTest::newRow("log") << "runs/stopped/triplets.jsonl" << "triplets";
        QTest::newRow("sweep") << "sweeps/study/sweep.json" << "report";
    }
    void aNewerVersionIsRefused() {
        QFETCH(QString, file);
        QFETCH(QString, command);
        const fs::path path = *scratch_ / file.toStdString();
        const std::string newer = QString::fromStdString(readFile(path))
                                      .replace(QRegularExpression("format_version\\W+\\K1"), "99")
                                      .toStdString();
        writeFileAtomically(path, newer);
        const CliResult result = run({command.toStdString(), command == "report" ? "study" : "stopped"});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, path.filename().string());
        VERIFY_CONTAINS(result.err, "99");
        QVERIFY(readFile(path) == newer);
    }
};

CROSSCAP_TEST(StoredFormatsTest)

} // namespace crosscap::test

#include "stored_formats_test.moc"
