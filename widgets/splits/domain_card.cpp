#include "splits/domain_card.h"

#include "common/controls/actions.h"
#include "common/pictures/figure_export.h"
#include "splits/report_text.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QEvent>
#include <QMenu>
#include <QPainter>
#include <QPlainTextEdit>

#include <algorithm>

namespace crosscap {
namespace {

constexpr std::size_t pictureCount = 4;
constexpr std::size_t longestBar = 30; ///< words; longer captions share it

} // namespace

/// A histogram of caption lengths, on one scale for all cards.
class DomainCard::LengthChart : public QWidget {
public:
    explicit LengthChart(const QColor& color) : color_(color) {
        setFixedSize(3 * (longestBar + 1), 2 * fontMetrics().height() + 2);
        setAccessibleName(DomainCard::tr("Caption lengths"));
        setToolTip(DomainCard::tr("Caption lengths, from 0 to %1 words or more").arg(longestBar));
    }

    void setCounts(const std::vector<std::size_t>& counts) {
        bars_.assign(longestBar + 1, 0);
        for (std::size_t length = 0; length < counts.size(); ++length) {
            bars_[std::min(length, longestBar)] += static_cast<double>(counts[length]);
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const double tallest = bars_.empty() ? 0 : std::ranges::max(bars_);
        if (tallest == 0) {
            return;
        }
        QPainter painter(this);
        painter.fillRect(0, height() - 1, width(), 1, lineColor(palette()));
        for (std::size_t length = 0; length < bars_.size(); ++length) {
            const double bar = (height() - 1) * bars_[length] / tallest;
            painter.fillRect(QRectF(3.0 * static_cast<double>(length), height() - 1 - bar, 2, bar), color_);
        }
    }

private:
    QColor color_;
    std::vector<double> bars_;
};

DomainCard::DomainCard(Session& session, Design& design, std::string name, QWidget* parent)
    : Card(parent), session_(session), design_(design), name_(std::move(name)), counts_(paragraphLabel()),
      split_(paragraphLabel({}, TextStyle::Muted)), words_(paragraphLabel({}, TextStyle::Muted)),
      lengths_(new LengthChart(session.domainColor(name_))), reportButton_(new QToolButton) {
    setAccessibleName(toQt(name_));
    auto* facts = new QWidget;
    auto* grid = new QGridLayout(facts);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->addWidget(counts_, 0, 0);
    grid->addWidget(words_, 1, 0);
    grid->addWidget(split_, 2, 0, 1, 2);
    grid->addWidget(lengths_, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 12);
    layout->addLayout(createHeader());
    if (const std::shared_ptr<const Domain> domain = session.domain(name_)) {
        layout->addLayout(createPictures(*domain));
    } else {
        auto* error = new Banner;
        auto* locate = new QPushButton(tr("Locate its data…"));
        connect(locate, &QPushButton::clicked, this, &DomainCard::optionsRequested);
        layout->addWidget(error);
        layout->addWidget(locate, 0, Qt::AlignLeft);
        error->showMessage(Tone::Error, session.domainErrors().at(name_));
        facts->hide();
    }
    layout->addWidget(facts);
    layout->addStretch();
    layout->addLayout(createRoles());
    connect(&design, &Design::changed, this, &DomainCard::showRole);
    showRole();
}

void DomainCard::setFacts(const DomainFacts& facts) {
    const DomainStatistics& statistics = facts.statistics;
    report_ = facts.report;
    counts_->setText(countsText(report_));
    const auto withWords = [&](const QString& text) {
        return statistics.captions == 0 ? tr("Images alone")
                                        : text.arg(QLocale().toString(statistics.meanLength, 'f', 1),
                                                   countText(statistics.distinctWords));
    };
    words_->setText(withWords(tr("Length %1 · vocabulary %2")));
    words_->setToolTip(withWords(tr("%1 words a caption · %2 distinct")));
    lengths_->setCounts(statistics.lengthCounts);
    reportButton_->setText(report_.warnings.empty() ? tr("Report")
                                                    : tr("Report (%1)").arg(report_.warnings.size()));
    reportButton_->setToolTip(plainToolTip(summaryText(report_)));
    reportButton_->show();
}

void DomainCard::setSplit(const DomainSplit& split) {
    split_->setText(splitText(split.train.size(), split.val.size(), split.test.size()));
}

void DomainCard::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        showRole();
    }
    Card::changeEvent(event);
}

