// The panels on an unpaired target, with a SigLIP of random weights.
#include "captions/captions_panel.h"
#include "captions/table/caption_table.h"
#include "captions/table/word_popup.h"
#include "gap/gap_panel.h"
#include "gap/maps/map_view.h"
#include "harness/small_sample.h"
#include "splits/images_page.h"
#include "splits/splits_panel.h"
#include "training/curve_plot.h"
#include "training/training.h"
#include "training/training_panel.h"
#include "widgets/fixture.h"

#include <QTableWidget>

using namespace crosscap;
using namespace crosscap::test;

class JointSpaceTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::optional<Workspace> workspace_;

    void show(Session& session, QWidget& panel) {
        openAndWait(session, *workspace_);
        panel.resize(1340, 700);
        panel.show();
    }

private Q_SLOTS:
    void initTestCase() {
        smallWorkspace(scratch_.path());
        std::string text = readFile(scratch_ / "crosscap.toml");
        const std::string header = "[settings]\n";
        text.insert(text.find(header) + header.size(),
                    "encoder.sentence = \"builtin-words\"\nencoder.image = " +
                        toJsonText(tinyModel("siglip")) + '\n');
        scratch_.write("crosscap.toml", text);
        workspace_ = Workspace::open(scratch_.path());
        addUnpaired(*workspace_, "loose", "target");
        train(*workspace_, "run", {{"method", "target-retrieval"}, {"target", "loose"}}, {});
    }

    void captionsShowsAnUnpairedTargetWithItsNeighbours() {
        Session session;
        CaptionsPanel panel(session);
        show(session, panel);
        auto& table = *panel.findChild<captions::CaptionTable*>();
        WAIT_FOR(table.model()->rowCount() > 0 &&
                 visibleText(panel).find("ImageText (own encoder)") != std::string::npos);
        screenshot(panel, "captions-unpaired");
        table.setCurrentIndex(table.model()->index(0, captions::CaptionModel::firstCaptionColumn));
        QTest::keyClick(&table, Qt::Key_BracketRight);
        auto& popup = *panel.findChild<captions::WordPopup*>();
        QVERIFY(popup.isVisible());
        VERIFY_CONTAINS(popup.accessibleName().toStdString(), "agrees most with the others");
        screenshot(popup, "captions-neighbours");
    }

    void anUnpairedDomainCountsSentencesAndIsNoSource() {
        Session session;
        SplitsPanel panel(session);
        show(session, panel);
        WAIT_FOR(visibleText(panel).find("30 sentences") != std::string::npos);
        QVERIFY(!child<QAbstractButton>(panel, "loose: Source").isEnabled());
        QVERIFY(child<QAbstractButton>(panel, "a: Source").isEnabled());
        session.setDraft({{"method", "target-retrieval"}, {"target", "loose"}}, {});
        screenshot(panel, "splits-unpaired");
    }

    void theFormProposesAMethodForLooseSentences() {
        Session session;
        SplitsPanel panel(session);
        show(session, panel);
        WAIT_FOR(visibleText(panel).find("30 sentences") != std::string::npos);
        child<QAbstractButton>(panel, "loose: Target").click();
        QCOMPARE(child<QComboBox>(panel, "Method").currentData(), "pseudo-pairs");
        WAIT_FOR(visibleText(panel).find("this run uses no source") != std::string::npos);
        screenshot(panel, "splits-proposal");
        session.setDraftValue("method", "dcc");
        VERIFY_CONTAINS(visibleText(panel), "(pseudo-pairs) suits what this target has best");
    }

    void trainingShowsTheTargetFirstAndMarksTheStages() {
        train(*workspace_, "adapted",
              smallSettings({{"method", "adversarial"},
                             {"target", "loose"},
                             {"encoder.image", tinyModel("siglip").string()},
                             {"encoder.grid", 1}}),
              {});
        Session session;
        TrainingPanel panel(session);
        show(session, panel);
        session.setCurrentRun("adapted");
        WAIT_FOR(visibleText(panel).find("expected to fall") != std::string::npos);
        const auto& first = child<CurvePlot>(panel, "ImageText on the target × 100");
        const auto& loss = child<CurvePlot>(panel, "Training loss");
        WAIT_FOR(first.mapTo(&panel, QPoint()).x() < loss.mapTo(&panel, QPoint()).x());
        QCOMPARE(first.stages().size(), 3U);
        QCOMPARE(first.stages()[1].title, "teacher forcing");
        screenshot(panel, "training-adapted");
    }

    void imagesAreFoundByDescriptionAndByExample() {
        Session session;
        Design design(session);
        ImagesPage page(session, design);
        show(session, page);
        const auto& grid = *page.findChild<ImageGrid*>();
        child<QComboBox>(page, "Search by").setCurrentIndex(1);
        auto& field = child<QLineEdit>(page, "Search images");
        field.setText("no caption has these words");
        QTest::keyClick(&field, Qt::Key_Return);
        WAIT_FOR(visibleText(page).find("120 best matches") != std::string::npos);

        const ImageRef example{"b", session.domain("b")->items[3].id};
        session.selectImage(example);
        child<QAbstractButton>(page, "Find pictures like it").click();
        WAIT_FOR(visibleText(page).find("most like") != std::string::npos);
        QVERIFY(grid.images().front().ref() == example);
        screenshot(page, "images-like");
    }

    void theGapShowsCoverageAndLightsUpAQuery() {
        Session session;
        GapPanel panel(session);
        auto& tabs = child<QTabWidget>(panel, "Pages of Gap");
        tabs.setCurrentIndex(tabs.count() - 1);
        show(session, panel);
        const auto& map = *tabs.currentWidget()->findChild<MapView*>();
        WAIT_FOR(map.isFinished());
        const std::vector<GapPoint>& points = map.plot().sample()->points;
        QCOMPARE(std::ranges::count_if(points, &GapPoint::asSentence), 120);
        QCOMPARE(points.size(), 240U);
        child<QTableWidget>(panel, "Coverage").setCurrentCell(3, 1);
        VERIFY_CONTAINS(visibleText(panel), "Pictures of b that loose covers worst");
        QCOMPARE(child<ImageGrid>(panel, "Worst-covered pictures").images().front().domain->name, "b");
        screenshot(panel, "gap-joint");

        tabs.setCurrentIndex(1);
        QWidget& maps = *tabs.currentWidget();
        WAIT_FOR(maps.findChild<MapView*>()->isFinished());
        child<QComboBox>(maps, "Search by").setCurrentIndex(1);
        auto& field = child<QLineEdit>(maps, "Search the captions");
        field.setText("no caption has these words");
        QTest::keyClick(&field, Qt::Key_Return);
        WAIT_FOR(session.selectedImages().size() == 10);
        screenshot(panel, "gap-query");
    }
};

CROSSCAP_TEST(JointSpaceTest)
#include "joint_space_test.moc"
