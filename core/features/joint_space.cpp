#include "features/joint_space.h"

#include "features/centring.h"
#include "features/encoders.h"
#include "pretrained/families.h"
#include "support/strings.h"
#include "text/sentences.h"

namespace crosscap {

bool knowsText(const EncoderOptions& options, const fs::path& workspaceFolder, const Job& job) {
    return pretrained::hasBothTowers(options.image, workspaceFolder, job);
}

std::string jointEncoderOf(const EncoderOptions& options, const fs::path& workspaceFolder, const Job& job) {
    return knowsText(options, workspaceFolder, job) ? options.image : usualImageEncoder;
}

std::string checkedJointEncoder(const std::string& name, const fs::path& workspaceFolder, const Job& job) {
    if (!pretrained::hasBothTowers(name, workspaceFolder, job)) {
        throw InputError(name + " does not put pictures and text into one space; name a SigLIP or a CLIP");
    }
    return name;
}

struct JointSpace::State {
    EncoderOptions options;
    fs::path cacheFolder;
    cache::ImageEncoder images;
    std::optional<cache::SentenceEncoder> texts;

    cache::SentenceEncoder& textTower(const Job& job) {
        if (!texts) {
            cache::SentenceEncoder tower(options, cacheFolder, job);
            if (std::cmp_not_equal(tower.model().width, images.jointWidth())) {
                throw InputError("the two towers of " + options.image + " give vectors of different widths");
            }
            texts.emplace(std::move(tower));
        }
        return *texts;
    }
};

JointSpace::JointSpace(EncoderOptions options, const fs::path& cacheFolder, const Job& job) {
    options.image = options.sentence = jointEncoderOf(options, cacheFolder.parent_path(), job);
    state_ = std::make_unique<State>(State{options, cacheFolder, {options, cacheFolder, job}});
}

JointSpace::~JointSpace() = default;

const std::string& JointSpace::encoder() const {
    return state_->options.image;
}

const std::string& JointSpace::identity() const {
    return state_->images.space();
}

std::size_t JointSpace::width() const {
    return state_->images.jointWidth();
}

CosineScale JointSpace::cosineScale() {
    return state_->textTower({}).model().cosineScale;
}

std::shared_ptr<const UnitVectors> JointSpace::pictures(const Domain& domain, const ItemChoice& wanted,
                                                        const Job& job) {
    return state_->images.jointVectors(domain, wanted, job);
}

std::shared_ptr<const UnitVectors> JointSpace::sentences(const std::vector<std::string>& texts,
                                                         const Job& job) {
    return state_->textTower(job).vectors(texts, job);
}

Matrix JointSpace::wholeTexts(const std::vector<std::string>& texts, const Job& job) {
    const auto fits = state_->textTower(job).model().loadLengthTest();
    std::vector<std::string> passages;
    std::vector<std::size_t> textOfPassage;
    for (std::size_t text = 0; text < texts.size(); ++text) {
        job.throwIfStopped();
        append(passages, passagesOf(texts[text], fits));
        textOfPassage.resize(passages.size(), text);
    }
    const std::shared_ptr<const UnitVectors> vectors = sentences(passages, job);
    Matrix means(texts.size(), width());
    for (std::size_t passage = 0; passage < passages.size(); ++passage) {
        const std::span<float> sum = means.row(textOfPassage[passage]);
        std::ranges::transform(sum, vectors->vector(passage), sum.begin(), std::plus());
    }
    for (std::size_t text = 0; text < texts.size(); ++text) {
        setLength(means.row(text), 1);
    }
    return means;
}

std::vector<float> JointSpace::query(const std::string& text, const Job& job) {
    const std::string record = state_->textTower(job).encode({text}, job).front();
    const std::span<const float> values = cache::valuesOf<float>(record);
    return {values.begin(), values.end()};
}

std::string asPhotoText(std::string_view caption) {
    return "A photo depicts " + std::string(trimmed(caption));
}

float cosine(std::span<const float> one, std::span<const float> other) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = 0; index < one.size(); ++index) {
        sum += one[index] * other[index];
    }
    return sum;
}

} // namespace crosscap
