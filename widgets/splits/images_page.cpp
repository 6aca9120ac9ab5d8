#include "splits/images_page.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "data/statistics.h"

#include <QMenu>

#include <algorithm>

namespace crosscap {
namespace {

constexpr std::size_t mostMatches = 200;

struct Search {
    std::vector<std::shared_ptr<const Domain>> domains;
    std::string query;
    std::optional<Split> part;
    SplitOptions split;

    std::vector<SearchScope> scopes() const {
        std::vector<SearchScope> found;
        for (const auto& domain : domains) {
            SearchScope& scope = found.emplace_back(SearchScope{domain});
            if (part) {
                const DomainSplit parts = splitDomain(*domain, split);
                scope.items = part == Split::Train ? parts.train
                              : part == Split::Val ? parts.val
                                                   : parts.test;
            }
        }
        return found;
    }

    std::vector<GridImage> operator()(const Job& job) const {
        std::vector<GridImage> images;
        for (const auto& [domain, kept] : scopes()) {
            for (const std::size_t index : searchItems(*domain, query, job)) {
                if (!kept || std::ranges::binary_search(*kept, index)) {
                    images.push_back({domain, index});
                }
            }
        }
        return images;
    }
};

std::string exclusionName(const ImageRef& image) {
    return image.domain + '/' + image.id;
}

} // namespace

ImagesPage::ImagesPage(Session& session, Design& design)
    : Panel(session, "splits.images", tr("Images")), design_(design), domain_(new QComboBox),
      part_(new QComboBox), mode_(new QComboBox), search_(new QLineEdit),
      count_(plainLabel({}, TextStyle::Muted)), stack_(new QStackedWidget), grid_(new ImageGrid(session)),
      empty_(new EmptyState), picture_(new PictureView(session)),
      name_(new ElidedLabel({}, TextStyle::Heading)), origin_(paragraphLabel({}, TextStyle::Muted)),
      captions_(new QWidget), excluded_(new QCheckBox(tr("Exclude from the experiment"))),
      links_(new QVBoxLayout) {
    domain_->setAccessibleName(tr("Domain to browse"));
    domain_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    domain_->setMaximumWidth(220);
    part_->setAccessibleName(tr("Split to browse"));
    part_->addItems({tr("Every split"), tr("Train"), tr("Validation"), tr("Test")});
    mode_->setAccessibleName(tr("Search by"));
    mode_->addItems({tr("By words"), tr("By what they show")});
    search_->setAccessibleName(tr("Search images"));
    search_->setPlaceholderText(tr("Search captions, classes and file names"));
    search_->setClearButtonEnabled(true);
    grid_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    stack_->addWidget(grid_);
    stack_->addWidget(empty_);

    auto* bar = new QHBoxLayout;
    bar->addWidget(domain_);
    bar->addWidget(part_);
    bar->addWidget(mode_);
    bar->addWidget(search_, 1);
    bar->addWidget(count_);
    auto* body = new QHBoxLayout;
    body->addWidget(stack_, 1);
    body->addWidget(createDetails());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addLayout(bar);
    layout->addLayout(body, 1);
    layout->addWidget(new TaskBar(searchTask_));

    typing_.setSingleShot(true);
    typing_.setInterval(150);
    connect(&typing_, &QTimer::timeout, this, &ImagesPage::requestRefresh);
    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
        // A description waits for Enter, since its first search may have to embed every picture.
        if (!searchesPictures() || text.isEmpty()) {
            description_.clear();
            typing_.start();
        }
    });
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        example_.reset();
        description_ = search_->text().trimmed().toStdString();
        requestRefresh();
    });
    connect(mode_, &QComboBox::currentIndexChanged, this, [this] {
        example_.reset();
        description_ = search_->text().trimmed().toStdString();
        search_->setPlaceholderText(searchesPictures() ? tr("Describe a picture, and press Enter")
                                                       : tr("Search captions, classes and file names"));
        requestRefresh();
    });
    connect(domain_, &QComboBox::currentIndexChanged, this, &ImagesPage::requestRefresh);
    connect(part_, &QComboBox::currentIndexChanged, this, &ImagesPage::requestRefresh);
    connect(&session, &Session::domainsChanged, this, &ImagesPage::listDomains);
    connect(&session, &Session::imageSelected, this, &ImagesPage::showSelection);
    connect(grid_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ImagesPage::showSelection);
    connect(&design, &Design::changed, this, [this] {
        showSelection();
        if (part_->currentIndex() > 0) {
            requestRefresh();
        }
    });
    listDomains();
    showSelection();
}

