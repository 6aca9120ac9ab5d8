#pragma once

#include <QKeyEvent>

namespace crosscap {

inline bool isEnter(const QKeyEvent& key) {
    return key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
}

} // namespace crosscap
