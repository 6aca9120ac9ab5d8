#pragma once

#include "analysis/failures/failure_text.h"

#include <QTreeWidget>

namespace crosscap::captions {

/// Kinds of picture or words, each row with its images. A finding is bold.
class FailureList : public QTreeWidget {
    Q_OBJECT

public:
    explicit FailureList(const QString& name);

    void setTable(FailureTable table);

Q_SIGNALS:
    void chosen(const QString& title, const crosscap::ImagePlaces& images);
    /// By a double click or Enter, after `chosen`.
    void opened();

private:
    void choose(const QTreeWidgetItem* item);

    FailureTable table_;
};

/// A title of FailureTable, in the user's language.
QString failureTitle(const std::string& title);

} // namespace crosscap::captions
