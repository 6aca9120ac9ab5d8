#include "methods/adaptation/word_detectors.h"

#include "data/image.h"
#include "support/parallel.h"
#include "text/visual_words.h"

#include <atomic>
#include <cmath>
#include <numbers>

namespace crosscap {
namespace {

constexpr std::size_t imagesAtOnce = 1024;

std::size_t colourBin(float red, float green, float blue) {
    constexpr int hues = 12;
    const float value = std::max({red, green, blue});
    const float chroma = value - std::min({red, green, blue});
    if (chroma < 0.15F) {
        return 4 * hues + static_cast<std::size_t>(6 * value);
    }
    const double turns =
        std::atan2(std::numbers::sqrt3 * (green - blue), 2 * red - green - blue) / (2 * std::numbers::pi);
    const auto hue = static_cast<std::size_t>(std::lround(turns * hues) + hues) % hues;
    return 4 * hue + (chroma > 0.4F ? 2 : 0) + (value > 0.65F ? 1 : 0);
}

/// Reads [images, pooled width + colourBins] a part at a time, so that no data set has to fit in memory.
class FeatureReader {
public:
    FeatureReader(bool colours, const Job& job) : colours_(colours), job_(job) {}

    /// `take` gets each part with the number of its first image.
    void read(const ImageSet& images, const std::function<void(const Tensor&, std::size_t)>& take) {
        const std::size_t width = images.pooled(0).size() + colourBins;
        for (std::size_t first = 0; first < images.size(); first += imagesAtOnce) {
            job_.advance("Detecting words in " + images.domain(), static_cast<std::int64_t>(first),
                         static_cast<std::int64_t>(images.size()));
            const std::size_t count = std::min(imagesAtOnce, images.size() - first);
            const Tensor part =
                torch::zeros({static_cast<std::int64_t>(count), static_cast<std::int64_t>(width)});
            parallelFor(count, [&, rows = part.data_ptr<float>()](std::size_t row) {
                float* colours = std::ranges::copy(images.pooled(first + row), rows + row * width).out;
                if (colours_) {
                    std::ranges::copy(histogramOf(images.file(first + row)), colours);
                }
            });
            take(part, first);
        }
    }

    std::size_t withoutColours() const { return withoutColours_; }

private:
    std::vector<float> histogramOf(const fs::path& file) {
        constexpr int side = 48;
        try {
            return colourHistogram(readThumbnail(file, side));
        } catch (const InputError&) {
            ++withoutColours_;
            return {};
        }
    }

