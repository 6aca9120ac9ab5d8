#include "analysis/gap_sample.h"

#include "arrays/npy.h"
#include "data/regions.h"
#include "features/features.h"
#include "features/joint_space.h"
#include "gap/rows.h"
#include "inference/caption_source.h"
#include "support/hash.h"
#include "support/random.h"
#include "training/experiment.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace crosscap {
namespace {

using Kind = GapSpace::Kind;

/// Part of the name of cached embeddings, so that programs of different versions keep their own.
constexpr int embeddingsVersion = 1;

/// The rows of one domain, in the order in which they were drawn, with their vectors.
struct Draw {
    std::vector<std::size_t> rows;
    Matrix vectors;
};

/// Every row that has what the space needs, in a seeded order that all spaces share.
std::vector<std::size_t> candidateRows(const Domain& domain, Kind kind, std::uint64_t seed) {
    Random random(seed, hash64(domain.name));
    std::vector<std::size_t> rows = random.permutation(domain.items.size());
    std::erase_if(rows, [&](std::size_t row) {
        const Item& item = domain.items[row];
        return kind == Kind::Linguistic
                   ? item.captions.empty()
                   : item.file.empty() && (!domain.regions || kind == Kind::JointPictures);
    });
    if (kind == Kind::Linguistic) {
        for (const std::size_t sentence : random.permutation(domain.sentences.size())) {
            rows.push_back(domain.items.size() + sentence);
        }
    }
    return rows;
}

/// Encoders work through a whole domain, so they are handed one of the drawn images alone.
Domain partOf(const Domain& domain, const std::vector<std::size_t>& rows) {
    return {.name = domain.name,
            .format = domain.format,
            .items = mapped(rows, [&](std::size_t row) { return domain.items[row]; }),
            .regions = domain.regions};
}

/// Gives the vectors of one space. A row of zeros stands for an image that could not be read.
class VectorSource {
public:
    VectorSource(const Workspace& workspace, const GapOptions& options, GapSample& sample, const Job& job)
        : workspace_(workspace), chosen_(options.encoders), encoders_(workspaceEncoders(workspace, chosen_)),
          sample_(sample), job_(job) {}

    Matrix vectorsOf(std::size_t domain, const std::vector<std::size_t>& rows) {
        if (sample_.space.kind == Kind::Linguistic) {
            return sentences(domain, rows);
        }
        const Domain part = partOf(*sample_.domains[domain], rows);
        if (sample_.space.kind == Kind::JointPictures) {
            return joint(part);
        }
        return sample_.space.kind == Kind::Visual ? pooled(part) : learned(part);
    }

private:
    Matrix sentences(std::size_t domain, const std::vector<std::size_t>& rows) {
        const std::vector<std::string> texts =
            mapped(rows, [&](std::size_t row) { return sample_.caption({domain, row}); });
        sample_.encoder = encoders_.sentence;
        return sentenceVectors(texts, encoders_, workspace_.cacheFolder(), job_)
            ->rows(firstIndices(texts.size()));
    }

    Matrix pooled(const Domain& part) {
        const auto stored = imageFeatures(part, encoders_, workspace_.cacheFolder(), job_);
        if (!identity_.empty() && stored->identity() != identity_) {
            throw InputError(fmt::format("the features of {} ({}) do not compare with those of the domains "
                                         "before it ({}); set encoder.regions to false, or leave it out",
                                         part.name, stored->identity(), identity_));
        }
        identity_ = stored->identity();
        sample_.encoder = part.regions && encoders_.useRegions ? identity_ : encoders_.image;
        Matrix vectors(part.items.size(), stored->width());
        for (std::size_t row = 0; row < vectors.rows; ++row) {
            if (stored->regionCount(row) > 0) {
                std::ranges::copy(stored->pooled(row), vectors.row(row).begin());
            }
        }
        return vectors;
    }

    Matrix joint(const Domain& part) {
        JointSpace space(encoders_, workspace_.cacheFolder(), job_);
        sample_.encoder = space.encoder();
        return space.pictures(part, {}, job_)->rows(firstIndices(part.items.size()));
    }

