#pragma once

#include "common/session.h"

#include <QComboBox>

namespace crosscap {

/// A combo box of the workspace's runs that keeps itself up to date.
class RunChooser : public QComboBox {
    Q_OBJECT

public:
    enum class Mode {
        CurrentRun, ///< shows and sets the session's current run
        OtherRun,   ///< a choice of its own, such as a run to compare with; it may be none
        Shown,      ///< what its owner shows with showRun; the user's choice comes as `activated`
    };

    explicit RunChooser(Session& session, Mode mode = Mode::CurrentRun, QWidget* parent = nullptr);

    /// Empty for none.
    std::string runName() const { return currentData().toString().toStdString(); }

    void showRun(const std::string& name);

    /// Wide enough for the long names of a sweep's runs, where there is room.
    QSize sizeHint() const override;

Q_SIGNALS:
    /// In Mode::OtherRun. Otherwise listen to Session::currentRunChanged.
    void runChanged();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fill();

    Session& session_;
    Mode mode_;
    std::string shown_;
    int widestName_ = 0;
};

} // namespace crosscap
