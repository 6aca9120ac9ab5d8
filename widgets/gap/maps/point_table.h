#pragma once

#include "analysis/gap_sample.h"
#include "common/session.h"

#include <QTableView>

namespace crosscap {

/// The image of a point; nothing for an unpaired sentence.
std::optional<ImageRef> imageOf(const GapSample& sample, const GapPoint& point);

/// Columns of points, each with its picture, its caption and a remark. Unlike an ImageGrid, it also holds
/// sentences that have no image.
class PointTable : public QTableView {
public:
    struct Entry {
        GapPoint point;
        QString remark;
    };
    struct Column {
        QString title;
        std::vector<Entry> entries;
    };

    PointTable(Session& session, const QString& name);

    void setColumns(std::shared_ptr<const GapSample> sample, std::vector<Column> columns);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    class Model;
    class Delegate;

    std::optional<ImageRef> imageAt(const QModelIndex& index) const;

    Session& session_;
    Model* model_;
};

} // namespace crosscap