    Matrix learned(const Domain& part) {
        const Run run = Run::open(workspace_, sample_.space.run);
        if (!model_) {
            Settings compute = chosen_;
            std::erase_if(compute, [](const auto& entry) { return entry.first.starts_with("encoder."); });
            model_ = openCaptionSource(workspace_, {run.name(), sample_.space.step, compute}, job_);
            sample_.space.step = model_->step();
            sample_.encoder = fmt::format("{}, step {}", run.name(), model_->step().value_or(0));
        }
        const fs::path file = embeddingsFile(run.weightsFile(model_->step().value_or(0)), part);
        try {
            if (Matrix cached = fs::exists(file) ? readNpy(file) : Matrix();
                cached.rows == part.items.size()) {
                return cached;
            }
        } catch (const InputError& error) {
            spdlog::warn("computing embeddings again: {}", error.what());
        }
        const std::vector<std::size_t> images = firstIndices(part.items.size());
        Matrix vectors = model_->embed(part, images, job_);
        try {
            writeNpy(file, vectors);
        } catch (const std::exception& error) {
            spdlog::warn("the embeddings were not cached: {}", error.what());
        }
        return vectors;
    }

    /// Another name if the weights, the choice of images or any of their files has changed.
    fs::path embeddingsFile(const fs::path& weights, const Domain& part) const {
        std::string key = fmt::format("{} {} {} {}\n", embeddingsVersion, part.name, encoders_.compute.device,
                                      static_cast<int>(encoders_.compute.precision));
        const auto addFile = [&](const std::string& name, const fs::path& file) {
            std::error_code missing;
            key += fmt::format("{} {} {}\n", name, fs::file_size(file, missing),
                               fs::last_write_time(file, missing).time_since_epoch().count());
        };
        addFile(sample_.encoder, weights);
        for (const Item& item : part.items) {
            addFile(item.id, item.file);
        }
        key += part.regions ? part.regions->fingerprint() : "";
        return workspace_.cacheFolder() / "embeddings" / (digest(key) + ".npy");
    }

    const Workspace& workspace_;
    const Settings& chosen_;
    EncoderOptions encoders_;
    GapSample& sample_;
    const Job& job_;
    std::string identity_;
    std::unique_ptr<CaptionSource> model_;
};

/// Returns how many it dropped.
std::size_t dropUnreadable(Draw& draw) {
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < draw.rows.size(); ++index) {
        if (std::ranges::any_of(draw.vectors.row(index), [](float value) { return value != 0; })) {
            draw.rows[kept.size()] = draw.rows[index];
            kept.push_back(index);
        }
    }
    const std::size_t dropped = draw.rows.size() - kept.size();
    if (dropped > 0) {
        draw.rows.resize(kept.size());
        draw.vectors = selectRows(draw.vectors, kept);
    }
    return dropped;
}

void equalize(std::vector<Draw>& draws) {
    std::size_t size = std::numeric_limits<std::size_t>::max();
    for (const Draw& draw : draws) {
        size = draw.rows.size() >= 2 ? std::min(size, draw.rows.size()) : size;
    }
    for (Draw& draw : draws) {
        draw.rows.resize(draw.rows.size() >= 2 ? size : 0);
    }
}

GapSample emptySample(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                      const Job& job) {
    if (options.samples < 2) {
        throw InputError("the number of samples must be at least 2");
    }
    const std::vector<std::string> names =
        options.domains.empty() ? workspace.domainNames() : options.domains;
    GapSample sample{.space = space, .seed = options.mmd.seed};
    for (const std::string& name : names) {
        if (std::ranges::count(names, name) > 1) {
            throw InputError("the domain " + name + " is named twice");
        }
        sample.domains.push_back(workspace.domain(name, job));
        if (const std::string parent = workspace.entry(name).parent; contains(names, parent)) {
            sample.notes.push_back(fmt::format("{} is a part of {}: their samples may share images, which "
                                               "lowers their gap and makes its p-value too large.",
                                               name, parent));
        }
    }
    return sample;
}

