#pragma once

#include "support/settings.h"

#include <string>

namespace crosscap {

enum class Precision { Auto, Fp32, Bf16, Int8 };

struct ComputeOptions {
    std::string device = "cpu";
    Precision precision = Precision::Auto;

    void declare(SettingsBinder& settings) {
        settings.text("device", device, "Where to compute: cpu, cuda or cuda:N.");
        settings.choice("precision", precision, {"auto", "fp32", "bf16", "int8"},
                        "Type of matrix products. auto is the fastest that the device has and the model "
                        "bears. int8 is for the "
                        "frozen weights of SigLIP and of pretrained captioners, on the processor.");
    }
};

/// Of the LibTorch that this program was built with.
std::string libTorchVersion();

} // namespace crosscap
