#include "common/controls/settings_form.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/controls/model_dialog.h"
#include "common/style/colors.h"
#include "common/text/core_text.h"
#include "common/text/text.h"
#include "pretrained/encoder_choices.h"
#include "support/error.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QStyle>
#include <QToolButton>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace crosscap {
namespace {

constexpr int keyWidth = 170;
constexpr int editorWidth = 190;

/// "lsml" for "lsml.margin"; empty for a key without a section.
std::string sectionOf(const std::string& key) {
    const std::size_t dot = key.find('.');
    return dot == std::string::npos ? std::string() : key.substr(0, dot);
}

QString boundText(double bound) {
    return bound == std::trunc(bound) ? countText(static_cast<std::int64_t>(bound)) : QString::number(bound);
}

QString factsText(const SettingSpec& spec) {
    QStringList facts;
    if (spec.range) {
        facts << SettingsForm::tr("%1 to %2").arg(boundText(spec.range->low), boundText(spec.range->high));
    }
    if (const std::string text = settingText(spec.defaultValue); !text.empty()) {
        facts << SettingsForm::tr("default %1").arg(toQt(text));
    }
    if (spec.paperValue) {
        facts << (spec.statedInPaper ? SettingsForm::tr("the paper states %1")
                                     : SettingsForm::tr("%1 in the paper preset (our choice)"))
                     .arg(toQt(settingText(*spec.paperValue)));
    }
    return facts.join(QStringLiteral(" · "));
}

} // namespace

class SettingsForm::Row : public QWidget {
public:
    Row(SettingsForm& form, SettingSpec declared)
        : form_(form), spec_(std::move(declared)), facts_(paragraphLabel({}, TextStyle::Muted)),
          reset_(new QToolButton) {
        const std::string section = sectionOf(spec_.key);
        name_ = new ElidedLabel(toQt(spec_.key.substr(section.empty() ? 0 : section.size() + 1)));
        name_->setToolTip(plainToolTip(toQt(spec_.key)));
        QWidget* editor = createEditor();
        editor->setAccessibleName(toQt(spec_.key));
        editor->setAccessibleDescription(translatedCoreText(spec_.help));
        editor->setFixedWidth(editorWidth);
        name_->setFixedSize(keyWidth, editor->sizeHint().height());

        reset_->setText(QStringLiteral("↺"));
        reset_->setAutoRaise(true);
        reset_->setToolTip(SettingsForm::tr("Back to the default"));
        reset_->setAccessibleName(SettingsForm::tr("Reset %1").arg(toQt(spec_.key)));
        QSizePolicy policy = reset_->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        reset_->setSizePolicy(policy);
        connect(reset_, &QToolButton::clicked, this, [this, editor] {
            editor->setFocus();
            showValue();
            Q_EMIT form_.edited(spec_.key, std::nullopt);
        });

        auto* words = new QVBoxLayout;
        words->setSpacing(1);
        words->addWidget(paragraphLabel(translatedCoreText(spec_.help)));
        words->addWidget(facts_);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(0, 4, 0, 4);
        layout->addWidget(name_, 0, Qt::AlignTop);
        layout->addWidget(editor, 0, Qt::AlignTop);
        layout->addWidget(reset_, 0, Qt::AlignTop);
        layout->addLayout(words, 1);
    }

    const SettingSpec& spec() const { return spec_; }
    const QString& problem() const { return problem_; }
    bool isChanged() const { return value_ && *value_ != spec_.defaultValue; }

    /// Leaves what the user is typing alone, unless the value itself changed.
    void assign(const SettingSpec& spec, const SettingValue& value) {
        spec_ = spec;
        if (value_ != value) {
            value_ = value;
            showValue();
        }
        showState();
    }

    void commit() {
        if (line_ != nullptr && line_->isModified() && problem_.isEmpty()) {
            line_->setModified(false);
            offer(spec_.checked(line_->text().toStdString()));
        }
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange) {
            showState();
        }
    }