/// Moves a domain's draw to the end of `result`, in order of row.
void addDraw(GapVectors& result, std::size_t domain, Draw draw) {
    std::vector<std::size_t> order = firstIndices(draw.rows.size());
    std::ranges::sort(order, {}, [&](std::size_t index) { return draw.rows[index]; });
    for (const std::size_t index : order) {
        result.sample.points.push_back({domain, draw.rows[index]});
        append(result.vectors.values, draw.vectors.row(index));
    }
}

} // namespace

const Item* GapSample::item(const GapPoint& point) const {
    const std::vector<Item>& items = domains[point.domain]->items;
    return point.row < items.size() && !point.asSentence ? &items[point.row] : nullptr;
}

const std::string& GapSample::caption(const GapPoint& point) const {
    static const std::string none;
    const Domain& domain = *domains[point.domain];
    if (point.row >= domain.items.size()) {
        return domain.sentences[point.row - domain.items.size()];
    }
    const Item& image = domain.items[point.row];
    return image.captions.empty() ? none : image.captions[hash64(image.id, seed) % image.captions.size()];
}

std::optional<std::size_t> GapSample::find(const GapPoint& point) const {
    const auto found = std::ranges::lower_bound(points, point);
    if (found == points.end() || *found != point) {
        return std::nullopt;
    }
    return found - points.begin();
}

std::vector<std::size_t> GapSample::indicesOf(std::size_t domain) const {
    const auto range = std::ranges::equal_range(points, domain, {}, &GapPoint::domain);
    return firstIndices(range.size(), range.begin() - points.begin());
}

GapVectors drawVectors(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                       SampleSizes sizes, const Job& job) {
    GapVectors result{emptySample(workspace, space, options, job)};
    GapSample& sample = result.sample;
    std::vector<Draw> draws(sample.domains.size());
    for (std::size_t domain = 0; domain < draws.size(); ++domain) {
        std::vector<std::size_t>& rows = draws[domain].rows;
        rows = candidateRows(*sample.domains[domain], space.kind, sample.seed);
        auto count = static_cast<std::size_t>(options.samples);
        if (const auto ids = options.wanted.find(sample.domains[domain]->name); ids != options.wanted.end()) {
            const std::vector<std::size_t> wanted = itemsOf(*sample.domains[domain], ids->second);
            const auto others = std::ranges::stable_partition(
                rows, [&](std::size_t row) { return std::ranges::binary_search(wanted, row); });
            count = std::max(count, rows.size() - others.size());
        }
        rows.resize(std::min(rows.size(), count));
    }
    if (sizes == SampleSizes::Equal) {
        equalize(draws);
    }

    VectorSource source(workspace, options, sample, job);
    for (std::size_t domain = 0; domain < draws.size(); ++domain) {
        Draw& draw = draws[domain];
        const std::string& name = sample.domains[domain]->name;
        if (!draw.rows.empty()) {
            draw.vectors = source.vectorsOf(domain, draw.rows);
            sample.width = draw.vectors.columns;
        }
        if (const std::size_t dropped = dropUnreadable(draw); dropped > 0) {
            sample.notes.push_back(fmt::format("{} of the images of {} could not be read.", dropped, name));
        }
        if (draw.rows.size() < (sizes == SampleSizes::Equal ? 2 : 1)) {
            sample.notes.push_back(fmt::format("{} is left out: it has too few {}.", name,
                                               space.kind == Kind::Linguistic ? "captions" : "images"));
        }
    }
    if (sizes == SampleSizes::Equal) {
        equalize(draws);
    }

    for (const Draw& draw : draws) {
        result.vectors.rows += draw.rows.size();
    }
    result.vectors.columns = sample.width;
    result.vectors.values.reserve(result.vectors.rows * sample.width);
    for (std::size_t domain = 0; domain < draws.size(); ++domain) {
        addDraw(result, domain, std::move(draws[domain]));
    }
    return result;
}

} // namespace crosscap
