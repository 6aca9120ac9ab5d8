#pragma once

#include "harness/toy_model.h"
#include "methods/registry.h"

// Training data that lives in memory, for testing a method's stages without a workspace.
namespace crosscap::test {

class ToyFeatures : public ImageFeatures {
public:
    ToyFeatures(std::int64_t images, std::uint64_t seed) {
        const ImageBatch batch = toyImages(images, 4, seed);
        regions_ = batch.regions.to(torch::kFloat16);
        pooled_ = batch.pooled;
    }

    std::string identity() const override { return "toy"; }
    std::size_t size() const override { return pooled_.size(0); }
    std::size_t width() const override { return toyFeatureWidth; }
    std::size_t gridSide() const override { return 2; }
    std::size_t regionCount(std::size_t /*image*/) const override { return 4; }
    std::span<const std::uint16_t> regions(std::size_t image) const override {
        return {static_cast<const std::uint16_t*>(regions_.data_ptr()) + image * 4 * width(), 4 * width()};
    }
    std::span<const float> pooled(std::size_t image) const override {
        return {pooled_.data_ptr<float>() + image * width(), width()};
    }

private:
    Tensor regions_;
    Tensor pooled_;
};

/// A method's stages over domains in which each image has random features and one of the given captions.
struct ToyTraining {
    ToyTraining(const std::vector<std::vector<std::string>>& captionsByDomain, const Settings& chosen) {
        Settings settings = chosen;
        settings.insert({{"model", "transformer"}, {"method", "xe"}, {"train.images", std::int64_t{8}}});
        const ModelEntry& model = findModel(settingText(settings.at("model")));
        settings.merge(tinyNetworks(model.settings));
        settings.merge(tinyNetworks(findMethod(settingText(settings.at("method"))).settings));
        WordCounts counts;
        for (const std::vector<std::string>& captions : captionsByDomain) {
            for (const std::string& caption : captions) {
                std::ranges::for_each(tokenize(caption), [&](const std::string& word) { ++counts[word]; });
            }
        }
        context.vocabulary.grow(counts, 1);
        context.settings = settings;
        context.captioner = model.create(
            context.init,
            {context.vocabulary.size(), toyFeatureWidth, 2, toyBackbone(settings, context.init.compute)},
            settings);
        for (const std::vector<std::string>& captions : captionsByDomain) {
            training.data.sources.push_back(
                pairedSet("domain" + std::to_string(training.data.sources.size()), captions));
        }
        training.options = readOptions<TrainOptions>(settings);
    }

    PairedSet pairedSet(const std::string& name, const std::vector<std::string>& texts) const {
        const auto domain =
            std::make_shared<Domain>(Domain{.name = name, .items = std::vector<Item>(texts.size())});
        std::vector<std::size_t> items;
        std::vector<std::vector<Caption>> captions;
        for (std::size_t index = 0; index < texts.size(); ++index) {
            const Item& item =
                domain->items[index] = {.id = std::to_string(index), .captions = {texts[index]}};
            items.push_back(index);
            captions.push_back(
                {{item.captions[0], context.vocabulary.encode(tokenize(texts[index]), 30),
                  context.codec().pieces() != nullptr ? context.codec().tokens(texts[index], 30)
                                                      : WordIds()}});
        }
        const auto features =
            std::make_shared<ToyFeatures>(std::ssize(texts), std::hash<std::string>()(name));
        return {ImageSet(domain, features, items), std::move(captions)};
    }

    /// Makes the stages from `context` and `training` as they are now.
    void build() {
        method = findMethod(settingText(context.settings.at("method"))).create(context);
        context.settings["sources"] =
            mapped(training.data.sources, [](const PairedSet& set) { return set.images.domain(); });
        stages = mapped(planRun(context.settings).stages,
                        [&](const auto& make) { return make(*method, context, training); });
    }

    /// Begins one stage, and takes all of its `count` steps.
    std::vector<Step> run(std::size_t stage, std::int64_t count) const {
        stages.at(stage)->begin();
        std::vector<Step> steps;
        for (std::int64_t index = 0; index < count; ++index) {
            stages[stage]->step(
                steps.emplace_back(Step{.index = index, .count = count, .random = Random(stage, index)}));
        }
        return steps;
    }

    MethodContext context{.vocabulary = Vocabulary(),
                          .init = {Random(1), resolveCompute({.precision = Precision::Fp32})}};
    Training training;
    std::shared_ptr<Method> method;
    std::vector<std::shared_ptr<Stage>> stages;
};

} // namespace crosscap::test
