#pragma once

#include "features/sentence_store.h"
#include "support/settings.h"

namespace crosscap {

struct RetrievalOptions {
    std::int64_t sentences = 2000;
    std::int64_t pictures = 200;
    std::int64_t neighbours = 300;
    double temperature = 0.04;
    double centring = usualCentring;

    void declare(SettingsBinder& settings);
};

} // namespace crosscap
