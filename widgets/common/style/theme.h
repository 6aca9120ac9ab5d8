#pragma once

namespace crosscap {

enum class Theme { System, Light, Dark };

/// Gives the application the workbench's flat style and a palette. Widgets that paint themselves follow by
/// taking their colours from their palette: Base for surfaces, Link for the accent, PlaceholderText for
/// hints.
void applyTheme(Theme theme);

} // namespace crosscap
