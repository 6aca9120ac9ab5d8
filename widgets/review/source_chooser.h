#pragma once

#include "common/session.h"
#include "review/review_model.h"

#include <QComboBox>

namespace crosscap {

/// Lists the folders that have a review, and the workspace's domains.
class SourceChooser : public QComboBox {
    Q_OBJECT

public:
    SourceChooser(Session& session, const ReviewModel& model);

    /// With the model's review as the current one.
    void relist();

Q_SIGNALS:
    void chosen(const std::string& name, bool isDomain);

private:
    Session& session_;
    const ReviewModel& model_;
};

} // namespace crosscap
