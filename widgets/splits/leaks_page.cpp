#include "splits/leaks_page.h"

#include "common/controls/controls.h"
#include "common/work/task_bar.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace crosscap {
namespace {

QString placeText(const AuditedImage& image) {
    const std::array parts{LeaksPage::tr("train"), LeaksPage::tr("validation"), LeaksPage::tr("test")};
    return LeaksPage::tr("%1, %2: %3")
        .arg(toQt(image.domain), parts.at(static_cast<std::size_t>(image.split)), toQt(image.id));
}

} // namespace

LeaksPage::LeaksPage(Session& session, Design& design)
    : Panel(session, "splits.leaks", tr("Leak audit")), design_(design), stack_(new QStackedWidget),
      empty_(new EmptyState), content_(new QWidget), summary_(new Banner), table_(new QTreeWidget) {
    table_->setAccessibleName(tr("Leaks"));
    table_->setHeaderLabels({tr("Left out of training"), tr("Held out"), tr("Crosses"), tr("Likeness")});
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->header()->setStretchLastSection(false);
    for (int column = 0; column < table_->columnCount(); ++column) {
        table_->header()->setSectionResizeMode(column, column < 2 ? QHeaderView::Stretch
                                                                  : QHeaderView::ResizeToContents);
    }
    connect(table_, &QTreeWidget::currentItemChanged, this, &LeaksPage::showPair);

    auto* top = new QHBoxLayout;
    top->addWidget(summary_, 1);
    auto* pair = new QGridLayout;
    for (int side = 0; side < 2; ++side) {
        pictures_[side] = new PictureView(session);
        labels_[side] = new ElidedLabel({}, TextStyle::Muted);
        labels_[side]->setAlignment(Qt::AlignCenter);
        pair->addWidget(pictures_[side], 0, side);
        pair->addWidget(labels_[side], 1, side);
        pair->setColumnStretch(side, 1);
    }
    pair->setRowStretch(0, 1);
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->addLayout(top);
    column->addWidget(table_, 1);
    column->addLayout(pair, 1);
    stack_->addWidget(empty_);
    stack_->addWidget(content_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(task_));

    connect(&design, &Design::changed, this, &LeaksPage::requestRefresh);
    connect(&session, &Session::workspaceChanged, &task_, &Task::cancel);
    const auto offerAgain = [this] {
        shown_.reset();
        empty_->setMessage(tr("The images were not audited"), {}, tr("Audit them"),
                           [this] { requestRefresh(); });
    };
    connect(&task_, &Task::cancelled, this, offerAgain);
    connect(&task_, &Task::failed, this, offerAgain);
}

void LeaksPage::refresh() {
    const DataChoice& data = design_.data();
    if (shown_ == data) {
        return;
    }
    task_.cancel();
    shown_ = data;
    stack_->setCurrentWidget(empty_);
    if (data.sources.empty()) {
        empty_->setMessage(tr("Choose the sources and a target"),
                           tr("This page then finds the pictures that are both trained on and scored."),
                           tr("Go to the domains"), [this] { session().showPanel("splits.domains"); });
        return;
    }
    empty_->setMessage(tr("Looking for duplicate images…"),
                       tr("Only the first audit of a domain reads them all."));
    task_.start(
        tr("Auditing"),
        [data, cache = session().workspace().cacheFolder()](const Job& job) {
            return auditLeaks(data.sources, data.target, data.split, cache, job);
        },
        [this](LeakAudit audit) { showAudit(std::move(audit)); });
}

void LeaksPage::showAudit(LeakAudit audit) {
    table_->clear();
    audit_ = std::move(audit);
    QString scope = tr("Images compared: %1.").arg(countText(audit_.compared));
    if (audit_.unreadable > 0) {
        scope += ' ' + tr("Without a readable file, so not compared: %1.").arg(countText(audit_.unreadable));
    }
    if (audit_.leaks.empty()) {
        const std::size_t excluded = shown_->split.excluded.size();
        if (excluded > 0) {
            scope += ' ' + tr("Excluded: %1.").arg(countText(excluded));
        }
        empty_->setMessage(audit_.compared == 0 ? tr("Nothing to compare") : tr("No leaks found"),
                           tr("The audit looks for duplicates and near-duplicates across source and target, "
                              "and across train "
                              "and test.") +
                               '\n' + scope,
                           excluded > 0 ? tr("Bring the excluded images back") : QString(),
                           [this] { session().setDraftValue("split.exclude", std::nullopt); });
        return;
    }
    summary_->showMessage(Tone::Info, tr("Images that training leaves out, because a copy is held out: %1.")
                                              .arg(countText(audit_.leaks.size())) +
                                          ' ' + scope);
    QList<QTreeWidgetItem*> rows;
    for (const Leak& leak : audit_.leaks) {
        rows << new QTreeWidgetItem(
            {placeText(leak.seen), placeText(leak.heldOut),
             leak.kind == LeakKind::SourceAndTarget ? tr("source and target") : tr("train and test"),
             leak.identical ? tr("same file") : tr("hashes differ in %1 of 63 bits").arg(leak.distance)});
    }
    table_->addTopLevelItems(rows);
    table_->setCurrentItem(rows.front());
    stack_->setCurrentWidget(content_);
}

void LeaksPage::showPair() {
    const int row = table_->indexOfTopLevelItem(table_->currentItem());
    if (row < 0) {
        return;
    }
    const Leak& leak = audit_.leaks.at(row);
    for (int side = 0; side < 2; ++side) {
        const AuditedImage& image = side == 0 ? leak.seen : leak.heldOut;
        pictures_[side]->setImage({image.domain, image.id});
        labels_[side]->setText(placeText(image));
    }
}

} // namespace crosscap
