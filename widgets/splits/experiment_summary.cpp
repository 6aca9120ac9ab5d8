#include "splits/experiment_summary.h"

#include "training/time_estimate.h"

#include <QBoxLayout>

namespace crosscap {
namespace {

std::size_t captionCount(const Domain& domain, const std::vector<std::size_t>& images) {
    std::size_t count = 0;
    for (const std::size_t image : images) {
        count += domain.items[image].captions.size();
    }
    return count;
}

} // namespace

/// Of the training splits, unless it says otherwise.
struct ExperimentSummary::Tally {
    std::size_t sourceImages = 0;
    std::size_t sourceCaptions = 0;
    std::size_t targetImages = 0;
    std::size_t targetCaptions = 0;
    std::size_t targetSentences = 0; ///< those without an image
    std::size_t targetTestImages = 0;
    TimeEstimate time;

    static Tally of(const DataChoice& data) {
        Tally tally;
        for (const auto& source : data.sources) {
            const DomainSplit split = splitDomain(*source, data.split);
            tally.sourceImages += split.train.size();
            tally.sourceCaptions += captionCount(*source, split.train);
        }
        if (data.target) {
            const DomainSplit split = splitDomain(*data.target, data.split);
            tally.targetImages = split.train.size();
            tally.targetCaptions = captionCount(*data.target, split.train);
            tally.targetSentences = data.target->sentences.size();
            tally.targetTestImages = split.test.size();
        }
        return tally;
    }
};

ExperimentSummary::ExperimentSummary(Session& session, Design& design) : session_(session), design_(design) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    for (const auto& [title, text] : {std::pair{tr("The sources give"), sources_},
                                      {tr("The target gives"), target_},
                                      {tr("It takes"), time_}}) {
        column->addSpacing(9);
        column->addWidget(plainLabel(title, TextStyle::Heading));
        column->addWidget(text);
    }
    connect(&design, &Design::changed, this, &ExperimentSummary::count);
    connect(&session, &Session::runsChanged, this, &ExperimentSummary::count);
    count();
}

void ExperimentSummary::count() {
    const std::optional<Workspace> workspace =
        session_.hasWorkspace() ? std::optional(session_.workspace()) : std::nullopt;
    task_.start(
        tr("Counting"),
        [data = design_.data(), workspace, values = design_.values(),
         usesSources = design_.usesSources()](const Job& /*job*/) {
            Tally tally = Tally::of(data);
            if (workspace) {
                tally.time = estimateTraining(*workspace, values,
                                              usesSources ? tally.sourceCaptions
                                                          : tally.targetCaptions + tally.targetSentences);
            }
            return tally;
        },
        [this](const Tally& tally) {
            showTally(tally);
            showTime(tally.time);
        });
}

void ExperimentSummary::showTime(const TimeEstimate& time) {
    if (time.steps == 0) {
        time_->setText(tr("No training step."));
        return;
    }
    const QString steps =
        tr("%1 steps on %2").arg(countText(time.steps), toQt(settingText(design_.values().at("device"))));
    // To the minute, since it is no better than that.
    const QString duration = durationText(std::max(1.0, std::round(time.seconds.value_or(0) / 60)) * 60);
    time_->setText(!time.seconds ? tr("%1. The first run there shows how long that is.").arg(steps)
                   : time.basis.empty()
                       ? tr("%1: roughly %2, by our benchmark. New features take extra.").arg(steps, duration)
                       : tr("%1: about %2, at the pace of %3. New features take extra.")
                             .arg(steps, duration, toQt(time.basis)));
}

void ExperimentSummary::showTally(const Tally& tally) {
    const DataChoice& data = design_.data();
    QStringList names;
    for (const auto& source : data.sources) {
        names << toQt(source->name);
    }
    sources_->setText(names.isEmpty()
                          ? tr("None is marked.")
                          : tr("%1 training images with %2 captions, from %3.")
                                .arg(countText(tally.sourceImages), countText(tally.sourceCaptions),
                                     QLocale().createSeparatedList(names)));
    if (!design_.usesSources()) {
        sources_->setText(tr("Nothing: this run uses no source."));
    }
    if (!data.target) {
        target_->setText(tr("None is marked."));
        return;
    }
    const QString name = toQt(data.target->name);
    QString text;
    switch (design_.plan().protocol) {
    case Protocol::Generalization:
        text = tr("Nothing: no image or word of %1 is used to train or to choose a checkpoint.").arg(name);
        break;
    case Protocol::Adaptation:
        text = !design_.plan().targetPictures
                   ? tr("%1 sentences of %2, and no picture.")
                         .arg(countText(tally.targetCaptions + tally.targetSentences), name)
                   : tr("%1 training images and %2 sentences of %3, shuffled, with no pairing between them.")
                         .arg(countText(tally.targetImages),
                              countText(tally.targetCaptions + tally.targetSentences), name);
        break;
    case Protocol::UpperBound:
        if (const std::int64_t pairs = design_.plan().targetPairs; pairs > 0) {
            text = tr("%1 training images of %2, with one caption each.").arg(countText(pairs), name);
            break;
        }
        text = tr("%1 training images of %3 with their %2 captions. The result is an upper bound.")
                   .arg(countText(tally.targetImages), countText(tally.targetCaptions), name);
        break;
    }
    target_->setText(text + ' ' +
                     tr("Its %1 test images are kept for scoring.").arg(countText(tally.targetTestImages)));
}

} // namespace crosscap