private:
    QWidget* createEditor() {
        if (std::holds_alternative<bool>(spec_.defaultValue)) {
            check_ = new QCheckBox;
            connect(check_, &QCheckBox::clicked, this, [this](bool on) { offer(on); });
            return check_;
        }
        if (!spec_.choices.empty()) {
            combo_ = new QComboBox;
            for (const std::string& choice : spec_.choices) {
                combo_->addItem(toQt(choice));
            }
            connect(combo_, &QComboBox::activated, this, [this](int index) { offer(spec_.choices[index]); });
            return combo_;
        }
        line_ = new QLineEdit;
        line_->setMaxLength(std::numeric_limits<int>::max()); // a list of excluded images can be long
        connect(line_, &QLineEdit::textEdited, this, [this](const QString& text) {
            line_->setModified(true);
            try {
                spec_.checked(text.toStdString());
                setProblem({});
            } catch (const InputError& error) {
                setProblem(QString::fromUtf8(error.what()));
            }
        });
        connect(line_, &QLineEdit::editingFinished, this, &Row::commit);
        if (spec_.key == visionLanguageSetting) {
            addModelChooser();
        }
        return line_;
    }

    void addModelChooser() {
        QAction* choose = line_->addAction(style()->standardIcon(QStyle::SP_FileDialogDetailedView),
                                           QLineEdit::TrailingPosition);
        choose->setText(SettingsForm::tr("Choose a pretrained model"));
        connect(choose, &QAction::triggered, this, [this] {
            auto* dialog = new ModelDialog(line_->text(), this);
            connect(dialog, &ModelDialog::chosen, this,
                    [this](const QString& model) { offer(model.toStdString()); });
            dialog->open();
        });
    }

    void offer(const SettingValue& value) {
        Q_EMIT form_.edited(spec_.key, value == spec_.defaultValue ? std::nullopt : std::optional(value));
    }

    void showValue() {
        const QString text = toQt(settingText(*value_));
        if (check_ != nullptr) {
            check_->setChecked(*value_ == SettingValue(true));
        } else if (combo_ != nullptr) {
            combo_->setCurrentText(text);
        } else {
            line_->setText(text);
            line_->setCursorPosition(0);
        }
        setProblem({});
    }

    void setProblem(const QString& problem) {
        if (problem != problem_) {
            problem_ = problem;
            line_->setProperty("invalid", !problem.isEmpty());
            line_->update();
            showState();
            Q_EMIT form_.problemChanged();
        }
    }

    void showState() {
        QFont font = name_->font();
        font.setBold(isChanged());
        name_->setFont(font);
        reset_->setVisible(isChanged() || !problem_.isEmpty());
        QPalette colors;
        if (!problem_.isEmpty()) {
            colors.setColor(QPalette::PlaceholderText, toneColor(Tone::Error, palette()));
        }
        facts_->setPalette(colors);
        facts_->setText(problem_.isEmpty() ? factsText(spec_) : problem_);
    }

    SettingsForm& form_;
    SettingSpec spec_;
    std::optional<SettingValue> value_;
    QString problem_;
    QLabel* name_ = nullptr;
    QLabel* facts_;
    QToolButton* reset_;
    // One of these three is the editor.
    QCheckBox* check_ = nullptr;
    QComboBox* combo_ = nullptr;
    QLineEdit* line_ = nullptr;
};

SettingsForm::SettingsForm(QWidget* parent)
    : QWidget(parent), search_(new QLineEdit), changedOnly_(new QCheckBox(tr("Changed only"))),
      nothing_(plainLabel(tr("No setting matches."), TextStyle::Muted)),
      area_(verticalScrollArea(new QWidget)) {
    search_->setPlaceholderText(tr("Find a setting by name or meaning"));
    search_->setAccessibleName(tr("Find a setting"));
    search_->setClearButtonEnabled(true);
    connect(search_, &QLineEdit::textChanged, this, &SettingsForm::applyFilter);
    connect(changedOnly_, &QCheckBox::toggled, this, &SettingsForm::applyFilter);

    auto* bar = new QHBoxLayout;
    bar->addWidget(search_, 1);
    bar->addWidget(changedOnly_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(bar);
    layout->addWidget(nothing_, 0, Qt::AlignHCenter);
    layout->addWidget(area_, 1);
}

void SettingsForm::setSettings(const std::vector<SettingSpec>& specs, const Settings& chosen) {
    const auto keyOf = [](const Row* row) { return row->spec().key; };
    if (!std::ranges::equal(rows_, specs, {}, keyOf, &SettingSpec::key)) {
        rebuild(specs);
    }
    for (std::size_t index = 0; index < specs.size(); ++index) {
        const auto found = chosen.find(specs[index].key);
        rows_[index]->assign(specs[index], found == chosen.end() ? specs[index].defaultValue : found->second);
    }
    applyFilter();
}

void SettingsForm::commit() {
    // By index, since the owner may answer with other rows.
    for (std::size_t index = 0; index < rows_.size(); ++index) { // NOLINT(modernize-loop-convert)
        rows_[index]->commit();
    }
}

QString SettingsForm::problem() const {
    const auto found = std::ranges::find_if(rows_, [](const Row* row) { return !row->problem().isEmpty(); });
    return found == rows_.end() ? QString() : (*found)->problem();
}

void SettingsForm::rebuild(const std::vector<SettingSpec>& specs) {
    const bool hadProblem = !problem().isEmpty();
    rows_.clear();
    headings_.clear();
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(0, 0, 8, 0);
    std::map<std::string, QVBoxLayout*> sections;
    for (const SettingSpec& spec : specs) {
        const std::string section = sectionOf(spec.key);
        if (!sections.contains(section)) {
            auto* card = new Card;
            layout->addWidget(card);
            sections[section] = new QVBoxLayout(card);
            sections[section]->setContentsMargins(14, 10, 14, 8);
            sections[section]->setSpacing(2);
            headings_[section] =
                plainLabel(section.empty() ? tr("general") : toQt(section), TextStyle::Heading);
            sections[section]->addWidget(headings_[section]);
        }
        rows_.push_back(new Row(*this, spec));
        sections[section]->addWidget(rows_.back());
    }
    layout->addStretch();
    area_->takeWidget()->deleteLater(); // one of its editors may have caused this call
    area_->setWidget(content);
    content->setAutoFillBackground(false);
    chainTabOrder(changedOnly_, {content});
    if (hadProblem) {
        Q_EMIT problemChanged();
    }
}

void SettingsForm::applyFilter() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    std::set<std::string> sectionsInSight;
    for (Row* row : rows_) {
        const QString text =
            toQt(row->spec().key + ' ' + row->spec().help + ' ') + translatedCoreText(row->spec().help);
        const bool matches = std::ranges::all_of(
            words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        row->setVisible(matches && (row->isChanged() || !changedOnly_->isChecked()));
        if (!row->isHidden()) {
            sectionsInSight.insert(sectionOf(row->spec().key));
        }
    }
    for (const auto& [section, heading] : headings_) {
        heading->parentWidget()->setVisible(sectionsInSight.contains(section));
    }
    nothing_->setVisible(sectionsInSight.empty());
}

} // namespace crosscap
