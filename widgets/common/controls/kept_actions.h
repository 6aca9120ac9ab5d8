#pragma once

#include "common/session.h"
#include "sweeps/housekeeping.h"

#include <QAction>

namespace crosscap {

/// Rename, Annotate and Delete, for whichever run or sweep is chosen.
class KeptActions : public QObject {
    Q_OBJECT

public:
    KeptActions(Session& session, Kept kind, QWidget* parent);

    const QList<QAction*>& actions() const { return actions_; }
    /// Empty for none.
    void setName(const std::string& name);

Q_SIGNALS:
    /// With the name that it has now; empty if it was deleted.
    void changed(const std::string& name);

private:
    void askForText(const QString& title, const QString& label, const std::string& text, bool manyLines,
                    std::function<void(const std::string& name, const std::string& text)> use);
    void rename();
    void annotate();
    void askToDelete();
    void confirmDeletion(const std::string& name, const std::vector<std::string>& dependents,
                         std::size_t ownRuns);
    void checkIsNotQueued(const std::string& name) const;

    Session& session_;
    Kept kind_;
    QWidget* parent_;
    std::string name_;
    QList<QAction*> actions_;
    Task task_;
};

} // namespace crosscap
