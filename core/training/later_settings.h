#pragma once

#include "support/settings.h"

namespace crosscap {

/// A stored run's settings, with those that its method and its model have gained since, at the values by
/// which it was trained.
Settings withLaterSettings(Settings stored);

} // namespace crosscap
