#pragma once

#include "captions/board/board.h"
#include "common/session.h"

namespace crosscap::captions {

/// The columns of the Captions panel. A lone, plain one follows the session's current run, once that has
/// captions. Any other choice is the user's, and only the user changes it.
class ColumnList : public QObject {
    Q_OBJECT

public:
    explicit ColumnList(Session& session);

    /// Those whose runs exist.
    std::vector<ColumnChoice> shown() const;

    void set(std::vector<ColumnChoice> columns);
    /// Those that are not there yet.
    void add(const std::vector<ColumnChoice>& columns);
    /// A run that is a column already changes places with the first.
    void replaceFirst(const std::string& run);

Q_SIGNALS:
    void changed();

private:
    bool followsRun() const;
    void followRun();
    void putFirst(const std::string& run);
    void recall();

    Session& session_;
    std::vector<ColumnChoice> columns_;
};

} // namespace crosscap::captions
