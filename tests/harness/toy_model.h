#pragma once

#include "harness/harness.h"
#include "harness/tiny.h"
#include "models/registry.h"
#include "pretrained/language/language_model.h"

// Random inputs and narrow models, in fp32.
namespace crosscap::test {

inline constexpr std::int64_t toyFeatureWidth = 12;

/// Null for a captioner of words.
inline std::shared_ptr<const pretrained::LanguageModel> toyBackbone(const Settings& settings,
                                                                    const Compute& compute) {
    const std::string name = backboneOf(settings);
    return name.empty() ? nullptr : pretrained::LanguageModel::open(name, {}, {}).load("toy", compute);
}

inline std::shared_ptr<Captioner> toyModel(const std::string& name, std::int64_t vocabulary,
                                           std::uint64_t seed = 1, Precision precision = Precision::Fp32,
                                           Settings settings = {}) {
    Initializer init{Random(seed, 0), resolveCompute({.precision = precision})};
    const ModelEntry& entry = findModel(name);
    settings.merge(tinyNetworks(entry.settings));
    auto model =
        entry.create(init, {vocabulary, toyFeatureWidth, 0, toyBackbone(settings, init.compute)}, settings);
    // A fresh LoRA adds nothing, which would hide a fault in it.
    for (const auto& [key, tensor] : model->state()) {
        if (key.ends_with(".up")) {
            tensor.detach().copy_(init.normal(tensor.sizes(), 0.02));
        }
    }
    return model;
}

inline ImageBatch toyImages(std::int64_t count, std::int64_t regions = 4, std::uint64_t seed = 2) {
    const Tensor features = Initializer{Random(seed, 0)}.normal({count, regions, toyFeatureWidth}, 1);
    return {features, {}, features.mean(1)};
}

/// A data-driven test's "model" column, with a row for each model of the registry.
inline void addModelRows(bool pretrainedToo = true) {
    QTest::addColumn<QString>("model");
    for (const ModelEntry& entry : models()) {
        if (pretrainedToo || entry.backboneSetting.empty()) {
            QTest::newRow(entry.name.c_str()) << QString::fromStdString(entry.name);
        }
    }
}

/// For a test that lists every sentence of a few words.
inline void addWordModelRows() {
    addModelRows(false);
}

inline std::string fetchModel() {
    QFETCH(QString, model);
    return model.toStdString();
}

/// [captions, length]
inline Tensor wordScores(const Captioner& model, const ImageBatch& images,
                         const std::vector<WordIds>& captions) {
    const CaptionBatch batch(captions, torch::kCPU);
    return model.score(model.read(model.encode(images, {}), batch, {}), batch);
}

inline double largestDifference(const Tensor& left, const Tensor& right) {
    return (left - right).abs().max().item<double>();
}

} // namespace crosscap::test
