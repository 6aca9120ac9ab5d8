#pragma once

#include "support/settings.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

#include <optional>

namespace crosscap {

/// A searchable form, made from the settings' declarations. It keeps no values of its own: its owner answers
/// `edited` by calling setSettings again. Each editor's accessible name is its key.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    explicit SettingsForm(QWidget* parent = nullptr);

    /// A row for each of `specs`, with its value in `chosen` or else its default.
    void setSettings(const std::vector<SettingSpec>& specs, const Settings& chosen);

    /// Takes what is being typed, as leaving the field would.
    void commit();
    /// Why the first field that holds a bad value does; empty if none does.
    QString problem() const;

Q_SIGNALS:
    /// With a checked value, or none to go back to the default.
    void edited(const std::string& key, const std::optional<crosscap::SettingValue>& value);
    void problemChanged();

private:
    class Row;

    void rebuild(const std::vector<SettingSpec>& specs);
    void applyFilter();

    QLineEdit* search_;
    QCheckBox* changedOnly_;
    QLabel* nothing_;
    QScrollArea* area_;
    std::vector<Row*> rows_;
    std::map<std::string, QLabel*> headings_;
};

} // namespace crosscap
