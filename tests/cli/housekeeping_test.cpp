// The table of all runs, and renaming, annotating and deleting.
#include "cli_workspace.h"
#include "sweeps/report_tables.h"

namespace crosscap::test {

class HousekeepingTest : public QObject {
    Q_OBJECT

    std::optional<CliWorkspace> study_;

    double trainAndScore(const std::string& name, std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"train", "--name", name});
        study_->json(flags);
        return study_->json({"evaluate", name}).at("corpus").at("CIDEr");
    }

    static Json rowOf(const Json& report, const std::string& label) {
        const Json& rows = report.at("rows");
        const auto found =
            std::ranges::find_if(rows, [&](const Json& row) { return row.at("label") == label; });
        if (found == rows.end()) {
            throw std::runtime_error("no row is " + label + ": " + rows.dump());
        }
        return *found;
    }

private Q_SLOTS:
    void init() { study_.emplace(); }

    void allRunsAreGroupedOverSeeds() {
        const double first = trainAndScore("one", {"--method", "xe"});
        const double second = trainAndScore("two", {"--method", "xe", "--seed", "2"});
        trainAndScore("wide", {"--set", "lsml.margin=0.9"});
        trainAndScore("narrow", {"--set", "lsml.margin=0.1"});
        study_->json({"train", "--name", "unscored", "--method", "xe", "--seed", "3"});
        study_->json({"evaluate", "one", "--metrics", "cider"});
        const Json report = study_->json({"report"});
        QCOMPARE(report.at("rows").size(), 3U);
        COMPARE_JSON(rowOf(report, "xe").at("seeds"), 2);
        VERIFY_NEAR(rowOf(report, "xe").at("CIDEr").at("mean"), (first + second) / 2, 1e-12);
        COMPARE_JSON(rowOf(report, "lsml, lsml.margin=0.9").at("test").at("baseline"), "xe");
        VERIFY_CONTAINS(report.at("notes").dump(), "such as unscored");
        QVERIFY(report.at("notes").dump().find("Trained for") == std::string::npos);
        trainAndScore("short", {"--method", "groupdro", "--steps", "7"});
        VERIFY_CONTAINS(study_->json({"report"}).at("notes").dump(), "Trained for 7 steps: groupdro.");

        study_->json({"evaluate", "one", "--split", "val", "--metrics", "cider"});
        const Json onVal = study_->json({"report"}).at("rows").back();
        QVERIFY(onVal.at("scope") == "val" && !onVal.contains("test"));
        VERIFY_CONTAINS(study_->run({"report", "--columns", "nothing"}).err, "no column 'nothing'");
    }

    void latexHasTheChosenColumnsAndTheBestInBold() {
        const auto row = [](const char* target, const char* label, double cider, bool upperBound = false) {
            return ReportRow{.plan = {.target = target},
                             .runs = {"run"},
                             .upperBound = upperBound,
                             .gave = upperBound ? TargetGave::Pairs : TargetGave::Nothing,
                             .scores = {{ciderKey, {cider, 0.01}}, {rougeKey, {0.3}}},
                             .label = label};
        };
        const Report report{"Title",
                            {row("birds", "xe", 0.2), row("birds", "lsml", 0.3),
                             row("birds", "finetune", 0.9, true), row("cars", "xe", 0.1),
                             row("cars", "lsml", 0.05)}};
        const std::string latex = latexReport(report, {.columns = {"CIDEr"}, .label = "tab:a}b"});
        VERIFY_CONTAINS(latex, "Target & Method & CIDEr-D \\\\");
        VERIFY_CONTAINS(latex, R"(birds: unseen & lsml & \textbf{30.0 $\pm$ 1.0})");
        VERIFY_CONTAINS(latex, R"(cars: unseen & xe & \textbf{10.0)");
        QCOMPARE(QString::fromStdString(latex).count("textbf"), 2);
        VERIFY_CONTAINS(latex, R"(\label{tab:a-b})");
    }

    void whatNamesARunFollowsItsNewName() {
        study_->json({"sweep", "--name", "grid", "--targets", "target", "--methods", "xe"});
        const std::string name = study_->json({"runs"}).at("runs").at(0).at("run");
        const double score = trainAndScore("tuned", {"--from", name, "--method", "finetune"});
        study_->json({"annotate", "run", name, "the <baseline>"});
        study_->json({"rename", "run", name, "base"});
        study_->json({"rename", "sweep", "grid", "table 1"});
        COMPARE_JSON(study_->json({"runs"}).at("runs").at(0).at("note"), "the <baseline>");
        QCOMPARE(settingText(Run::open(study_->workspace, "tuned").settings().at("from")), "base");
        COMPARE_JSON(study_->json({"report", "table 1"}).at("rows").at(0).at("runs").at(0), "base");
        VERIFY_NEAR(rowOf(study_->json({"report"}), "finetune, greedy").at("CIDEr").at("mean"), score, 1e-12);
        study_->json({"sweep", "--name", "table 1"});
        QCOMPARE(runNames(study_->workspace), (std::vector<std::string>{"base", "tuned"}));
        QCOMPARE(study_->run({"rename", "run", "base", "tuned"}).status, 2);
        QCOMPARE(study_->run({"rename", "run", "base", "../out"}).status, 2);
    }

    void aRenamingThatFailsChangesNothing() {
        study_->json({"sweep", "--name", "grid", "--targets", "target", "--methods", "xe"});
        const std::string name = runNames(study_->workspace).at(0);
        study_->json({"train", "--name", "tuned", "--from", name, "--method", "finetune"});
        study_->scratch.write("workspace/sweeps/grid/logs/base.log/in-the-way", "");
        QVERIFY(study_->run({"rename", "run", name, "base"}).status != 0);
        QCOMPARE(runNames(study_->workspace), (std::vector<std::string>{name, "tuned"}));
        QCOMPARE(settingText(Run::open(study_->workspace, "tuned").settings().at("from")), name);
        QCOMPARE(openSweep(study_->workspace, "grid").runs.at(0).name, name);
    }

    void deletingAsksAndSaysWhatDependsOnIt() {
        study_->json({"train", "--name", "mine", "--method", "xe"});
        study_->json(
            {"sweep", "--name", "grid", "--targets", "target", "--methods", "xe", "--seeds", "2", "--reuse"});
        study_->json({"train", "--name", "tuned", "--from", "mine", "--method", "finetune"});
        const CliResult asked = study_->run({"delete", "run", "mine"});
        QCOMPARE(asked.status, 2);
        VERIFY_CONTAINS(asked.err, "The run 'tuned' starts from it");
        VERIFY_CONTAINS(asked.err, "The sweep 'grid' uses it");
        QCOMPARE(study_->run({"delete", "run", "..", "--yes"}).status, 2);
        {
            const auto atWork = FileLock::tryAcquire(Run::open(study_->workspace, "mine").lockFile());
            VERIFY_CONTAINS(study_->run({"delete", "run", "mine", "--yes"}).err, "is at work");
        }
        QCOMPARE(runNames(study_->workspace).size(), 3U);
        study_->json({"delete", "sweep", "grid", "--with-runs", "--yes"});
        QCOMPARE(runNames(study_->workspace), (std::vector<std::string>{"mine", "tuned"}));
        study_->json({"delete", "run", "mine", "--yes"});
        QCOMPARE(study_->run({"evaluate", "tuned"}).status, 0);
        VERIFY_CONTAINS(
            study_->json({"evaluate", "tuned", "--domain", "a", "--split", "all"}).at("notes").dump(),
            "as pictures that were trained on");
    }
};

CROSSCAP_TEST(HousekeepingTest)

} // namespace crosscap::test

#include "housekeeping_test.moc"
