#include "triplets/sampled_page.h"

#include "common/controls/empty_state.h"
#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "triplets/triplet_figure.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QSplitter>

namespace crosscap {
namespace {

enum Column { Step, Kind, Hinge, AnchorDomain, PositiveDomain, NegativeDomain, AnchorCaption };
constexpr int indexRole = Qt::UserRole;

template <class Test>
bool anyMember(const Triplet& triplet, Test test) {
    return test(triplet.anchor) || test(triplet.positive) || test(triplet.negative);
}

bool isSame(const Triplet& left, const Triplet& right) {
    return left.step == right.step && left.anchor.image == right.anchor.image && left.hinge == right.hinge;
}

} // namespace

SampledPage::SampledPage(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), view_(new TripletView(session)) {
    list_->setObjectName("tripletList");
    list_->setAccessibleName(tr("Triplets"));
    explainWhenEmpty(*list_, tr("No triplet matches."));
    list_->setHeaderLabels({tr("Step"), tr("Kind"), tr("Hinge"), tr("Anchor"), tr("Positive"), tr("Negative"),
                            tr("Anchor's caption")});
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->sortByColumn(Step, Qt::DescendingOrder);
    view_->setObjectName("sampledTriplet");
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        view_->setTriplet(row != nullptr ? tripletOf(*row) : Triplet(), options_);
    });
    connect(list_, &QTreeWidget::itemSelectionChanged, this,
            [this] { export_->setEnabled(!list_->selectedItems().isEmpty()); });
    connect(export_, &QPushButton::clicked, this, &SampledPage::exportChosen);
    export_->setToolTip(tr("Saves the triplets selected in the list as PDF, SVG or PNG."));

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(view_);
    splitter->addWidget(list_);
    splitter->setSizes({6000, 3000});
    auto* footer = new QHBoxLayout;
    footer->addWidget(count_, 1);
    footer->addWidget(allImages_);
    footer->addWidget(export_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(createFilters());
    layout->addWidget(splitter, 1);
    layout->addWidget(new TaskBar(exportTask_));
    layout->addLayout(footer);
    setFocusProxy(list_);
}

