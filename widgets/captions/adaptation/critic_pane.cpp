#include "captions/adaptation/critic_pane.h"

#include "common/style/colors.h"
#include "evaluation/adaptation.h"

#include <QBoxLayout>
#include <QPainter>
#include <QScrollArea>

namespace crosscap::captions {
namespace {

QString probabilityText(float value) {
    return value >= 0.01F ? QString::number(value, 'f', 2) : QString::number(value, 'e', 0);
}

} // namespace

/// Labelled columns, each with its value on top.
class CriticPane::Bars : public QWidget {
public:
    struct Bar {
        QString label;
        float value = 0;
        bool muted = false;
    };

    explicit Bars(QString title) : title_(std::move(title)) { setAccessibleName(title_); }

    /// A value of `full` fills the height.
    void setBars(std::vector<Bar> bars, float full) {
        bars_ = std::move(bars);
        full_ = std::max(full, 1e-30F);
        QStringList spoken;
        int total = 0;
        for (const Bar& bar : bars_) {
            spoken << bar.label + ' ' + probabilityText(bar.value);
            total += widthOf(bar);
        }
        setAccessibleDescription(spoken.join(", "));
        setMinimumSize(std::max(total, fontMetrics().horizontalAdvance(title_)),
                       3 * fontMetrics().height() + 40);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (bars_.empty()) {
            return;
        }
        QPainter painter(this);
        const int line = fontMetrics().height();
        const int floor = height() - line - 2;
        const QColor muted = palette().color(QPalette::PlaceholderText);
        painter.setPen(muted);
        painter.drawText(rect(), Qt::AlignTop, title_);
        int left = 0;
        for (const Bar& bar : bars_) {
            const int width = widthOf(bar);
            const int tall = std::max(
                1, qRound(std::min(bar.value / full_, 1.0F) * static_cast<float>(floor - 2 * line - 4)));
            painter.fillRect(left + 3, floor - tall, width - 6, tall,
                             bar.muted ? blended(palette().color(QPalette::Base), muted, 0.5)
                                       : seriesColor(0));
            painter.setPen(palette().color(QPalette::Text));
            painter.drawText(left, floor - tall - line, width, line, Qt::AlignCenter,
                             probabilityText(bar.value));
            painter.setPen(bar.muted ? muted : palette().color(QPalette::Text));
            painter.drawText(left, floor + 2, width, line, Qt::AlignCenter, bar.label);
            left += width;
        }
    }

private:
    int widthOf(const Bar& bar) const {
        return std::max(fontMetrics().horizontalAdvance(bar.label),
                        fontMetrics().horizontalAdvance("1e-05")) +
               8;
    }

