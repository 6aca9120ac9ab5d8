#pragma once

#include <QColor>
#include <QIcon>
#include <QPalette>

#include <cstddef>

namespace crosscap {

/// Colours that people with any common colour blindness tell apart, on light and dark backgrounds.
/// For a domain, ask Session::domainColor, so that it has one colour everywhere.
QColor seriesColor(std::size_t index);

/// A dot of `color`, for lists, menus and combo boxes.
QIcon colorDot(const QColor& color);

bool isDark(const QPalette& palette);

/// `share` of the way from `from` to `to`.
QColor blended(const QColor& from, const QColor& to, double share);

/// For borders and grid lines.
QColor lineColor(const QPalette& palette);

enum class Tone { Info, Success, Warning, Error };

/// Readable as text on the palette's backgrounds.
QColor toneColor(Tone tone, const QPalette& palette);

} // namespace crosscap
