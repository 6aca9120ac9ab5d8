#include "triplets/triplet_view.h"

#include "common/style/colors.h"

#include <QBoxLayout>
#include <QEvent>

namespace crosscap {

TripletView::TripletView(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), outcome_(paragraphLabel()) {
    auto* row = new QHBoxLayout;
    for (const Role role : allRoles) {
        const Column& column = columns_.emplace_back(Column{new Card, new ElidedLabel({}, TextStyle::Heading),
                                                            new PictureView(session), paragraphLabel(),
                                                            paragraphLabel({}, TextStyle::Muted)});
        column.picture->setAccessibleName(TripletText::roleName(role));
        column.picture->setMinimumSize(60, 60);
        column.caption->setTextFormat(Qt::RichText);
        // Room for the longest text, so that the pictures keep their size from one triplet to the next.
        column.caption->setMinimumHeight(3 * fontMetrics().lineSpacing());
        column.reason->setMinimumHeight(2 * fontMetrics().lineSpacing());
        column.caption->setAlignment(Qt::AlignTop);
        column.card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* inside = new QVBoxLayout(column.card);
        inside->addWidget(column.title);
        inside->addWidget(column.picture, 1);
        inside->addWidget(column.caption);
        inside->addWidget(column.reason);
        row->addWidget(column.card, 1);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(row, 1);
    layout->addWidget(outcome_);
}

void TripletView::setTriplet(const Triplet& triplet, const LsmlOptions& options, bool measured) {
    triplet_ = triplet;
    options_ = options;
    measured_ = measured;
    fill();
}

void TripletView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        fill();
    }
    QWidget::changeEvent(event);
}

void TripletView::fill() {
    const QColor highlight = blended(palette().color(QPalette::Base), QColor(0xf0, 0xc0, 0x20), 0.4);
    const bool empty = triplet_.anchor.domain.empty();
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        const Role role = allRoles.at(index);
        const Column& column = columns_[index];
        const TripletMember& member = memberOf(triplet_, role);
        column.reason->setText(TripletText::reason(triplet_, role, options_));
        if (member.domain.empty()) {
            column.title->setText(TripletText::roleName(role));
            column.card->setOutline({});
            column.picture->clear();
            column.caption->setText(empty ? QString() : tr("No sample qualifies under these thresholds."));
            continue;
        }
        column.title->setText(TripletText::roleName(role) + " · " + session_.domainTitle(member.domain));
        column.card->setOutline(session_.domainColor(member.domain));
        column.picture->setImage({member.domain, member.image});
        column.caption->setText(TripletText::markedCaption(triplet_, role, highlight));
    }
    outcome_->setVisible(measured_ && !empty);
    outcome_->setText(TripletText::outcome(triplet_, options_));
}

} // namespace crosscap