    bool colours_;
    const Job& job_;
    std::atomic<std::size_t> withoutColours_ = 0;
};

WordIds sharedVisualWords(const TrainingData& data, const Vocabulary& vocabulary, const Job& job) {
    constexpr std::int64_t fewestCaptions = 3;
    std::vector<std::int64_t> inSources(vocabulary.size());
    for (const PairedSet& set : data.sources) {
        for (const std::vector<Caption>& captions : set.captions) {
            for (const Caption& caption : captions) {
                std::ranges::for_each(caption.words, [&](WordId word) { ++inSources[word]; });
            }
        }
    }
    std::vector<std::int64_t> inTarget(vocabulary.size());
    std::vector<std::int64_t> visual(vocabulary.size());
    for (const Caption& sentence : data.unpairedTarget->sentences) {
        job.throwIfStopped();
        std::ranges::for_each(sentence.words, [&](WordId word) { ++inTarget[word]; });
        countVisualWords(vocabulary, {&sentence, 1}, visual);
    }
    WordIds words;
    for (WordId word = Vocabulary::firstWord; word < vocabulary.size(); ++word) {
        if (inSources[word] >= fewestCaptions && 2 * visual[word] > inTarget[word]) {
            words.push_back(word);
        }
    }
    return words;
}

} // namespace

void countVisualWords(const Vocabulary& vocabulary, std::span<const Caption> captions,
                      std::vector<std::int64_t>& counts) {
    for (const Caption& caption : captions) {
        for (const VisualWord& word : visualWords(vocabulary.decode(caption.words))) {
            ++counts[caption.words[word.position]];
        }
    }
}

Tensor wordShares(std::span<const std::vector<Caption>> captionsOfImages,
                  const std::vector<std::int64_t>& columns, std::int64_t words) {
    Tensor shares = torch::zeros({std::ssize(captionsOfImages), words});
    auto* row = shares.data_ptr<float>();
    for (const std::vector<Caption>& captions : captionsOfImages) {
        for (const Caption& caption : captions) {
            for (const WordId word : std::set(caption.words.begin(), caption.words.end())) {
                if (columns[word] >= 0) {
                    row[columns[word]] += 1 / static_cast<float>(captions.size());
                }
            }
        }
        row += words;
    }
    return shares;
}

std::vector<float> colourHistogram(const Image& image) {
    constexpr double deviation = 0.2; // of the weights, as a share of each side
    const auto weightAt = [](int place, int size) {
        return std::exp(-0.5 * std::pow(((place + 0.5) / size - 0.5) / deviation, 2));
    };
    std::vector<double> sums(colourBins);
    double total = 0;
    const std::uint8_t* pixel = image.pixels.data();
    const auto channel = [&](int index) { return static_cast<float>(pixel[index]) / 256; };
    for (int row = 0; row < image.height; ++row) {
        const double ofRow = weightAt(row, image.height);
        for (int column = 0; column < image.width; ++column, pixel += 3) {
            const double weight = ofRow * weightAt(column, image.width);
            sums[colourBin(channel(0), channel(1), channel(2))] += weight;
            total += weight;
        }
    }
    std::vector<float> histogram(colourBins);
    std::ranges::transform(sums, histogram.begin(),
                           [&](double sum) { return static_cast<float>(std::sqrt(sum / total)); });
    return histogram;
}

Detections detectWords(const TrainingData& data, const Vocabulary& vocabulary,
                       const PseudoPairOptions& options, const Job& job) {
    Detections detections{sharedVisualWords(data, vocabulary, job)};
    const std::int64_t words = std::ssize(detections.words);
    if (words == 0) {
        return detections;
    }
    std::vector<std::int64_t> columns(vocabulary.size(), -1);
    for (std::int64_t column = 0; column < words; ++column) {
        columns[detections.words[column]] = column;
    }
    const ImageSet& target = data.unpairedTarget->images;
    const std::int64_t encoderWidth = std::ssize(target.pooled(0));
    const std::int64_t width = encoderWidth + static_cast<std::int64_t>(colourBins);

    FeatureReader reader(options.colourWeight > 0, job);
    Tensor gram = torch::zeros({width, width}, torch::kFloat64);
    Tensor withWords = torch::zeros({width, words}, torch::kFloat64);
    Tensor featureSum = torch::zeros({width}, torch::kFloat64);
    Tensor wordSum = torch::zeros({words}, torch::kFloat64);
    double count = 0;
    for (const PairedSet& set : data.sources) {
        reader.read(set.images, [&](const Tensor& features, std::size_t first) {
            const Tensor shares =
                wordShares(std::span(set.captions).subspan(first, features.size(0)), columns, words);
            gram += features.t().mm(features);
            withWords += features.t().mm(shares);
            featureSum += features.sum(0);
            wordSum += shares.sum(0);
            count += static_cast<double>(features.size(0));
        });
    }
    gram -= featureSum.outer(featureSum) / count;
    withWords -= featureSum.outer(wordSum) / count;

    // Each kind of feature is scaled to a total variance of its weight squared, whatever its number of
    // values.
    const Tensor scale = torch::empty_like(featureSum);
    const auto weigh = [&](std::int64_t first, std::int64_t last, double weight) {
        const double variance = gram.diagonal().slice(0, first, last).sum().item<double>() / count;
        scale.slice(0, first, last).fill_(variance > 1e-9 ? weight / std::sqrt(variance) : 0);
    };
    weigh(0, encoderWidth, options.encoderWeight);
    weigh(encoderWidth, width, options.colourWeight);
    gram *= scale.outer(scale);
    gram.diagonal() += options.ridge;
    const Tensor weights =
        (at::linalg_solve(gram, withWords * scale.unsqueeze(1)) * scale.unsqueeze(1)).to(torch::kFloat32);

    std::vector<Tensor> parts;
    reader.read(target, [&](const Tensor& features, std::size_t /*first*/) {
        parts.push_back(features.mm(weights));
    });
    Tensor scores = torch::cat(parts);
    scores -= scores.mean(0);
    // Halfway to equal variances: raw, the commonest words would decide alone, and equal, the noisiest would.
    detections.scores = scores / scores.square().mean(0).pow(0.25).clamp_min(1e-6);
    detections.withoutColours = reader.withoutColours();
    return detections;
}

} // namespace crosscap
