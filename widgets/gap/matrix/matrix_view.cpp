#include "gap/matrix/matrix_view.h"

#include "gap/gap_controls.h"
#include "gap/work_bar.h"

namespace crosscap {
namespace {

/// Encoding thousands of pictures takes minutes. These few are the first of the same draw, so none is encoded
/// in vain.
GapOptions withFewPoints(const Workspace& workspace, GapOptions options, const Job& job) {
    constexpr std::int64_t few = 100;
    const auto isLarge = [&](const std::string& name) {
        return std::ssize(workspace.domain(name, job)->items) >= 4 * few;
    };
    if (options.samples > 4 * few && std::ranges::all_of(options.domains, isLarge)) {
        options.samples = few;
    }
    return options;
}

} // namespace

QString GapMatrixView::methodText(const QString& title, const GapMatrix& matrix) {
    const MmdOptions& options = matrix.options.mmd;
    if (matrix.sampleSize == 0) {
        return tr("%1: fewer than two domains have points.").arg(title);
    }
    const bool learned = matrix.sample.space.kind == GapSpace::Kind::Learned;
    const QString vectors = learned ? tr("embeddings") : toQt(matrix.sample.encoder);
    QStringList parts{tr("%1 (%2-D)").arg(vectors).arg(matrix.sample.width),
                      tr("%1 kernel").arg(GapControls::kernelTitle(options.kernel))};
    if (matrix.mmd.sigma) {
        parts << (options.sigma ? tr("σ = %L1") : tr("σ = %L1 (median)")).arg(*matrix.mmd.sigma, 0, 'g', 4);
    }
    parts << (options.biased ? tr("biased") : tr("unbiased"))
          << tr("n = %1").arg(countText(static_cast<std::int64_t>(matrix.sampleSize)))
          << tr("%1 permutations").arg(countText(options.permutations));
    return tr("%1: %2.").arg(title, parts.join(", "));
}

GapMatrixView::GapMatrixView(Session& session, const QString& name, bool sharedScale)
    : session_(session), heatMap_(new HeatMap(session, name, sharedScale)),
      method_(paragraphLabel({}, TextStyle::Muted)), notes_(new Banner) {
    auto* heading = new QHBoxLayout;
    heading->addWidget(new ElidedLabel(tr("Gap between domains, as MMD²"), TextStyle::Heading), 1);
    heading->addWidget(heatMap_->exportButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(heading);
    for (const HeatMap::Triangle triangle : {HeatMap::Upper, HeatMap::Lower}) {
        layout->addWidget(new WorkBar(tasks_[triangle], restart_[triangle]));
    }
    layout->addWidget(heatMap_, 1);
    layout->addWidget(method_);
    layout->addWidget(notes_);
}

void GapMatrixView::measure(HeatMap::Triangle triangle, const QString& title, const GapSpace& space,
                            const GapOptions& options) {
    showTriangle(triangle, title, nullptr);
    restart_[triangle] = [=, this] { measure(triangle, title, space, options); };
    start(triangle, title, space, options, space.kind == GapSpace::Kind::Visual);
}

void GapMatrixView::start(HeatMap::Triangle triangle, const QString& title, const GapSpace& space,
                          const GapOptions& options, bool fewFirst) {
    tasks_[triangle].start(
        tr("Measuring the gap: %1").arg(title),
        [workspace = session_.workspace(), space, options, fewFirst](const Job& job) {
            return std::make_shared<const GapMatrix>(measureGap(
                workspace, space, fewFirst ? withFewPoints(workspace, options, job) : options, job));
        },
        [=, this](const std::shared_ptr<const GapMatrix>& matrix) {
            showTriangle(triangle, title, matrix);
            if (matrix->options.samples < options.samples) {
                start(triangle, title, space, options, false);
            }
        });
}

void GapMatrixView::clear() {
    for (const HeatMap::Triangle triangle : {HeatMap::Upper, HeatMap::Lower}) {
        restart_[triangle] = nullptr;
        tasks_[triangle].cancel();
        showTriangle(triangle, {}, nullptr);
    }
}

void GapMatrixView::showTriangle(HeatMap::Triangle triangle, const QString& title,
                                 std::shared_ptr<const GapMatrix> matrix) {
    heatMap_->setTriangle(triangle, title, std::move(matrix));
    QStringList methods;
    QStringList notes;
    for (const HeatMap::Triangle each : {HeatMap::Upper, HeatMap::Lower}) {
        if (const auto& shown = heatMap_->matrix(each)) {
            methods << methodText(heatMap_->title(each), *shown);
            for (const std::string& note : shown->notes()) {
                notes << toQt(note);
            }
        }
    }
    notes.removeDuplicates();
    if (!methods.isEmpty() && session_.isSynthetic()) {
        methods << tr("Synthetic data.");
    }
    method_->setText(methods.join('\n'));
    notes_->showMessage(Tone::Info, notes.join('\n'));
    heatMap_->setFootnote(methods.join(' '));
    Q_EMIT changed();
}

} // namespace crosscap
