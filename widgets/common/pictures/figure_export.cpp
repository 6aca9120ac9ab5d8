#include "common/pictures/figure_export.h"

#include "common/controls/file_dialogs.h"
#include "common/pictures/figure_dialog.h"
#include "support/error.h"
#include "support/strings.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QMessageBox>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace crosscap {
namespace {

constexpr int screenDpi = 96;
constexpr int pngScale = 3;

struct FigureExport {
    Q_DECLARE_TR_FUNCTIONS(FigureExport)
};

void paintOn(QPaintDevice& device, const QSize& size, const FigurePainter& paint) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.fillRect(QRect({}, size), Qt::white);
    painter.setFont(figureFont());
    paint(painter);
}

} // namespace

QFont figureFont() {
    QFont font(QStringLiteral("DejaVu Sans"));
    font.setPointSizeF(figurePoints);
    return font;
}

void writeFigure(const fs::path& file, const QSize& size, const FigurePainter& paint, double scale) {
    writeFigureOnDevice(file, size * scale, [&](QPaintDevice& device) {
        paintOn(device, size * scale, [&](QPainter& painter) {
            painter.scale(scale, scale);
            paint(painter);
        });
    });
}

void writeFigureOnDevice(const fs::path& file, const QSize& size,
                         const std::function<void(QPaintDevice&)>& paint) {
    const std::string extension = lowerAscii(file.extension().string());
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".pdf") {
        QPdfWriter writer(&buffer);
        writer.setCreator(QStringLiteral("Crosscap"));
        writer.setResolution(screenDpi);
        writer.setPageSize(QPageSize(QSizeF(size) / screenDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(writer);
    } else if (extension == ".svg") {
        QSvgGenerator generator;
        generator.setOutputDevice(&buffer);
        generator.setResolution(screenDpi);
        generator.setSize(size);
        generator.setViewBox(QRect({}, size));
        paint(generator);
    } else if (extension == ".png") {
        QImage image(size * pngScale, QImage::Format_RGB32);
        image.setDevicePixelRatio(pngScale);
        paint(image);
        const int dotsPerMeter = qRound(pngScale * screenDpi / 0.0254);
        image.setDotsPerMeterX(dotsPerMeter);
        image.setDotsPerMeterY(dotsPerMeter);
        image.save(&buffer, "PNG");
    } else {
        throw InputError(file,
                         FigureExport::tr("a figure's name must end in .pdf, .svg or .png").toStdString());
    }
    writeFileAtomically(savingPlace(file),
                        {buffer.data().constData(), static_cast<std::size_t>(buffer.data().size())});
}

void exportFigure(QWidget* parent, const QString& name, const QSize& size, const FigurePainter& paint) {
    FigureDialog choice(parent);
    if (choice.exec() != QDialog::Accepted) {
        return;
    }
    const QString file = askForSaveFile(parent, choice.windowTitle(), name, {"pdf", "svg", "png"});
    try {
        if (!file.isEmpty()) {
            writeFigure(file.toStdString(), size, paint,
                        static_cast<double>(choice.paper().size.width()) / size.width());
        }
    } catch (const std::exception& error) {
        showErrorDialog(parent, FigureExport::tr("The figure was not saved"),
                        QString::fromUtf8(error.what()));
    }
}

void showErrorDialog(QWidget* parent, const QString& title, const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, {}, QMessageBox::Ok, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(message);
    box->open();
}

} // namespace crosscap
