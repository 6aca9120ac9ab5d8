#pragma once

#include "analysis/triplets.h"

#include <QColor>
#include <QCoreApplication>

namespace crosscap {

enum class Role { Anchor, Positive, Negative };
constexpr std::array<Role, 3> allRoles{Role::Anchor, Role::Positive, Role::Negative};

const TripletMember& memberOf(const Triplet& triplet, Role role);

/// How a triplet is put into words, on screen and in figures alike.
class TripletText {
    Q_DECLARE_TR_FUNCTIONS(TripletText)

public:
    static QString roleName(Role role);
    static QString kindName(const std::string& kind);

    /// The caption as escaped HTML. Visual words are bold, and those that the anchor shares with a partner
    /// lie on `highlight`.
    static QString markedCaption(const Triplet& triplet, Role role, const QColor& highlight);

    /// A partner's measures, and which of them decided. Empty for the anchor.
    static QString reason(const Triplet& triplet, Role role, const LsmlOptions& options);

    /// Both distances and the hinge.
    static QString outcome(const Triplet& triplet, const LsmlOptions& options);

    /// Reads WordNet, so that markedCaption need not. For a worker thread.
    static void prepare();
};

} // namespace crosscap
