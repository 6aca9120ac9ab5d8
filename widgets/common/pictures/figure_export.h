#pragma once

#include "support/files.h"

#include <QPainter>
#include <QWidget>

#include <functional>

namespace crosscap {

/// Paints a figure into (0, 0, size), on white. It should use dark text whatever the theme.
using FigurePainter = std::function<void(QPainter& painter)>;

/// The one face of all figures, so that what fits into one does not depend on the machine's usual font.
QFont figureFont();
inline constexpr qreal figurePoints = 9;

/// Writes a figure of `scale` times `size` (in screen pixels, 96 to the inch) as PDF, SVG or PNG at 288 dpi,
/// by the file's extension. Throws InputError for any other extension, and what writeFileAtomically throws.
void writeFigure(const fs::path& file, const QSize& size, const FigurePainter& paint, double scale = 1);

/// The same for a figure that opens its own painter.
void writeFigureOnDevice(const fs::path& file, const QSize& size,
                         const std::function<void(QPaintDevice&)>& paint);

/// Asks how wide and where to save, writes the figure, and shows any error. `name` is the file name to
/// suggest, without an extension.
void exportFigure(QWidget* parent, const QString& name, const QSize& size, const FigurePainter& paint);

/// Shows a plain-text error in a dialog, without blocking.
void showErrorDialog(QWidget* parent, const QString& title, const QString& message);

} // namespace crosscap