QLayout* SampledPage::createFilters() {
    for (QSpinBox* box : {firstStep_, lastStep_}) {
        box->setRange(0, 1'000'000'000);
        box->setMinimumWidth(62);
        box->setMaximumWidth(100);
        connect(box, &QSpinBox::valueChanged, this, &SampledPage::applyFilters);
    }
    firstStep_->setSpecialValueText(tr("first"));
    lastStep_->setSpecialValueText(tr("last"));
    firstStep_->setAccessibleName(tr("First step"));
    lastStep_->setAccessibleName(tr("Last step"));
    kind_->setObjectName("tripletKind");
    kind_->setAccessibleName(tr("Kind"));
    kind_->addItem(tr("Both kinds"), QString());
    for (const char* kind : {"inter", "intra"}) {
        kind_->addItem(TripletText::kindName(kind), kind);
    }
    domain_->setAccessibleName(tr("The anchor's domain"));
    domain_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    domain_->setMinimumWidth(100);
    domain_->addItem(tr("Anchors of any domain"), QString());
    word_->setObjectName("tripletWord");
    word_->setPlaceholderText(tr("Word"));
    word_->setAccessibleName(tr("Word"));
    word_->setClearButtonEnabled(true);
    connect(kind_, &QComboBox::currentIndexChanged, this, &SampledPage::applyFilters);
    connect(domain_, &QComboBox::currentIndexChanged, this, &SampledPage::applyFilters);
    connect(word_, &QLineEdit::textChanged, this, &SampledPage::applyFilters);
    connect(violated_, &QCheckBox::toggled, this, &SampledPage::applyFilters);
    connect(allImages_, &QPushButton::clicked, this, [this] {
        image_.reset();
        applyFilters();
    });

    auto* row = new QHBoxLayout;
    for (QWidget* widget :
         std::initializer_list<QWidget*>{plainLabel(tr("Steps")), firstStep_, plainLabel(tr("to")), lastStep_,
                                         kind_, domain_, word_, violated_}) {
        row->addWidget(widget, widget == word_ ? 1 : 0);
    }
    return row;
}

const Triplet& SampledPage::tripletOf(const QTreeWidgetItem& row) const {
    return triplets_.at(row.data(Step, indexRole).toULongLong());
}

void SampledPage::addRow(std::size_t index) {
    const Triplet& triplet = triplets_[index];
    auto* row = new QTreeWidgetItem(list_);
    row->setData(Step, indexRole, static_cast<qulonglong>(index));
    row->setData(Step, Qt::DisplayRole, static_cast<qlonglong>(triplet.step));
    row->setText(Kind, TripletText::kindName(triplet.kind));
    // A hinge is below 10, so its text sorts as its number does.
    row->setText(Hinge, QString::number(triplet.hinge, 'f', 3));
    for (const Role role : allRoles) {
        const std::string& domain = memberOf(triplet, role).domain;
        row->setText(AnchorDomain + static_cast<int>(role), toQt(domain));
        row->setData(AnchorDomain + static_cast<int>(role), Qt::DecorationRole,
                     colorDot(session_.domainColor(domain)));
    }
    row->setText(AnchorCaption, toQt(triplet.anchor.caption).simplified());
    if (const QString domain = toQt(triplet.anchor.domain); domain_->findData(domain) < 0) {
        domain_->addItem(colorDot(session_.domainColor(triplet.anchor.domain)), domain, domain);
    }
}

void SampledPage::setTriplets(const std::vector<Triplet>& triplets, const LsmlOptions& options) {
    const bool grew = !triplets_.empty() && triplets.size() >= triplets_.size() &&
                      std::equal(triplets_.begin(), triplets_.end(), triplets.begin(), isSame);
    if (!grew) {
        list_->clear();
        triplets_.clear();
        domain_->setCurrentIndex(0);
        while (domain_->count() > 1) {
            domain_->removeItem(1);
        }
    }
    const std::size_t known = triplets_.size();
    triplets_ = triplets;
    options_ = options;
    const QTreeWidgetItem* current = list_->currentItem();
    const bool inSight =
        current != nullptr && list_->viewport()->rect().intersects(list_->visualItemRect(current));
    list_->setSortingEnabled(false);
    for (std::size_t index = known; index < triplets_.size(); ++index) {
        addRow(index);
    }
    list_->setSortingEnabled(true);
    for (int column = Step; !grew && column < AnchorCaption; ++column) {
        list_->resizeColumnToContents(column);
        list_->setColumnWidth(column, list_->columnWidth(column) + 16);
    }
    applyFilters();
    if (inSight) { // new rows arrive above the triplet that is being read
        list_->scrollToItem(list_->currentItem());
    }
}

void SampledPage::showOnly(const ImageRef& image) {
    image_ = image;
    firstStep_->setValue(0);
    lastStep_->setValue(0);
    kind_->setCurrentIndex(0);
    domain_->setCurrentIndex(0);
    word_->clear();
    violated_->setChecked(false);
    applyFilters();
}

bool SampledPage::passes(const Triplet& triplet) const {
    const auto matches = [](const QComboBox* box, const std::string& value) {
        return box->currentIndex() <= 0 || box->currentData().toString() == toQt(value);
    };
    const QString word = word_->text().trimmed();
    const auto saysWord = [&](const TripletMember& member) {
        return toQt(member.caption).contains(word, Qt::CaseInsensitive) ||
               std::ranges::count(member.visualWords, word.toLower().toStdString()) > 0;
    };
    const auto isImage = [&](const TripletMember& member) {
        return ImageRef{member.domain, member.image} == image_;
    };
    return triplet.step >= firstStep_->value() &&
           (lastStep_->value() == 0 || triplet.step <= lastStep_->value()) && matches(kind_, triplet.kind) &&
           matches(domain_, triplet.anchor.domain) && (!violated_->isChecked() || triplet.hinge > 0) &&
           anyMember(triplet, saysWord) && (!image_ || anyMember(triplet, isImage));
}

void SampledPage::applyFilters() {
    QTreeWidgetItem* first = nullptr;
    int shown = 0;
    for (int index = 0; index < list_->topLevelItemCount(); ++index) {
        QTreeWidgetItem* row = list_->topLevelItem(index);
        const bool visible = passes(tripletOf(*row));
        row->setHidden(!visible);
        shown += visible ? 1 : 0;
        first = first == nullptr && visible ? row : first;
    }
    if (list_->currentItem() == nullptr || list_->currentItem()->isHidden()) {
        list_->setCurrentItem(first);
    }
    allImages_->setVisible(image_.has_value());
    export_->setEnabled(!list_->selectedItems().isEmpty());
    count_->setText((image_
                         ? tr("%1 of %2 sampled triplets hold the chosen image.")
                         : tr("%1 of %2 sampled triplets. Visual words are bold, shared ones highlighted."))
                        .arg(countText(shown), countText(std::ssize(triplets_))));
}

void SampledPage::exportChosen() {
    std::vector<Triplet> chosen;
    for (QTreeWidgetItemIterator row(list_,
                                     QTreeWidgetItemIterator::Selected | QTreeWidgetItemIterator::NotHidden);
         *row != nullptr; ++row) {
        chosen.push_back(tripletOf(**row));
    }
    constexpr std::size_t mostRows = 24;
    if (chosen.size() > mostRows) {
        showErrorDialog(this, tr("Too many triplets"),
                        tr("A figure holds at most %1 triplets. Select fewer.").arg(mostRows));
        return;
    }
    exportTask_.start(
        tr("Reading the pictures"),
        [figure = TripletFigure(session_, chosen, options_)](const Job& job) mutable {
            figure.readPictures(job);
            return figure;
        },
        [this](const TripletFigure& figure) {
            exportFigure(this, "triplets", figure.size(),
                         [figure](QPainter& painter) { figure.paint(painter); });
        });
}

} // namespace crosscap
