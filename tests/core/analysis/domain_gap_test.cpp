#include "analysis/domain_gap.h"
#include "analysis/gap_transfer.h"
#include "evaluation/evaluation.h"
#include "harness/harness.h"
#include "training/training.h"

using namespace crosscap;
using namespace crosscap::test;

class DomainGapTest : public QObject {
    Q_OBJECT

private:
    GapMatrix gapOf(GapSpace::Kind kind, const std::vector<std::string>& domains) const {
        return measureGap(*workspace_, {kind}, {.domains = domains, .samples = 60}, {});
    }

    Scratch scratch_;
    std::optional<Workspace> workspace_;

private Q_SLOTS:
    void initTestCase() { workspace_ = Workspace::createSample(scratch_ / "sample", {}); }

    void halvesOfOneDomainHaveNoGap() {
        std::array<std::vector<std::string>, 2> halves;
        const auto paper = workspace_->domain("paper");
        for (std::size_t row = 0; row < 100; ++row) {
            halves[row % 2].push_back(paper->items[row].id);
        }
        workspace_->addSelection("even", "paper", halves[0]);
        workspace_->addSelection("odd", "paper", halves[1]);
        for (const auto kind : {GapSpace::Kind::Visual, GapSpace::Kind::Linguistic}) {
            const GapMatrix matrix = gapOf(kind, {"even", "odd", "chalk"});
            QCOMPARE(matrix.sampleSize, 50U);
            QCOMPARE_GT(matrix.mmd.cells[0][1].p, 0.01);
            QCOMPARE_LT(matrix.mmd.cells[0][2].p, 0.01);
            QVERIFY(matrix.mmd.cells[0][1].low < 0 && matrix.mmd.cells[0][1].high > 0);
            QCOMPARE_GT(matrix.mmd.cells[0][2].low, 0.0);
        }
        VERIFY_CONTAINS(gapOf(GapSpace::Kind::Visual, {"paper", "even"}).notes().at(0),
                        "even is a part of paper");
    }

    void explainsAGapByItsWords() {
        const GapMatrix matrix = gapOf(GapSpace::Kind::Linguistic, {"chalk", "tiles"});
        const GapExplanation explanation = explainGap(*workspace_, matrix, 0, 1, {});
        const auto holds = [](const std::vector<WordContrast>& words, std::size_t within,
                              const std::string& word) {
            return std::ranges::count(std::span(words).first(std::min(within, words.size())), word,
                                      &WordContrast::word) == 1;
        };
        QVERIFY(holds(explanation.telltales[0], 2, "there") && holds(explanation.telltales[1], 2, "sits"));
        QVERIFY(holds(explanation.venn.second, 1, "sit") && holds(explanation.venn.shared, 60, "circle"));
        QCOMPARE(explanation.typical[1].front().point.domain, 1U);
        QVERIFY(std::ranges::is_sorted(explanation.typical[1], std::greater(), &TypicalPoint::witness));
        QCOMPARE(explanation.closest.size(), 24U);
        QVERIFY(std::ranges::is_sorted(explanation.closest, {}, &NearPoints::distance));
    }

    void sentencesAloneHaveOnlyALinguisticGap() {
        workspace_->add("notes",
                        {.path = scratch_.write("notes.txt", "a dog runs\na cat sleeps\ntwo dogs play\n")});
        const GapMatrix visual = gapOf(GapSpace::Kind::Visual, {"paper", "notes", "chalk"});
        QVERIFY(std::isnan(visual.mmd.cells[0][1].mmd2));
        QCOMPARE(visual.sampleSize, 60U);
        VERIFY_CONTAINS(visual.notes().at(0), "notes is left out");
        const GapMatrix linguistic = gapOf(GapSpace::Kind::Linguistic, {"paper", "notes"});
        QCOMPARE(linguistic.sampleSize, 3U);
        const std::vector<GapPoint> found = findCaptions(linguistic.sample, "Dog", {});
        QCOMPARE(found.size(), 1U);
        QCOMPARE(linguistic.sample.caption(found[0]), "a dog runs");
    }

    void everySpaceDrawsTheSamePoints() {
        const auto pointsOf = [&](GapSpace::Kind kind, std::int64_t samples, std::uint64_t seed) {
            const GapOptions options{.domains = {"paper", "sand"}, .samples = samples, .mmd = {.seed = seed}};
            return drawVectors(*workspace_, {kind}, options, SampleSizes::Capped, {}).sample.points;
        };
        const std::vector<GapPoint> points = pointsOf(GapSpace::Kind::Visual, 20, 0);
        QCOMPARE(points.size(), 40U);
        QVERIFY(points == pointsOf(GapSpace::Kind::Linguistic, 20, 0));
        QVERIFY(points != pointsOf(GapSpace::Kind::Linguistic, 20, 1));
        QVERIFY(std::ranges::includes(pointsOf(GapSpace::Kind::Linguistic, 50, 0), points));
    }

    void assessesARunsTransfer() {
        const Settings settings{{"method", std::string("xe")},
                                {"sources", std::vector<std::string>{"paper", "chalk"}},
                                {"train.steps", std::int64_t{4}}};
        const Run run = Run::open(*workspace_, train(*workspace_, "short", settings, {}).run);
        const Transfer transfer = assessTransfer(*workspace_, run, "", {});
        DataSurvey survey(*workspace_);
        const Evaluation evaluation = findEvaluation(survey, run, {}).value();
        QCOMPARE(transfer.domain, "linen");
        QCOMPARE(transfer.scores->run, evaluation.scores.at(ciderKey));
        QCOMPARE(*transfer.scores->constant, evaluation.controls.constant->scores.at(ciderKey));
        QVERIFY(!transfer.scores->position());
        QCOMPARE(std::ranges::count(transfer.coverage->missing, "picture"), 1);
        QCOMPARE(std::ranges::count(transfer.coverage->missing, "circle"), 0);
        QCOMPARE(imageScores(*workspace_, run, {}).at("linen").size(), evaluation.images.size());
        VERIFY_CONTAINS(assessTransfer(*workspace_, run, "paper", {}).notes.at(0), "is a source");
    }

    void placesAScoreBetweenItsBounds() {
        VERIFY_NEAR(*(TransferScores{.run = 0.4, .constant = 0.3, .fineTuned = 0.7}.position()), 0.25, 1e-12);
        QVERIFY(!(TransferScores{.run = 0.4, .constant = 0.7, .fineTuned = 0.3}.position()));
    }
};

CROSSCAP_TEST(DomainGapTest)
#include "domain_gap_test.moc"
