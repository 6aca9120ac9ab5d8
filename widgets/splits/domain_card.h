#pragma once

#include "common/controls/banner.h"
#include "common/controls/controls.h"
#include "common/pictures/picture_view.h"
#include "data/statistics.h"
#include "splits/design.h"

#include <QButtonGroup>

namespace crosscap {

/// What a card says of a domain, whatever the experiment.
struct DomainFacts {
    DomainStatistics statistics;
    ImportReport report;
};

/// One domain at a glance, with the buttons that give it its role.
class DomainCard : public Card {
    Q_OBJECT

public:
    DomainCard(Session& session, Design& design, std::string name, QWidget* parent = nullptr);

    const std::string& name() const { return name_; }
    void setFacts(const DomainFacts& facts);
    void setSplit(const DomainSplit& split);

Q_SIGNALS:
    void browseRequested();
    void optionsRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    class LengthChart;

    QLayout* createHeader();
    QLayout* createPictures(const Domain& domain);
    QLayout* createRoles();
    void showRole();
    void showReport();
    void confirmRemoval();

    Session& session_;
    Design& design_;
    std::string name_;
    ImportReport report_;
    QLabel* counts_;
    QLabel* split_;
    QLabel* words_;
    LengthChart* lengths_;
    QToolButton* reportButton_;
    QButtonGroup roles_;
};

} // namespace crosscap
