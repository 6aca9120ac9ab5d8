#pragma once

#include "common/text/text.h"
#include "training/pretrained_models.h"

#include <QLocale>

namespace crosscap {

/// The models with their sizes, as a list within a sentence.
inline QString downloadsText(const std::vector<Download>& downloads) {
    QStringList sizes;
    for (const auto& [model, bytes] : downloads) {
        sizes << QStringLiteral("%1 (%2)").arg(
            toQt(model), QLocale().formattedDataSize(bytes, 0, QLocale::DataSizeSIFormat));
    }
    return QLocale().createSeparatedList(sizes);
}

} // namespace crosscap
