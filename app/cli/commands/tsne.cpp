#include "arrays/npy.h"
#include "cli/command.h"
#include "cli/gap_arguments.h"
#include "gap/projection.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class Tsne : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"X", &input_, "A .npy file with one point in each row", true},
                {"-o,--output", &output_, "The .npy file to write, with two columns", true},
                {"--seed", &seed_, "Seed (default 0)"},
                {"--perplexity", &perplexity_, "About how many neighbours a point has (default 30)"},
                {"--iterations", &options_.iterations, "Steps of gradient descent (default 750)"},
                {"--pca", &pca_, "Write the first two principal components instead"}};
    }

    Output run(const Context& context) override {
        options_.method = pca_ ? ProjectionMethod::Pca : ProjectionMethod::Tsne;
        options_.perplexity = perplexity_.value_or(options_.perplexity);
        options_.seed = static_cast<std::uint64_t>(seed_);
        options_.check();
        std::error_code missing;
        if (fs::equivalent(input_, output_, missing)) {
            throw InputError(output_, "is the input; write the map to another file");
        }
        if (fs::is_directory(output_, missing)) {
            throw InputError(output_, "is a folder; name a .npy file");
        }
        const Projection result = mapOf(readPoints(input_, 1), context.job);
        writeNpy(savingPlace(output_), result.map);

        Output output{{{"points", result.map.rows},
                       {"neighbours", result.neighbourCount},
                       {"neighbours_kept", result.neighboursKept}}};
        if (pca_) {
            output.json["explained_variance"] = *result.explainedVariance;
            output.text = fmt::format("PCA of {} points: {:.1f}% of the variance\n", result.map.rows,
                                      100 * *result.explainedVariance);
        } else {
            output.json.update({{"kl", *result.divergence}, {"perplexity", *result.perplexity}});
            output.text = fmt::format("t-SNE of {} points: KL {:.4f} at perplexity {:.3g}\n", result.map.rows,
                                      *result.divergence, *result.perplexity);
        }
        output.text += fmt::format("{:.1f}% of each point's {} nearest neighbours are kept\n",
                                   100 * result.neighboursKept, result.neighbourCount);
        addNotes(output, result.notes);
        return output;
    }

private:
    Projection mapOf(Matrix points, const Job& job) const {
        try {
            return project(std::move(points), options_, job);
        } catch (const InputError& error) {
            throw InputError(input_, error.what());
        }
    }

    fs::path input_;
    fs::path output_;
    ProjectionOptions options_;
    std::optional<double> perplexity_;
    std::int64_t seed_ = 0;
    bool pca_ = false;
};

const bool tsneRegistered = registerCommand<Tsne>("tsne", "Map the rows of an array to two dimensions");

} // namespace
} // namespace crosscap::cli
