#include "splits/report_text.h"

#include "common/text/text.h"

#include <QCoreApplication>

#include <ranges>

namespace crosscap {
namespace {

constexpr std::size_t mostNames = 1000;

struct ReportText {
    Q_DECLARE_TR_FUNCTIONS(ReportText)
};

} // namespace

QString countsText(const ImportReport& report) {
    const QString images = report.images == 1 ? ReportText::tr("1 image")
                                              : ReportText::tr("%1 images").arg(countText(report.images));
    const QString count = countText(report.captions);
    const QString sentences =
        report.captions == 1 ? ReportText::tr("1 sentence") : ReportText::tr("%1 sentences").arg(count);
    const QString captions =
        report.captions == 1 ? ReportText::tr("1 caption") : ReportText::tr("%1 captions").arg(count);
    return images + QStringLiteral(" · ") + (report.unpairedSentences > 0 ? sentences : captions);
}

QString splitText(std::size_t train, std::size_t val, std::size_t test) {
    return ReportText::tr("%1 train · %2 validation · %3 test")
        .arg(countText(train), countText(val), countText(test));
}

QString summaryText(const ImportReport& report) {
    QStringList lines{ReportText::tr("Format: %1").arg(toQt(report.format)), countsText(report)};
    if (report.imageFiles < report.images) {
        lines
            << ReportText::tr("Images without a file: %1").arg(countText(report.images - report.imageFiles));
    }
    if (!report.imageColumn.empty()) {
        lines << ReportText::tr("Columns: images in “%1”, captions in “%2”")
                     .arg(toQt(report.imageColumn), toQt(report.captionColumn));
    }
    if (!report.regions.empty()) {
        lines << ReportText::tr("Precomputed features: %1").arg(toQt(report.regions));
    }
    lines << (report.train + report.val + report.test == 0
                  ? ReportText::tr("Split: drawn from a seed, by image")
                  : ReportText::tr("Split (%1): %2")
                        .arg(toQt(report.split), splitText(report.train, report.val, report.test)));
    return lines.join('\n');
}

QString detailsText(const ImportReport& report) {
    QStringList lines;
    for (const std::string& warning : report.warnings) {
        lines << QStringLiteral("⚠ ") + toQt(warning);
    }
    if (report.warnings.empty()) {
        lines << ReportText::tr("Nothing was skipped or assumed.");
    }
    lines << QString();
    for (const fs::path& file : report.annotationFiles | std::views::take(mostNames)) {
        lines << ReportText::tr("Read: %1").arg(toQt(file));
    }
    if (!report.imageFolder.empty()) {
        lines << ReportText::tr("Images in: %1").arg(toQt(report.imageFolder));
    }
    for (const Skipped& skipped : report.skipped) {
        lines
            << QString()
            << ReportText::tr("Skipped %1 (%2):").arg(toQt(skipped.reason), countText(skipped.names.size()));
        for (const std::string& name : skipped.names | std::views::take(mostNames)) {
            lines << QStringLiteral("    ") + toQt(name);
        }
        if (skipped.names.size() > mostNames) {
            lines << ReportText::tr("    and %1 more").arg(countText(skipped.names.size() - mostNames));
        }
    }
    return lines.join('\n');
}

} // namespace crosscap
