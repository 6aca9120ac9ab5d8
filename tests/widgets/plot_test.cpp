#include "arrays/npy.h"
#include "common/style/theme.h"
#include "plots/plot.h"
#include "widgets/fixture.h"

using namespace crosscap;
using namespace crosscap::test;

class PlotTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { applyTheme(Theme::Light); }

    void followsTheThemeAndExportsOnWhite() {
        Plot plot("Loss");
        plot.addLine("total", Qt::red)->setData({1, 2, 3}, {4, 2, 1});
        plot.setFootnote("Synthetic data");
        plot.show();
        plot.refresh();
        applyTheme(Theme::Dark);
        QTRY_VERIFY(plot.grab().toImage().pixelColor(1, 1).lightness() < 80);

        const Scratch scratch;
        for (const char* name : {"a.png", "a.svg", "a.pdf"}) {
            plot.saveFigure(scratch / name, {{QSize(400, 250)}});
        }
        const QImage picture(toQt(scratch / "a.png"));
        QCOMPARE(picture.size(), QSize(1200, 750));
        QCOMPARE(picture.pixelColor(1, 1), QColor(Qt::white));
        VERIFY_CONTAINS(readFile(scratch / "a.svg"), "Synthetic data");
        VERIFY_CONTAINS(readFile(scratch / "a.svg"), "#ff0000");
        QVERIFY(readFile(scratch / "a.pdf").starts_with("%PDF"));
        QVERIFY(plot.grab().toImage().pixelColor(1, 1).lightness() < 80);
        VERIFY_CONTAINS(inputErrorOf([&] { plot.saveFigure(scratch / "a.gif", {{QSize(400, 250)}}); }),
                        ".png");
    }

    void aFigureFitsAColumnWithTheChosenNames() {
        Plot plot("Loss");
        plot.addLine("lsml-coco-2", Qt::red)->setData({1, 2}, {4, 2});
        plot.addLine("scratch", Qt::blue)->setData({1, 2}, {3, 2});
        plot.setFootnote("Smoothed");
        plot.placeLegendBelow();
        plot.show();
        plot.refresh();
        action(*plot.exportButton(), "Export figure…").trigger();
        auto& dialog = *plot.findChild<FigureDialog*>();
        pick(child<QComboBox>(dialog, "Fit"), "One column");
        child<QLineEdit>(dialog, "Name for lsml-coco-2").setText("Ours");
        child<QLineEdit>(dialog, "Name for scratch").clear();
        child<QCheckBox>(dialog, "Notes").click();
        screenshot(dialog, "figure-dialog");

        const Scratch scratch;
        plot.saveFigure(scratch / "a.svg", dialog.choice());
        const QString figure = toQt(readFile(scratch / "a.svg"));
        QVERIFY(figure.contains("width=\"82.5") && figure.contains(">Ours<"));
        QVERIFY(!figure.contains("lsml-coco") && !figure.contains("scratch") && !figure.contains("Smoothed"));
        QCOMPARE(plot.graph(0)->name(), "lsml-coco-2");
        QCOMPARE(plot.legend->itemCount(), 2);
    }

    void exportsItsNumbersAndKeepsTextAsText() {
        Plot plot("Loss");
        plot.xAxis->setLabel("step");
        plot.addLine("=1+\"a\"", Qt::red)->setData({1, 2}, {0.5, -3});
        QCPGraph* hidden = plot.addLine("hidden", Qt::blue);
        hidden->addData(1, 1);
        hidden->setVisible(false);

        const Scratch scratch;
        writeNumbers(scratch / "a.csv", plot.numbers());
        QCOMPARE(toQt(readFile(scratch / "a.csv")), R"("series","series_index","step","y"
"'=1+""a""",0,1,0.5
"'=1+""a""",0,2,-3
)");
        writeNumbers(scratch / "a.npy", plot.numbers());
        const Matrix numbers = readNpy(scratch / "a.npy");
        QCOMPARE(numbers.columns, 3U);
        QCOMPARE(numbers.values, (std::vector<float>{0, 1, 0.5, 0, 2, -3}));
    }

    void keepsTheUsersZoomWhileDataArrives() {
        Plot plot("Loss");
        plot.setZoomable();
        QCPGraph* line = plot.addLine("total", Qt::red);
        line->setData({0, 10}, {1, 2});
        plot.resize(400, 300);
        plot.show();
        plot.refresh();
        QCOMPARE(plot.xAxis->range().upper, 10.0);
        QWheelEvent wheel({200, 150}, {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&plot, &wheel);
        line->addData(20, 3);
        plot.refresh();
        QVERIFY(plot.xAxis->range().upper < 10);
        plot.resetView();
        QCOMPARE(plot.xAxis->range().upper, 20.0);
    }
};

CROSSCAP_TEST(PlotTest)
#include "plot_test.moc"
