#pragma once

#include "features/features.h"

namespace crosscap {

/// Whether `options.image` has a text tower.
bool knowsText(const EncoderOptions& options, const fs::path& workspaceFolder, const Job& job);

/// `options.image` if it has a text tower, and else the usual encoder.
std::string jointEncoderOf(const EncoderOptions& options, const fs::path& workspaceFolder, const Job& job);

/// `name`, for `encoder.image`. Throws InputError unless it has both towers.
std::string checkedJointEncoder(const std::string& name, const fs::path& workspaceFolder, const Job& job);

/// The space in which one model puts both pictures and text. All its vectors have length 1. It reads a
/// tower's weights when the cache first lacks a vector, and keeps them. For one thread at a time.
class JointSpace {
public:
    /// Of jointEncoderOf(options).
    JointSpace(EncoderOptions options, const fs::path& cacheFolder, const Job& job);
    ~JointSpace();

    /// As `encoder.image` names it.
    const std::string& encoder() const;
    /// Equal only for spaces whose vectors compare.
    const std::string& identity() const;
    std::size_t width() const;
    CosineScale cosineScale();

    /// By the index of the item.
    std::shared_ptr<const UnitVectors> pictures(const Domain& domain, const ItemChoice& wanted,
                                                const Job& job);
    /// The tower reads only the beginning of a long text, which is what the published scores take.
    std::shared_ptr<const UnitVectors> sentences(const std::vector<std::string>& texts, const Job& job);
    /// A long text is the mean of its passages instead: [texts, width].
    Matrix wholeTexts(const std::vector<std::string>& texts, const Job& job);
    /// Of one text, which is not cached.
    std::vector<float> query(const std::string& text, const Job& job);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What ImageText embeds for a caption.
std::string asPhotoText(std::string_view caption);

/// Of two vectors of length 1.
float cosine(std::span<const float> one, std::span<const float> other);

} // namespace crosscap