    QString title_;
    std::vector<Bar> bars_;
    float full_ = 1;
};

struct CriticPane::Model {
    std::unique_ptr<CaptionSource> captioner;
};

CriticPane::CriticPane(Session& session)
    : session_(session), picture_(new PictureView(session)), sentence_(new QLineEdit),
      status_(new ElidedLabel({}, TextStyle::Muted)),
      words_(new Bars(tr("Q of each word: the reward to expect after it"))),
      domain_(new Bars(tr("Domain critic"))), multimodal_(new Bars(tr("Multi-modal critic"))),
      model_(std::make_shared<Model>()) {
    picture_->setFixedWidth(170);
    picture_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    sentence_->setAccessibleName(tr("Sentence for the critics"));
    sentence_->setClearButtonEnabled(true);
    status_->setAccessibleName(tr("Reward"));
    auto* scrolled = new QScrollArea;
    scrolled->setWidget(words_);
    scrolled->setWidgetResizable(true);
    scrolled->setFrameShape(QFrame::NoFrame);
    scrolled->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scrolled->viewport()->setAutoFillBackground(false);
    words_->setAutoFillBackground(false);

    auto* bars = new QHBoxLayout;
    bars->setSpacing(20);
    bars->addWidget(scrolled, 1);
    bars->addWidget(domain_);
    bars->addWidget(multimodal_);
    auto* column = new QVBoxLayout;
    column->addWidget(sentence_);
    column->addLayout(bars, 1);
    column->addWidget(status_);
    auto* row = new QHBoxLayout(this);
    row->addWidget(picture_);
    row->addLayout(column, 1);
    setFixedHeight(12 * fontMetrics().height());

    typingTimer_.setSingleShot(true);
    typingTimer_.setInterval(300);
    connect(sentence_, &QLineEdit::textChanged, &typingTimer_, qOverload<>(&QTimer::start));
    connect(&typingTimer_, &QTimer::timeout, this, &CriticPane::ask);
    connect(&session, &Session::imageSelected, this, &CriticPane::ask);
    connect(&session, &Session::workspaceChanged, this, &CriticPane::forgetModel);
    connect(&task_, &Task::rested, this, [this] { model_ = std::make_shared<Model>(); });
    connect(&task_, &Task::failed, this, [this](const QString& message) { showOpinion({}, message); });
    hide();
}

void CriticPane::showEvent(QShowEvent* event) {
    Card::showEvent(event);
    ask();
}

void CriticPane::setRun(const std::string& run) {
    if (std::exchange(run_, run) != run) {
        forgetModel();
    }
}

void CriticPane::forgetModel() {
    model_ = std::make_shared<Model>();
    ask();
}

void CriticPane::ask() {
    task_.cancel();
    const RunInfo* info = session_.findRun(run_);
    const std::optional<ImageRef>& image = session_.selectedImage();
    const std::shared_ptr<const Domain> domain = image ? session_.domain(image->domain) : nullptr;
    const std::optional<std::size_t> index = domain ? indexOfItem(*domain, image->id) : std::nullopt;
    sentence_->setPlaceholderText(tr("Type any sentence"));
    if (!isVisible() || info == nullptr || !info->run.plan().critics || !index) {
        picture_->clear();
        showOpinion({}, tr("Select a row, to hear the critics on its image."));
        return;
    }
    picture_->setImage(*image);
    showOpinion({}, tr("Asking the critics…"));
    task_.start(
        tr("Asking the critics"),
        [workspace = session_.workspace(), run = info->run, model = model_, domain, index = *index,
         typed = sentence_->text().trimmed().toStdString()](const Job& job) {
            if (!model->captioner) {
                model->captioner = openCaptionSource(workspace, {run.name()}, job);
            }
            CaptionSource& captioner = *model->captioner;
            // Also for a typed sentence: this computes missing features in a way that can be cancelled.
            const std::string own =
                captioner.caption(*domain, {index}, job).front().value_or(GeneratedCaption()).text;
            return std::pair(own, captioner.judge(*domain, index, typed.empty() ? own : typed));
        },
        [this](const std::pair<std::string, CriticOpinion>& answer) {
            sentence_->setPlaceholderText(
                tr("%1 (the run's caption; type any sentence)").arg(toQt(answer.first)));
            showOpinion(answer.second);
        });
}

void CriticPane::showOpinion(std::optional<CriticOpinion> opinion, const QString& status) {
    opinion_ = std::move(opinion);
    const CriticOpinion shown = opinion_.value_or(CriticOpinion());
    const auto showClasses = [](Bars& bars, const std::optional<std::array<float, 3>>& classes,
                                const QStringList& names, int rewarded) {
        std::vector<Bars::Bar> list;
        for (int index = 0; classes && index < 3; ++index) {
            list.push_back({names[index], (*classes)[index], index != rewarded});
        }
        bars.setBars(std::move(list), 1);
        bars.setVisible(classes.has_value());
    };
    showClasses(*domain_, shown.domain, {tr("source"), tr("target"), tr("generated")}, 1);
    showClasses(*multimodal_, shown.multimodal, {tr("paired"), tr("unpaired"), tr("generated")}, 0);

    std::vector<Bars::Bar> words;
    QStringList unknown;
    float highest = 0;
    for (const CriticOpinion::Word& word : shown.words) {
        words.push_back({toQt(word.word), word.q, !word.known});
        highest = std::max(highest, word.q);
        if (!word.known) {
            unknown << toQt(word.word);
        }
    }
    words_->setBars(std::move(words), highest);
    QString text = status;
    if (opinion_) {
        text = (shown.domain && shown.multimodal ? tr("Reward %1: “target” times “paired”.")
                                                 : tr("Reward %1, from the one critic in use."))
                   .arg(probabilityText(shown.reward));
    }
    status_->setText(
        unknown.empty() ? text : text + ' ' + tr("Outside the vocabulary: %1.").arg(unknown.join(", ")));
}

} // namespace crosscap::captions