QLayout* DomainCard::createHeader() {
    auto* dot = new QLabel;
    dot->setPixmap(colorDot(session_.domainColor(name_)).pixmap(16));
    reportButton_->setAutoRaise(true);
    reportButton_->setAccessibleName(tr("Import report of %1").arg(toQt(name_)));
    reportButton_->hide();
    connect(reportButton_, &QToolButton::clicked, this, &DomainCard::showReport);

    auto* menu = new QMenu(this);
    menu->addAction(tr("Browse Its Images"), this, &DomainCard::browseRequested);
    menu->addAction(tr("Location and Options…"), this, &DomainCard::optionsRequested)
        ->setEnabled(session_.workspace().entry(name_).parent.empty());
    menu->addAction(tr("Remove…"), this, &DomainCard::confirmRemoval);
    QToolButton* more = menuButton(menu, tr("More for %1").arg(toQt(name_)));

    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    row->addWidget(dot);
    row->addWidget(new ElidedLabel(session_.domainTitle(name_), TextStyle::Heading), 1);
    row->addWidget(reportButton_);
    row->addWidget(more);
    return row;
}

QLayout* DomainCard::createPictures(const Domain& domain) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    const std::size_t count = std::min(pictureCount, domain.items.size());
    for (std::size_t place = 0; place < count; ++place) {
        const ImageRef image{name_, domain.items[place * domain.items.size() / count].id};
        auto* view = new PictureView(session_);
        view->setImage(image);
        view->setCropped(true);
        view->setFixedHeight(72);
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        view->setCursor(Qt::PointingHandCursor);
        connect(view, &PictureView::clicked, this, [this, image] { session_.showImage("splits", image); });
        row->addWidget(view, 1);
    }
    if (count == 0) {
        row->addWidget(
            paragraphLabel(domain.sentences.empty() ? QString() : toQt(domain.sentences.front()).left(160)));
    }
    return row;
}

QLayout* DomainCard::createRoles() {
    auto* row = new QHBoxLayout;
    row->setSpacing(3);
    const auto addButton = [&](const QString& text, const QString& help) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setToolTip(help);
        button->setAccessibleName(tr("%1: %2").arg(toQt(name_), text));
        button->setMinimumHeight(28);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        row->addWidget(button);
        return button;
    };
    const auto addRole = [&](Role role, const QString& text, const QString& help) {
        QToolButton* button = addButton(text, help);
        button->setCheckable(true);
        roles_.addButton(button, static_cast<int>(role));
    };
    addRole(Role::Source, tr("Source"), tr("Train on its image and caption pairs"));
    addRole(Role::Target, tr("Target"), tr("Score the captioner on it"));
    addRole(Role::Unused, tr("Unused"), tr("Keep it out of the experiment"));
    if (session_.workspace().isUnpaired(name_)) {
        QAbstractButton* source = roles_.button(static_cast<int>(Role::Source));
        source->setEnabled(false);
        source->setToolTip(tr("It cannot be a source, since its pictures have no captions of their own"));
    }
    connect(&roles_, &QButtonGroup::idClicked, this,
            [this](int role) { design_.setRole(name_, static_cast<Role>(role)); });

    row->addSpacing(6);
    QToolButton* leaveOut =
        addButton(tr("Test on it"), tr("Make it the target, and every other domain a source"));
    leaveOut->setAutoRaise(true);
    connect(leaveOut, &QToolButton::clicked, this, [this] { design_.leaveOut(name_); });
    return row;
}

void DomainCard::showRole() {
    const Role role = design_.role(name_);
    if (QAbstractButton* button = roles_.button(static_cast<int>(role))) {
        button->setChecked(true);
    }
    setOutline(role == Role::Target ? palette().color(QPalette::Link) : QColor());
}

void DomainCard::showReport() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Import report of %1").arg(toQt(name_)));
    auto* text = new QPlainTextEdit(summaryText(report_) + "\n\n" + detailsText(report_));
    text->setReadOnly(true);
    text->setAccessibleName(tr("Import report"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text);
    layout->addWidget(buttons);
    dialog->resize(680, 440);
    dialog->open();
}

void DomainCard::confirmRemoval() {
    confirm(
        this, tr("Remove a domain"),
        tr("Remove %1 from this workspace? Its files stay where they are. Runs that used it need it to show "
           "their images.")
            .arg(toQt(name_)),
        tr("Remove"), [this] {
            try {
                session_.workspace().remove(name_);
                session_.reloadDomains();
            } catch (const std::exception& error) {
                showErrorDialog(this, tr("The domain was not removed"), QString::fromUtf8(error.what()));
            }
        });
}

} // namespace crosscap
