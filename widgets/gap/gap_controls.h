#pragma once

#include "analysis/domain_gap.h"
#include "common/session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>
#include <QToolButton>

namespace crosscap {

/// The row of options that all pages of the Gap panel share.
class GapControls : public QWidget {
    Q_OBJECT

public:
    explicit GapControls(Session& session);

    /// Its list of domains is explicit, so an empty one means that none is chosen.
    GapOptions options() const;
    ProjectionOptions projection() const;
    /// The `crosscap gap` command that gives the same matrices.
    QString command() const;

    static QString kernelTitle(Kernel kernel);

Q_SIGNALS:
    /// Other domains, samples or encoders: every result is out of date.
    void pointsChanged();
    void kernelChanged();
    void projectionChanged();

private:
    QWidget* moreOptions();
    void listDomains();
    std::map<std::string, QSpinBox*> counts() const;
    /// As the workspace remembers them.
    Json choices() const;
    void adopt(const Json& chosen);

    Session& session_;
    QToolButton* domainsButton_;
    QSpinBox* samples_;
    QComboBox* kernel_;
    QComboBox* method_;
    QCheckBox* biased_;
    QDoubleSpinBox* sigma_;
    QSpinBox* permutations_;
    QSpinBox* perplexity_;
    QSpinBox* iterations_;
    QSpinBox* seed_;
    QLineEdit* imageEncoder_;
    QComboBox* sentenceEncoder_;
    Settings encoders_;
    Json defaults_;
    std::map<std::string, bool> ticked_; ///< the user's own choices
    std::vector<std::shared_ptr<const Domain>> domains_;
};

} // namespace crosscap