void ImagesPage::browse(const std::string& domain, const QString& query) {
    domain_->setCurrentIndex(std::max(0, domain_->findData(toQt(domain))));
    part_->setCurrentIndex(0);
    mode_->setCurrentIndex(0);
    search_->setText(query);
    typing_.stop();
    requestRefresh();
}

void ImagesPage::reveal(const ImageRef& image) {
    if (searchTask_.isRunning() || !grid_->reveal(image)) {
        toReveal_ = image;
        browse(image.domain);
    }
}

void ImagesPage::refresh() {
    Search search{.query = searchesPictures() ? "" : search_->text().toStdString(),
                  .split = design_.data().split};
    const std::shared_ptr<const Domain> one =
        session().domain(domain_->currentData().toString().toStdString());
    search.domains = one ? std::vector{one} : session().domains();
    if (part_->currentIndex() > 0) {
        search.part = static_cast<Split>(part_->currentIndex() - 1);
    }
    if (searchesPictures() && (example_ || !description_.empty())) {
        searchTask_.start(
            tr("Searching the pictures"),
            [search, shared = pictureSearch_, workspace = session().workspace(), text = description_,
             example = example_](const Job& job) {
                PictureSearch& pictures = shared.lookingIn(workspace, {}, search.scopes(), job);
                return example ? pictures.like(example->file, mostMatches, job)
                               : pictures.describedAs(text, mostMatches, job);
            },
            [this](const std::vector<SearchMatch>& matches) { showMatches(matches); });
        return;
    }
    searchTask_.start(tr("Searching"), std::move(search),
                      [this](std::vector<GridImage> images) { showImages(std::move(images)); });
}

void ImagesPage::findLike(const Item& item) {
    search_->clear();
    mode_->setCurrentIndex(1);
    example_ = item;
    requestRefresh();
}

void ImagesPage::showMatches(const std::vector<SearchMatch>& matches) {
    std::vector<GridImage> images(matches.size());
    std::ranges::transform(matches, images.begin(),
                           [](const SearchMatch& match) { return GridImage{match.domain, match.item}; });
    showImages(std::move(images), [matches](int row) {
        const Item& item = matches[row].domain->items[matches[row].item];
        return QString::number(matches[row].score, 'f', 3) + QStringLiteral(" · ") +
               toQt(item.captions.empty() ? item.id : item.captions.front()).simplified();
    });
    grid_->scrollToTop();
    const QString count = countText(matches.size());
    count_->setText(example_ ? tr("The %1 most like %2").arg(count, toQt(example_->id).right(30))
                             : tr("The %1 best matches").arg(count));
}

QWidget* ImagesPage::createDetails() {
    picture_->setFixedHeight(170);
    connect(excluded_, &QCheckBox::clicked, this, [this](bool excluded) {
        std::vector<std::string> names;
        std::ranges::transform(chosenImages(), std::back_inserter(names), exclusionName);
        design_.setExcluded(names, excluded);
    });
    links_->setSpacing(4);
    auto* captionColumn = new QVBoxLayout(captions_);
    captionColumn->setContentsMargins({});
    captionColumn->setSpacing(6);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(2, 0, 2, 0);
    for (QWidget* widget : std::initializer_list<QWidget*>{picture_, name_, origin_, excluded_}) {
        layout->addWidget(widget);
    }
    layout->addLayout(links_);
    layout->addWidget(captions_);
    layout->addStretch();
    QScrollArea* area = verticalScrollArea(content);
    area->setFixedWidth(260);
    return area;
}

void ImagesPage::listDomains() {
    searchTask_.cancel();
    pictureSearch_ = {};
    example_.reset();
    description_.clear();
    grid_->setImages({});
    const QVariant before = domain_->currentData();
    domain_->clear();
    domain_->addItem(tr("Every domain"), QString());
    for (const auto& domain : session().domains()) {
        domain_->addItem(colorDot(session().domainColor(domain->name)), session().domainTitle(domain->name),
                         toQt(domain->name));
    }
    domain_->setCurrentIndex(std::max(0, domain_->findData(before)));
    requestRefresh();
}

