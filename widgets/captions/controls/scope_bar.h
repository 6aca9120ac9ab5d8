#pragma once

#include "captions/board/board.h"
#include "common/session.h"

#include <QComboBox>

namespace crosscap::captions {

/// Chooses the images: a split of a domain, the map's selection, or pictures that the user picked.
class ScopeBar : public QWidget {
    Q_OBJECT

public:
    explicit ScopeBar(Session& session);

    /// `target` is the domain to take unless the user has chosen one.
    Scope scope(const std::string& target) const;

    /// Puts `images` before those picked earlier, and chooses them.
    void pick(const std::vector<DomainImage>& images);

Q_SIGNALS:
    void changed();

private:
    Scope::Kind kind() const;
    std::vector<DomainImage> selection() const;
    void fill();
    void choose(Scope::Kind kind);
    void remember();
    void recall(const Json& kept);

    Session& session_;
    QComboBox* images_;
    QComboBox* split_;
    std::vector<DomainImage> picked_;
    bool recalled_ = false; ///< which has to wait for the domains
};

} // namespace crosscap::captions
