#include "methods/baselines/losses.h"

namespace crosscap {
namespace {

/// [left rows, right rows]
Tensor squaredDistances(const Tensor& left, const Tensor& right) {
    return (left.square().sum(1, true) + right.square().sum(1) - 2 * left.mm(right.t())).clamp_min(0);
}

/// With a finite gradient at 0.
Tensor safeRoot(const Tensor& values) {
    return values.clamp_min(1e-12).sqrt();
}

Tensor meanWhere(const Tensor& values, const Tensor& mask) {
    return (values * mask).sum() / mask.sum().clamp_min(1);
}

Tensor kernel(const Tensor& left, const Tensor& right) {
    const Tensor exponent = squaredDistances(left, right) / (-2 * left.size(1));
    return (exponent.exp() + (exponent / 5).exp() + (exponent / 10).exp()) / 3;
}

/// Over the pairs of two different rows.
Tensor meanKernelWithin(const Tensor& rows) {
    const Tensor all = kernel(rows, rows);
    return (all.sum() - all.trace()) / (rows.size(0) * (rows.size(0) - 1));
}

/// A sample's mean and covariance, with how far each is expected to be from the true one, squared.
struct Moments {
    Tensor mean;
    Tensor covariance;
    Tensor meanError;
    Tensor covarianceError;
};

Moments momentsOf(const Tensor& rows) {
    const auto n = static_cast<double>(rows.size(0));
    const Tensor mean = rows.mean(0);
    const Tensor centred = rows - mean;
    const Tensor covariance = centred.t().mm(centred) / (n - 1);
    const Tensor squaredNorm = covariance.square().sum();
    // Himeno and Yamada 2014: the true covariance's squared norm, unbiased for any distribution.
    const Tensor fourthPowers = centred.square().sum(1).square().sum() / (n - 1);
    const Tensor trueSquaredNorm =
        ((n - 1) * (n - 2) * squaredNorm + covariance.trace().square() - n * fourthPowers) * (n - 1) /
        (n * (n - 2) * (n - 3));
    return {mean, covariance, covariance.trace() / n, squaredNorm - trueSquaredNorm};
}

} // namespace

Tensor coralPenalty(const std::vector<Tensor>& domains) {
    std::vector<Moments> earlier;
    std::vector<Tensor> pairs;
    for (const Tensor& features : domains) {
        const Moments own = momentsOf(features);
        for (const Moments& other : earlier) {
            const Tensor ofMeans = (own.mean - other.mean).square().sum() - own.meanError - other.meanError;
            const Tensor ofCovariances = (own.covariance - other.covariance).square().sum() -
                                         own.covarianceError - other.covarianceError;
            pairs.push_back(ofMeans / own.mean.numel() + ofCovariances / own.covariance.numel());
        }
        earlier.push_back(own);
    }
    return torch::stack(pairs).mean();
}

Tensor groupDroLoss(const Tensor& losses, const Tensor& logWeights, double eta) {
    logWeights.copy_((logWeights + eta * losses.detach()).log_softmax(0));
    return losses.dot(logWeights.exp());
}

ContrastiveLosses ccsaLosses(const Tensor& embeddings, const Tensor& classes, const Tensor& domains,
                             double margin) {
    const Tensor squares = squaredDistances(embeddings, embeddings);
    const Tensor across = domains.unsqueeze(1) != domains;
    const Tensor alike = classes.unsqueeze(1) == classes;
    return {meanWhere(squares / 2, across & alike),
            meanWhere((margin - safeRoot(squares)).relu().square() / 2, across & ~alike),
            meanWhere(alike.to(torch::kFloat32), across)};
}

Tensor multiDomainMmd(const std::vector<Tensor>& domains) {
    std::vector<Tensor> within;
    std::vector<Tensor> squares;
    for (std::size_t first = 0; first < domains.size(); ++first) {
        within.push_back(meanKernelWithin(domains[first]));
        for (std::size_t second = 0; second < first; ++second) {
            squares.push_back(within[first] + within[second] -
                              2 * kernel(domains[first], domains[second]).mean());
        }
    }
    return 2 * torch::stack(squares).sum() / (std::ssize(domains) * std::ssize(domains));
}

Tensor leastSquares(const Tensor& verdicts, double wanted) {
    return (verdicts - wanted).square().mean();
}

KHardTriplets kHardTriplets(const Tensor& anchors, const Tensor& keys, const Tensor& positive,
                            const Tensor& negative, const Tensor& priority, std::int64_t k, double margin) {
    const Tensor squares = squaredDistances(anchors, keys);
    const Tensor hinges = squares.gather(1, (priority * positive).argmax(1, true)) - squares + margin;
    const Tensor eligible = negative & positive.any(1, true) & (hinges > 0) & (hinges < margin);
    const auto [priorities, chosen] = (priority * eligible).topk(std::min(k, keys.size(0)), 1);
    const Tensor used = priorities > 0;
    return {meanWhere(hinges.gather(1, chosen), used), used.sum(1)};
}

Tensor selfCriticalLoss(const Tensor& logProbabilities, const Tensor& mask, const Tensor& rewards,
                        const Tensor& greedyRewards) {
    const Tensor advantages = (rewards - greedyRewards.unsqueeze(1)).view({-1, 1});
    return -meanWhere(advantages * logProbabilities, mask);
}

Tensor contrastiveLoss(const Tensor& gains, bool matched) {
    return torch::softplus(matched ? -gains : gains).mean();
}

} // namespace crosscap
