#include "common/pictures/figure_export.h"
#include "training/experiment.h"
#include "triplets/preview_page.h"
#include "triplets/triplet_figure.h"
#include "triplets/triplets_panel.h"
#include "widgets/fixture.h"

#include <QTextDocument>

namespace crosscap::test {
namespace {

std::size_t shownRows(QTreeWidget& list) {
    std::size_t count = 0;
    for (QTreeWidgetItemIterator row(&list, QTreeWidgetItemIterator::NotHidden); *row != nullptr; ++row) {
        ++count;
    }
    return count;
}

} // namespace

class TripletsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void captionsAreMarkedAndStayText() {
        const Triplet triplet{
            .anchor = {.caption = "Two dogs & a <i>cat", .visualWords = {"dog", "cat"}},
            .positive = {.domain = "d", .visualWords = {"dog"}, .iou = 0.5, .cosine = 0.9, .similarity = 0.5},
            .negative = {.domain = "d", .cosine = 0.05, .similarity = 0.015}};
        const QString html = TripletText::markedCaption(triplet, Role::Anchor, Qt::yellow);
        VERIFY_CONTAINS(html.toStdString(), "#ffff00\">dogs</b>");
        VERIFY_CONTAINS(html.toStdString(), "<b>cat</b>");
        QTextDocument document;
        document.setHtml(html);
        QCOMPARE(document.toPlainText(), "Two dogs & a <i>cat");
        VERIFY_CONTAINS(TripletText::reason(triplet, Role::Positive, {}).toStdString(), "by the words");
        VERIFY_CONTAINS(TripletText::reason(triplet, Role::Negative, {}).toStdString(), "by the sentence");
    }

    void aRunsTripletsAreFilteredSortedAndExported() {
        const std::vector<Triplet> stored = readTriplets(Run::open(sampleWorkspace(), trainedRun())).triplets;
        Session session;
        TripletsPanel panel(session);
        panel.resize(1200, 680);
        panel.show();
        openAndWait(session, sampleWorkspace());
        session.setCurrentRun(trainedRun());
        auto& list = child<QTreeWidget>(panel, "Triplets");
        WAIT_FOR(shownRows(list) == stored.size() && list.isVisible());
        const auto& view = *panel.findChild<TripletView*>("sampledTriplet");

        list.sortByColumn(2, Qt::DescendingOrder);
        QTest::keyClick(&list, Qt::Key_Home);
        VERIFY_NEAR(view.triplet().hinge, std::ranges::max(stored, {}, &Triplet::hinge).hinge, 1e-3);
        QTest::keyClick(&list, Qt::Key_End);
        VERIFY_NEAR(view.triplet().hinge, std::ranges::min(stored, {}, &Triplet::hinge).hinge, 1e-3);
        screenshot(panel, "triplets");

        child<QComboBox>(panel, "Kind").setCurrentIndex(2);
        child<QSpinBox>(panel, "First step").setValue(11);
        const auto wanted = [](const Triplet& triplet) {
            return triplet.kind == "intra" && triplet.step >= 11;
        };
        QCOMPARE(shownRows(list), static_cast<std::size_t>(std::ranges::count_if(stored, wanted)));
        QVERIFY(wanted(view.triplet()));
        child<QLineEdit>(panel, "Word").setText("zeppelin");
        QCOMPARE(shownRows(list), 0U);
        session.showImage("triplets", {stored[0].anchor.domain, stored[0].anchor.image});
        QVERIFY(shownRows(list) >= 1 && shownRows(list) < stored.size());

        TripletFigure figure(session, {stored[0], stored[1]}, {});
        figure.readPictures({});
        const Scratch scratch;
        writeFigure(scratch / "figure.svg", figure.size(), [&](QPainter& painter) { figure.paint(painter); });
        QCOMPARE(QByteArray::fromStdString(readFile(scratch / "figure.svg")).count("<image "), 6);

        panel.findChild<QTabWidget*>()->setCurrentIndex(1);
        QCOMPARE(panel.findChild<TripletView*>("probeTriplet")->triplet().step, 20);
        QCOMPARE(child<QTableWidget>(panel, "Where positives come from").rowCount(), 4);
        VERIFY_CONTAINS(visibleText(panel),
                        "Intra-domain: 0% of positives and 0% of negatives are from other");
        screenshot(panel, "triplets-probes");
    }

