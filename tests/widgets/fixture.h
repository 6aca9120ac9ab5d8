#pragma once

#include "common/session.h"
#include "harness/harness.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>

namespace crosscap::test {

/// How long a test waits for background work on a busy machine, in milliseconds.
inline const int patience = qEnvironmentVariableIsSet("CROSSCAP_TEST_PATIENCE")
                                ? qEnvironmentVariableIntValue("CROSSCAP_TEST_PATIENCE")
                                : 600'000;

/// The synthetic sample, made once for each process. Tests may add runs to it under names of their own.
const Workspace& sampleWorkspace();

/// Settings with which a run on the sample ends in seconds.
Settings quickSettings();

/// The name of a finished LSML run of sampleWorkspace() with those settings, trained on first use.
const std::string& trainedRun();

/// So that no test sees what another chose in a workspace that they share.
void forgetChoices(const Workspace& workspace);

/// Throws if there is none of this text.
QAction& action(const QWidget& parent, const QString& text);
/// Chooses, as a user does, the entry that starts with `text`.
void pick(QComboBox& box, const QString& text);
void drop(QWidget& widget, const fs::path& path);

/// Opens `workspace` with no choices, and waits until its domains and runs have been read.
void openAndWait(Session& session, const Workspace& workspace);

/// The child with this accessible name or, for a button, this text. Throws if there is none.
template <class Widget>
Widget& child(const QWidget& parent, const QString& name) {
    for (Widget* widget : parent.findChildren<Widget*>()) {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        if (widget->accessibleName() == name || (button != nullptr && button->text().remove('&') == name)) {
            return *widget;
        }
    }
    throw std::runtime_error("no widget is named " + name.toStdString());
}

/// The texts of the labels in sight, one on each line.
std::string visibleText(const QWidget& parent);

/// Saves NAME.png in the folder that CROSSCAP_SCREENSHOTS names, if it is set.
void screenshot(QWidget& widget, const QString& name);

} // namespace crosscap::test

/// QTRY_VERIFY with that patience.
#define WAIT_FOR(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, crosscap::test::patience)
