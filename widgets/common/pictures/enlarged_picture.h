#pragma once

#include "common/session.h"

namespace crosscap {

/// Shows a picture on most of the screen, until a click or Esc. Does nothing for an empty path.
void showEnlarged(Session& session, const fs::path& file, QWidget* parent);

} // namespace crosscap
