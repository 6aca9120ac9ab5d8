#pragma once

#include "analysis/advice.h"
#include "common/panel.h"
#include "splits/design.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QStackedWidget>

namespace crosscap {

/// The runs that are worth making for the experiment's target, a card for each.
class AdvicePage : public Panel {
    Q_OBJECT

public:
    AdvicePage(Session& session, Design& design);

protected:
    void refresh() override;

private:
    void showAdvice(AdviceList list);
    QWidget* cardOf(const Advice& advice, std::size_t rank);
    void queueAll();

    Design& design_;
    AdviceList list_;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    QCheckBox* unseen_ = new QCheckBox(tr("Keep the target unseen"));
    QPushButton* queue_ = new QPushButton(tr("Queue the comparison"));
    QWidget* cards_ = nullptr;
    QVBoxLayout* column_ = nullptr;
    Task task_;
};

} // namespace crosscap
