#include "gap/maps/map_view.h"

#include "gap/work_bar.h"
#include "training/experiment.h"

#include <mutex>

namespace crosscap {

/// Where the worker leaves its newest map. Those that the screen has no time for are dropped.
struct MapView::LatestFrame {
    std::mutex mutex;
    std::shared_ptr<const GapSample> sample;
    std::optional<Matrix> map;
};

MapView::MapView(Session& session, const QString& name)
    : session_(session), title_(new ElidedLabel(name, TextStyle::Heading)), plot_(new MapPlot(session, name)),
      quality_(paragraphLabel({}, TextStyle::Muted)), notes_(new Banner) {
    // Two lines from the start, so that the map does not jump when it is done.
    quality_->setMinimumHeight(2 * fontMetrics().lineSpacing());
    quality_->setAlignment(Qt::AlignTop);
    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 1);
    heading->addWidget(plot_->exportButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(heading);
    layout->addWidget(plot_, 1);
    layout->addWidget(new WorkBar(mapTask_, restartMap_));
    layout->addWidget(new WorkBar(colorTask_, restartColors_));
    layout->addWidget(quality_);
    layout->addWidget(notes_);

    frameTimer_.setInterval(80);
    connect(&frameTimer_, &QTimer::timeout, this, [this] {
        std::unique_lock lock(latest_->mutex);
        std::optional<Matrix> map = std::exchange(latest_->map, std::nullopt);
        const std::shared_ptr<const GapSample> sample = latest_->sample;
        lock.unlock();
        if (map) {
            showMap(sample, std::move(*map));
        }
    });
    connect(&mapTask_, &Task::finished, &frameTimer_, &QTimer::stop);
    connect(&mapTask_, &Task::cancelled, this,
            [this] { quality_->setText(tr("Stopped before it converged.")); });
    connect(&mapTask_, &Task::failed, this, [this] { showMap(nullptr, {}); });
    connect(&session, &Session::currentRunChanged, this, [this] {
        if (coloring_ == Coloring::Score) {
            recolor();
        }
    });
    connect(&session, &Session::draftChanged, this, [this] {
        if (coloring_ == Coloring::Split) {
            recolor();
        }
    });
}

void MapView::compute(const QString& title, const GapSpace& space, const GapOptions& options,
                      const ProjectionOptions& projection) {
    restartMap_ = [=, this] { compute(title, space, options, projection); };
    options_ = options;
    projection_ = projection;
    finished_ = false;
    title_->setText(title);
    quality_->clear();
    notes_->clear();
    plot_->setFootnote(tr("Not converged."));
    latest_ = std::make_shared<LatestFrame>();
    mapTask_.start(
        tr("Making the map"),
        [workspace = session_.workspace(), space, options, projection, latest = latest_](const Job& job) {
            return mapDomains(workspace, space, options, projection, job,
                              [&](const std::shared_ptr<const GapSample>& sample, const Matrix& map) {
                                  const std::scoped_lock lock(latest->mutex);
                                  latest->sample = sample;
                                  latest->map = map;
                              });
        },
        [this](GapMap result) {
            showQuality(result);
            showMap(result.sample, std::move(result.projection.map));
            finished_ = true;
            if (coloring_ == Coloring::Score) {
                recolor(); // its clusters are those of the final map
            }
            Q_EMIT finished();
        });
    frameTimer_.start();
}

void MapView::clear() {
    restartMap_ = nullptr;
    mapTask_.cancel();
    finished_ = false;
    quality_->clear();
    notes_->clear();
    showMap(nullptr, {});
}

void MapView::setColoring(Coloring coloring) {
    coloring_ = coloring;
    recolor();
}

void MapView::showMap(std::shared_ptr<const GapSample> sample, Matrix map) {
    const bool isNew = sample != plot_->sample();
    plot_->setMap(std::move(sample), std::move(map));
    if (isNew) {
        recolor();
        Q_EMIT sampleChanged();
    }
}

void MapView::showQuality(const GapMap& result) {
    const Projection& projection = result.projection;
    const QString count = countText(static_cast<std::int64_t>(projection.map.rows));
    const QString method = projection.divergence ? tr("t-SNE of %1 points, perplexity %L2, KL %L3.")
                                                       .arg(count)
                                                       .arg(*projection.perplexity, 0, 'g', 3)
                                                       .arg(*projection.divergence, 0, 'f', 3)
                                                 : tr("PCA of %1 points, %L2% of the variance.")
                                                       .arg(count)
                                                       .arg(100 * *projection.explainedVariance, 0, 'f', 1);
    const QString text = method + ' ' +
                         tr("%L1% of the %2 nearest neighbours are kept.")
                             .arg(100 * projection.neighboursKept, 0, 'f', 0)
                             .arg(projection.neighbourCount);
    const QString encoder = tr("%1 (%2-D).").arg(toQt(result.sample->encoder)).arg(result.sample->width);
    quality_->setText(text);
    title_->setToolTip(plainToolTip(encoder));
    plot_->setFootnote(encoder + ' ' + text +
                       (session_.isSynthetic() ? ' ' + tr("Synthetic data.") : QString()));
    QStringList notes;
    for (const std::vector<std::string>* list : {&result.sample->notes, &projection.notes}) {
        std::ranges::transform(*list, std::back_inserter(notes), toQt);
    }
    notes_->showMessage(Tone::Info, notes.join('\n'));
}

void MapView::recolor() {
    restartColors_ = nullptr;
    colorTask_.cancel();
    const std::shared_ptr<const GapSample> sample = plot_->sample();
    if (!sample) {
        return;
    }
    const auto start = [this](auto work) {
        restartColors_ = [this] { recolor(); };
        colorTask_.start(tr("Colouring the map"), std::move(work),
                         [this](MapColoring coloring) { plot_->setColoring(std::move(coloring)); });
    };
    const RunInfo* run = sample->space.kind == GapSpace::Kind::Learned ? session_.findRun(sample->space.run)
                                                                       : session_.currentRun();
    if (coloring_ == Coloring::Split) {
        start([sample, workspace = session_.workspace(), draft = session_.draft()](const Job&) mutable {
            draft.merge(workspace.defaults(allSettings()));
            return MapColoring::bySplit(*sample, readOptions<SplitOptions>(draft));
        });
    } else if (coloring_ == Coloring::Class) {
        start([sample](const Job&) { return MapColoring::byClass(*sample); });
    } else if (coloring_ == Coloring::Score && run != nullptr) {
        colorByScore(run->run);
    } else {
        plot_->setColoring(MapColoring::byDomain(*sample, session_));
    }
}

void MapView::colorByScore(const Run& run) {
    struct Colored {
        MapColoring coloring;
        decltype(GapOptions::wanted) scored;
        bool lacksSome = false;
    };
    const auto color = [sample = plot_->sample(), map = finished_ ? plot_->map() : Matrix(),
                        workspace = session_.workspace(), run](const Job& job) {
        const ImageScores scores = imageScores(workspace, run, job);
        Colored colored{MapColoring::byScore(*sample, scores, toQt(run.name()))};
        for (std::size_t domain = 0; domain < sample->domains.size(); ++domain) {
            const Domain& data = *sample->domains[domain];
            if (const auto found = scores.find(data.name); found != scores.end()) {
                const auto& ids = colored.scored[data.name] =
                    mapped(found->second, [](const auto& entry) { return entry.first; });
                colored.lacksSome =
                    colored.lacksSome || std::ranges::any_of(itemsOf(data, ids), [&](std::size_t row) {
                        return !sample->find({domain, row});
                    });
            }
        }
        if (map.rows > 0) {
            ignoreInputError([&] { // names need WordNet
                colored.coloring.addLandmarks(*sample, map,
                                              readOptions<ExperimentOptions>(run.settings()).target, job);
            });
        }
        return colored;
    };
    restartColors_ = [this] { recolor(); };
    colorTask_.start(tr("Colouring the map"), color, [this](Colored colored) {
        plot_->setColoring(std::move(colored.coloring));
        const GapSpace space = plot_->sample()->space;
        if (colored.lacksSome && finished_ && options_.wanted != colored.scored &&
            space.kind != GapSpace::Kind::Joint) {
            GapOptions options = options_;
            options.wanted = std::move(colored.scored);
            compute(title_->text(), space, options, projection_);
        }
    });
}

} // namespace crosscap