void ImagesPage::showImages(std::vector<GridImage> images, ImageGrid::Captioner text) {
    count_->setText(images.size() == 1 ? tr("1 image") : tr("%1 images").arg(countText(images.size())));
    empty_->setMessage(tr("No image matches"),
                       tr("Every word must occur in an image's captions, class or name."),
                       tr("Show every image"), [this] { browse({}); });
    stack_->setCurrentWidget(images.empty() ? static_cast<QWidget*>(empty_) : grid_);
    grid_->setImages(std::move(images), std::move(text));
    const std::optional<ImageRef> wanted =
        toReveal_ ? std::exchange(toReveal_, {}) : session().selectedImage();
    if (wanted) {
        grid_->reveal(*wanted);
    }
}

std::vector<ImageRef> ImagesPage::chosenImages() const {
    std::vector<ImageRef> images;
    for (const QItemSelectionRange& range : grid_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            images.push_back(grid_->images()[row].ref());
        }
    }
    const std::optional<ImageRef>& current = session().selectedImage();
    return images.size() <= 1 && current ? std::vector{*current} : images;
}

QString ImagesPage::splitOf(const ImageRef& image) const {
    const Domain& domain = *session().domain(image.domain);
    SplitOptions options = design_.data().split;
    options.excluded.clear();
    const DomainSplit parts = splitDomain(domain, options);
    const auto holdsIt = [index =
                              indexOfItem(domain, image.id).value()](const std::vector<std::size_t>& part) {
        return std::ranges::binary_search(part, index);
    };
    return holdsIt(parts.train)  ? tr("Train")
           : holdsIt(parts.val)  ? tr("Validation")
           : holdsIt(parts.test) ? tr("Test")
                                 : tr("In no split");
}

void ImagesPage::showSelection() {
    while (QLayoutItem* link = links_->takeAt(0)) {
        link->widget()->hide();
        link->widget()->deleteLater();
        delete link;
    }
    const std::optional<ImageRef>& image = session().selectedImage();
    const Item* item = image ? session().item(*image) : nullptr;
    for (QWidget* widget : std::initializer_list<QWidget*>{picture_, name_, captions_, excluded_}) {
        widget->setVisible(item != nullptr);
    }
    if (item == nullptr) {
        origin_->setText(tr("Select an image to read its captions."));
        return;
    }
    picture_->setImage(*image);
    name_->setText(toQt(item->image));
    name_->setToolTip(plainToolTip(toQt(item->file)));
    origin_->setText(session().domainTitle(image->domain) + QStringLiteral(" · ") + splitOf(*image) +
                     (item->label.empty() ? QString() : QStringLiteral(" · ") + toQt(item->label)));
    qDeleteAll(captions_->findChildren<QLabel*>());
    const auto addCaption = [this](QLabel* label) {
        captions_->layout()->addWidget(label);
        label->show(); // with the picture, and not a moment after it
    };
    for (const std::string& caption : item->captions) {
        addCaption(paragraphLabel(toQt(caption).simplified()));
    }
    if (item->captions.empty()) {
        addCaption(paragraphLabel(tr("It has no captions."), TextStyle::Muted));
    }
    const std::vector<ImageRef> chosen = chosenImages();
    const std::set<std::string> excluded(design_.data().split.excluded.begin(),
                                         design_.data().split.excluded.end());
    excluded_->setChecked(std::ranges::all_of(
        chosen, [&](const ImageRef& one) { return excluded.contains(exclusionName(one)); }));
    excluded_->setText(chosen.size() > 1 ? tr("Exclude these %1 images").arg(countText(std::ssize(chosen)))
                                         : tr("Exclude from the experiment"));

    auto* holder = new QWidget;
    auto* menu = new QMenu(holder);
    if (chosen.size() > 1) {
        menu->addAction(tr("Show their captions"), this, [this] {
            session().selectImages(chosenImages());
            session().showPanel("captions.selection");
        });
    }
    if (!item->file.empty()) {
        menu->addAction(tr("Find pictures like it"), this, [this, example = *item] { findLike(example); });
    }
    session().addImageActions(*menu, *image, parentWidget());
    auto* buttons = new QVBoxLayout(holder);
    buttons->setContentsMargins({});
    buttons->setSpacing(4);
    for (QAction* action : menu->actions()) {
        auto* button = new QPushButton(action->text());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
    }
    links_->addWidget(holder);
    chainTabOrder(excluded_, {holder});
}

} // namespace crosscap
