#pragma once

#include "common/work/task.h"

#include <QWidget>

namespace crosscap {

/// A TaskBar for work that a view starts by itself: once that was cancelled or has failed, a button offers
/// to run it again.
class WorkBar : public QWidget {
    Q_OBJECT

public:
    /// `restart` must outlive the bar. While it is empty, there is nothing to offer.
    WorkBar(Task& task, const std::function<void()>& restart);
};

} // namespace crosscap
