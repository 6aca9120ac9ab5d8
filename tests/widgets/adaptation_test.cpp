#include "captions/adaptation/critic_pane.h"
#include "captions/adaptation/pairs_dialog.h"
#include "captions/captions_panel.h"
#include "captions/table/caption_table.h"
#include "harness/small_sample.h"
#include "training/training.h"
#include "widgets/fixture.h"

using namespace crosscap;
using namespace crosscap::captions;
using namespace crosscap::test;

class AdaptationWidgetsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::optional<Session> session_;
    std::optional<CaptionsPanel> panel_;

    CaptionTable& table() const { return child<CaptionTable>(*panel_, "Captions by image"); }
    const CaptionModel& model() const { return *qobject_cast<CaptionModel*>(table().model()); }
    QPushButton& button(const QString& text) const { return child<QPushButton>(*panel_, text); }

    QStringList titles() const {
        QStringList list;
        for (std::size_t column = 0; model().board() && column < model().board()->columns.size(); ++column) {
            list << model().board()->columns[column].title;
        }
        return list;
    }

private Q_SLOTS:
    void initTestCase() {
        const Workspace workspace = smallWorkspace(scratch_ / "workspace");
        train(workspace, "source", smallSettings({{"method", "xe"}, {"model", "lstm"}, {"train.steps", 40}}),
              {});
        train(workspace, "adapted",
              smallSettings({{"method", "pseudo-pairs"},
                             {"from", "source"},
                             {"decode.decoder", "greedy"},
                             {"pseudo-pairs.adversarial", 0.1},
                             {"train.steps", 80}}),
              {});
        openAndWait(session_.emplace(), workspace);
        panel_.emplace(*session_).resize(1366, 700);
        panel_->show();
    }

    void cleanupTestCase() {
        panel_.reset();
        session_.reset();
        Task::waitForAll();
    }

    void onlyAnAdaptedRunHasTheButtons() {
        session_->setCurrentRun("source");
        WAIT_FOR(titles() == QStringList{"source"});
        QVERIFY(!button("Before and after").isVisible());
        session_->setCurrentRun("adapted");
        WAIT_FOR(button("Before and after").isVisible());
        button("Before and after").click();
        WAIT_FOR(titles() == (QStringList{"adapted, greedy (adapted)", "source, beam"}));
    }

    void planningStandsBesideTheOtherDecoders() {
        button("Greedy, beam and planning").click();
        WAIT_FOR(titles() == (QStringList{"adapted, greedy (adapted)", "source, beam",
                                          "adapted, beam (adapted)", "adapted, planning (adapted)"}));
        std::array<int, 4> marked{};
        for (int row = 0; row < model().rowCount(); ++row) {
            for (std::size_t column = 0; column < marked.size(); ++column) {
                for (const MarkedWord& word : model().marks(row).captions[column].value().words) {
                    marked[column] += word.decider == Decider::Captioner ? 0 : 1;
                }
            }
        }
        QVERIFY(marked[0] == 0 && marked[1] == 0 && marked[2] == 0 && marked[3] > 0);
        WAIT_FOR(visibleText(*panel_).find("The critics decided") != std::string::npos);
    }

    void criticsJudgeTheCaptionAndWhatIsTyped() {
        const CriticPane& pane = *panel_->findChild<CriticPane*>();
        button("Ask the critics").click();
        table().setCurrentIndex(model().index(0, 0));
        WAIT_FOR(pane.opinion().has_value());
        QCOMPARE(pane.opinion()->words.size(), model().marks(0).captions[0]->words.size());
        screenshot(*panel_, "captions-critics");

        auto& sentence = child<QLineEdit>(pane, "Sentence for the critics");
        QTest::keyClicks(&sentence, "a red xylophone");
        WAIT_FOR(pane.opinion() && pane.opinion()->words.back().word == "xylophone");
        VERIFY_CONTAINS(visibleText(pane), "Outside the vocabulary: xylophone.");
        QVERIFY(child<QWidget>(pane, "Domain critic").accessibleDescription().contains("target"));
        sentence.setText("...");
        WAIT_FOR(visibleText(pane).find("1 to 100 words") != std::string::npos);
        QVERIFY(!pane.opinion());
    }

    void pseudoPairsCanBeBrowsed() {
        const PseudoPairRecord record = readPseudoPairs(session_->currentRun()->run).value();
        button("Pseudo-pairs…").click();
        PairsDialog& dialog = *panel_->findChild<PairsDialog*>();
        const auto& grid = child<ImageGrid>(dialog, "Target images");
        WAIT_FOR(grid.images().size() == record.images.size());
        screenshot(dialog, "pseudo-pairs");

        const PseudoPairedImage& last = record.images.back();
        auto& search = child<QLineEdit>(dialog, "Search the pairs");
        const auto& sentences = child<QTreeWidget>(dialog, "Sentences of the image");
        search.setText(toQt(last.image));
        QCOMPARE(grid.images().size(), 1U);
        QCOMPARE(sentences.topLevelItem(0)->text(1), toQt(record.sentences[last.sentences[0]]));
        search.setText("nothing of the kind");
        QCOMPARE(sentences.topLevelItemCount(), 0);
    }

    void thePaneClosesForARunWithoutCritics() {
        session_->showCaptions("source");
        WAIT_FOR(!panel_->findChild<CriticPane*>()->isVisible());
    }
};

CROSSCAP_TEST(AdaptationWidgetsTest)
#include "adaptation_test.moc"
