#include "gap/maps/linked_maps.h"

#include "common/controls/run_chooser.h"
#include "common/work/task_bar.h"

namespace crosscap {

LinkedMaps::LinkedMaps(Session& session, SelectionView& selectionView, const QString& leftName,
                       const QString& rightName)
    : session_(session), selectionView_(selectionView),
      views_{new MapView(session, leftName), new MapView(session, rightName)}, mode_(new QComboBox),
      phrase_(new QLineEdit), matchCount_(plainLabel({}, TextStyle::Muted)), absent_(new Banner) {
    auto* coloring = new QComboBox;
    coloring->setAccessibleName(tr("Colour by"));
    coloring->addItems({tr("Domain"), tr("Split"), tr("Class"), tr("Score")});
    auto* run = new RunChooser(session);
    mode_->setAccessibleName(tr("Search by"));
    mode_->addItems({tr("By words"), tr("By what they show")});
    phrase_->setAccessibleName(tr("Search the captions"));
    phrase_->setPlaceholderText(tr("Find a word in the captions"));
    phrase_->setClearButtonEnabled(true);
    auto* lasso = new QToolButton;
    lasso->setText(tr("Lasso"));
    lasso->setToolTip(plainToolTip(tr("Dragging selects points, as it does with Shift held.")));
    lasso->setCheckable(true);
    absent_->setDismissable(true);

    auto* tools = new QHBoxLayout;
    tools->addWidget(plainLabel(coloring->accessibleName(), TextStyle::Muted));
    tools->addWidget(coloring);
    tools->addWidget(run);
    tools->addWidget(mode_);
    tools->addWidget(phrase_, 1);
    tools->addWidget(matchCount_);
    tools->addWidget(lasso);
    auto* maps = new QHBoxLayout;
    maps->setSpacing(10);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(tools);
    layout->addLayout(maps, 1);
    layout->addWidget(absent_);
    layout->addWidget(new TaskBar(searchTask_));
    run->hide();

    for (std::size_t side = 0; side < views_.size(); ++side) {
        MapView* view = views_[side];
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        maps->addWidget(view, 1);
        link(side);
        connect(lasso, &QToolButton::toggled, &view->plot(), &MapPlot::setLassoing);
        connect(coloring, &QComboBox::currentIndexChanged, view,
                [view](int index) { view->setColoring(static_cast<MapView::Coloring>(index)); });
    }
    connect(coloring, &QComboBox::currentIndexChanged, run, [run](int index) {
        run->setVisible(static_cast<MapView::Coloring>(index) == MapView::Coloring::Score);
    });
    connect(phrase_, &QLineEdit::textChanged, this, [this] {
        selectMatches_ = false;
        description_.clear();
        search();
    });
    connect(phrase_, &QLineEdit::returnPressed, this, [this] {
        selectMatches_ = true;
        description_ = phrase_->text().trimmed().toStdString();
        search();
    });
    connect(mode_, &QComboBox::currentIndexChanged, this, [this] {
        description_.clear();
        phrase_->setPlaceholderText(searchesPictures() ? tr("Describe a picture, and press Enter")
                                                       : tr("Find a word in the captions"));
        search();
    });
    connect(&session, &Session::imageSelected, this, &LinkedMaps::markSelectedImage);
}

void LinkedMaps::link(std::size_t side) {
    MapPlot* plot = &views_[side]->plot();
    connect(plot, &MapPlot::hovered, &views_[1 - side]->plot(), &MapPlot::setEcho);
    connect(plot, &MapPlot::lassoed, this, &LinkedMaps::select);
    connect(plot, &MapPlot::picked, this, [this, plot](const GapPoint& point) {
        if (const std::optional<ImageRef> image = imageOf(*plot->sample(), point)) {
            session_.selectImage(*image);
        }
    });
    connect(views_[side], &MapView::sampleChanged, this, [this] {
        emphasize();
        search();
        markSelectedImage();
    });
    connect(views_[side], &MapView::finished, this, &LinkedMaps::revealWhenFinished);
}

void LinkedMaps::clear() {
    if (!selection_.empty()) {
        select({});
    }
    matches_.reset();
    pictureSearch_ = {};
    for (MapView* view : views_) {
        view->clear();
    }
}

std::shared_ptr<const GapSample> LinkedMaps::anySample() const {
    return views_[0]->plot().sample() ? views_[0]->plot().sample() : views_[1]->plot().sample();
}

std::optional<GapPoint> LinkedMaps::pointOf(const ImageRef& image) const {
    const std::shared_ptr<const GapSample> sample = anySample();
    for (std::size_t domain = 0; sample && domain < sample->domains.size(); ++domain) {
        if (sample->domains[domain]->name == image.domain) {
            const std::optional<std::size_t> row = indexOfItem(*sample->domains[domain], image.id);
            return row ? std::optional(GapPoint{domain, *row}) : std::nullopt;
        }
    }
    return std::nullopt;
}

void LinkedMaps::markSelectedImage() {
    absent_->clear();
    const std::optional<ImageRef>& image = session_.selectedImage();
    for (const MapView* view : views_) {
        view->plot().setMark(image ? pointOf(*image) : std::nullopt);
    }
}

void LinkedMaps::reveal(const ImageRef& image) {
    toReveal_ = image;
    revealWhenFinished();
}

void LinkedMaps::revealWhenFinished() {
    if (!toReveal_) {
        return;
    }
    const std::optional<GapPoint> point = pointOf(*toReveal_);
    bool found = false;
    for (const MapView* view : views_) {
        found = (point && view->isFinished() && view->plot().zoomTo(*point)) || found;
    }
    if (!views_[0]->isFinished() || !views_[1]->isFinished()) {
        return;
    }
    if (!found) {
        absent_->showMessage(Tone::Info,
                             tr("%1 is not among the points. Tick the domain %2, or raise Samples.")
                                 .arg(toQt(toReveal_->id), toQt(toReveal_->domain)));
    }
    toReveal_.reset();
}

void LinkedMaps::search() {
    const std::string phrase = searchesPictures() ? description_ : phrase_->text().trimmed().toStdString();
    if (phrase.empty() || !anySample()) {
        searchTask_.cancel();
        matches_.reset();
        matchCount_->clear();
        emphasize();
        return;
    }
    if (searchesPictures()) {
        searchPictures(phrase);
        return;
    }
    searchTask_.start(
        tr("Searching the captions"),
        [samples = std::array{views_[0]->plot().sample(), views_[1]->plot().sample()},
         phrase](const Job& job) {
            const PointSet left = samples[0] ? findCaptions(*samples[0], phrase, job) : PointSet();
            const bool differ = samples[1] && (!samples[0] || samples[0]->points != samples[1]->points);
            const PointSet right = differ ? findCaptions(*samples[1], phrase, job) : PointSet();
            PointSet found;
            std::ranges::set_union(left, right, std::back_inserter(found));
            return found;
        },
        [this](PointSet found) { showMatches(std::move(found)); });
}

void LinkedMaps::searchPictures(const std::string& description) {
    searchTask_.start(
        tr("Searching the pictures"),
        [sample = anySample(), shared = pictureSearch_, workspace = session_.workspace(),
         description](const Job& job) {
            std::vector<SearchScope> scopes;
            for (const auto& domain : sample->domains) {
                scopes.push_back({domain, std::vector<std::size_t>()});
            }
            for (const GapPoint& point : sample->points) {
                if (sample->item(point) != nullptr) {
                    scopes[point.domain].items->push_back(point.row);
                }
            }
            // Every picture matches to some degree, so the best fiftieth lights up.
            const std::size_t count = std::max<std::size_t>(10, sample->points.size() / 50);
            PointSet found;
            for (const SearchMatch& match :
                 shared.lookingIn(workspace, {}, scopes, job).describedAs(description, count, job)) {
                const auto domain =
                    std::ranges::find(sample->domains, match.domain) - sample->domains.begin();
                found.push_back({static_cast<std::size_t>(domain), match.item});
            }
            std::ranges::sort(found);
            return found;
        },
        [this](PointSet found) { showMatches(std::move(found)); });
}

void LinkedMaps::showMatches(PointSet found) {
    const QString count = countText(std::ssize(found));
    matchCount_->setText(searchesPictures() ? tr("The %1 best matches").arg(count)
                                            : tr("%1 found").arg(count));
    matches_ = std::move(found);
    if (std::exchange(selectMatches_, false)) {
        select(*matches_);
    }
    emphasize();
}

void LinkedMaps::select(const PointSet& points) {
    selection_ = points;
    const std::shared_ptr<const GapSample> sample = anySample();
    std::vector<ImageRef> images;
    for (const GapPoint& point : selection_) {
        if (std::optional<ImageRef> image = imageOf(*sample, point)) {
            images.push_back(std::move(*image));
        }
    }
    session_.selectImages(std::move(images));
    selectionView_.setSelection(sample, selection_);
    emphasize();
    if (!selection_.empty()) {
        Q_EMIT pointsSelected();
    }
}

void LinkedMaps::emphasize() {
    // With both a search and a selection, the points that are in both stand out.
    std::optional<PointSet> points = matches_;
    if (!selection_.empty() && matches_) {
        points->clear();
        std::ranges::set_intersection(selection_, *matches_, std::back_inserter(*points));
    } else if (!selection_.empty()) {
        points = selection_;
    }
    for (const MapView* view : views_) {
        view->plot().setEmphasis(points);
    }
}

} // namespace crosscap