    void readingAgainKeepsTheTripletsInView() {
        Session session;
        openAndWait(session, sampleWorkspace());
        session.setCurrentRun(trainedRun());
        WAIT_FOR(session.currentRun() != nullptr);
        TripletsPanel panel(session);
        panel.show();
        const Triplet first = readTriplets(session.currentRun()->run).triplets.at(0);
        // This refreshes at once, and what is read arrives only through the event loop.
        const auto reveal = [&] { session.showImage("triplets", {first.anchor.domain, first.anchor.image}); };
        reveal();
        QVERIFY(visibleText(panel).find("no triplets") == std::string::npos);
        const auto& list = child<QTreeWidget>(panel, "Triplets");
        WAIT_FOR(list.isVisible());

        Q_EMIT session.domainsChanged();
        reveal();
        QVERIFY(list.isVisible());
    }

    void draggingAThresholdUpdatesThePreviewAndTheExperiment() {
        Session session;
        PreviewPage page(session);
        page.resize(1200, 640);
        page.show();
        openAndWait(session, sampleWorkspace());
        session.setDraft(overlaid(session.draft(), {{"lsml.thresholds", "paper"}}), "the paper's rule");
        child<QPushButton>(page, "Preview the triplets").click();
        auto& plot = *page.findChild<ThresholdPlot*>();
        WAIT_FOR(plot.isVisible());
        const auto& example = *page.findChild<TripletView*>("previewTriplet");
        QVERIFY(example.triplet().positive.similarity >= 0.2 - 1e-6);
        screenshot(page, "triplets-preview");

        plot.replot();
        const auto at = [&](double similarity) {
            return QPoint(qRound(plot.xAxis->coordToPixel(similarity)), plot.height() / 2);
        };
        QTest::mousePress(&plot, Qt::LeftButton, {}, at(0.2));
        QMouseEvent move(QEvent::MouseMove, at(0.45), plot.mapToGlobal(at(0.45)), Qt::NoButton,
                         Qt::LeftButton, {});
        QApplication::sendEvent(&plot, &move);
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, at(0.45));
        QVERIFY(example.triplet().positive.similarity >= 0.44);
        child<QPushButton>(page, "Use in the experiment").click();
        VERIFY_NEAR(std::get<double>(session.draft().at("lsml.positive")), 0.45, 0.01);
        QVERIFY(plot.isVisible());

        const auto lacking = [&] {
            return child<QTreeWidget>(page, "Anchors left without partners")
                .topLevelItem(0)
                ->text(1)
                .chopped(1)
                .toInt();
        };
        QVERIFY(lacking() < 50);
        // The sentence's cosine is scaled by 0.3, so alone it never reaches that threshold.
        QTest::keyClick(&child<QComboBox>(page, "Guidance"), Qt::Key_S);
        QCOMPARE(lacking(), 100);
        QVERIFY(example.triplet().positive.domain.empty());

        // A share of each source finds positives on any scale.
        QTest::keyClick(&child<QComboBox>(page, "Thresholds"), Qt::Key_S);
        QCOMPARE(lacking(), 0);
        child<QDoubleSpinBox>(page, "Positives: the most similar").setValue(5);
        screenshot(page, "triplets-preview-shares");
        child<QPushButton>(page, "Use in the experiment").click();
        const auto chosen = readOptions<LsmlOptions>(resolveExperiment(session.workspace(), session.draft()));
        QVERIFY(chosen.rule == ThresholdRule::Quantiles && chosen.positiveShare == 0.05);
    }
};

CROSSCAP_TEST(TripletsTest)

} // namespace crosscap::test

#include "triplets_test.moc"
