#include "features/seen_area.h"

#include "features/features.h"
#include "pretrained/vision/image_model.h"

namespace crosscap {

std::optional<double> centralShareSeen(const Settings& settings, const fs::path& workspaceFolder,
                                       const Job& job) {
    const EncoderOptions options = encoderOptions(settings);
    if (options.view == ImageView::Whole) {
        return {};
    }
    const pretrained::Preprocessing how =
        pretrained::openImageModel(options.image, workspaceFolder, job).preprocessing;
    if (!how.keepAspect) {
        return {};
    }
    return static_cast<double>(how.side) / static_cast<double>(how.resizeTo);
}

} // namespace crosscap
