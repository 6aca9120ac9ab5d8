#include "common/controls/run_chooser.h"

#include <QAbstractItemView>
#include <QStylePainter>

#include <algorithm>

namespace crosscap {
namespace {

/// What a combo box or its list adds to the width of a text.
constexpr int frameWidth = 40;
constexpr int widestHint = 330;

} // namespace

RunChooser::RunChooser(Session& session, Mode mode, QWidget* parent)
    : QComboBox(parent), session_(session), mode_(mode) {
    setAccessibleName(mode == Mode::OtherRun ? tr("Other run") : tr("Run"));
    setPlaceholderText(tr("No run"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(10);
    connect(&session, &Session::runsChanged, this, &RunChooser::fill);
    connect(&session, &Session::currentRunChanged, this, &RunChooser::fill);
    connect(this, &QComboBox::currentIndexChanged, this, [this] {
        if (mode_ == Mode::CurrentRun) {
            session_.setCurrentRun(runName());
        } else {
            Q_EMIT runChanged();
        }
    });
    fill();
}

void RunChooser::showRun(const std::string& name) {
    shown_ = name;
    setCurrentIndex(findData(toQt(name)));
}

QSize RunChooser::sizeHint() const {
    return QComboBox::sizeHint().expandedTo({std::clamp(widestName_ + frameWidth, 160, widestHint), 0});
}

void RunChooser::paintEvent(QPaintEvent* event) {
    if (currentIndex() < 0) {
        QComboBox::paintEvent(event);
        return;
    }
    // A combo box cuts its text off, and the runs of a sweep differ at the end.
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, field.width() - 2);
    QStylePainter painter(this);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void RunChooser::fill() {
    const std::string before = runName();
    {
        const QSignalBlocker blocker(this);
        clear();
        widestName_ = 0;
        if (mode_ == Mode::OtherRun) {
            addItem(tr("None"));
        }
        for (const RunInfo& info : session_.runs()) {
            const QString name = toQt(info.run.name());
            const bool finished = info.status.state == RunState::Finished && info.run.plan().isExperiment();
            addItem(finished ? name : tr("%1 (%2)").arg(name, runStateText(info).toLower()), name);
            widestName_ = std::max(widestName_, fontMetrics().horizontalAdvance(itemText(count() - 1)));
        }
        view()->setMinimumWidth(widestName_ + frameWidth);
        updateGeometry();
        if (mode_ == Mode::OtherRun) {
            setCurrentIndex(std::max(0, findData(toQt(before))));
        } else {
            const RunInfo* current = mode_ == Mode::Shown ? session_.findRun(shown_) : session_.currentRun();
            setCurrentIndex(current != nullptr ? findData(toQt(current->run.name())) : -1);
        }
    }
    if (mode_ == Mode::OtherRun && runName() != before) {
        Q_EMIT runChanged();
    }
}

} // namespace crosscap
