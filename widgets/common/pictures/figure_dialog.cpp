#include "common/pictures/figure_dialog.h"

#include "common/controls/controls.h"
#include "common/text/text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>

namespace crosscap {
namespace {

// Of the two-column styles of CVPR and ICCV: 3.25 and 6.875 inches.
constexpr double oneColumnCm = 8.25;
constexpr double twoColumnsCm = 17.46;
constexpr double pixelsInCm = 96 / 2.54;

} // namespace

FigureDialog::FigureDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Export figure"));
    auto* preset = new QComboBox;
    preset->setAccessibleName(tr("Fit"));
    preset->addItem(tr("One column"), oneColumnCm);
    preset->addItem(tr("Two columns"), twoColumnsCm);
    preset->setPlaceholderText(tr("Another width"));
    preset->setCurrentIndex(1);
    form_->addRow(tr("Fit"), preset);
    width_ = addLength(tr("Width"), twoColumnsCm);
    connect(preset, &QComboBox::currentIndexChanged, this, [this, preset](int index) {
        if (index >= 0) {
            width_->setValue(preset->currentData().toDouble());
        }
    });
    connect(width_, &QDoubleSpinBox::valueChanged, preset,
            [preset](double width) { preset->setCurrentIndex(preset->findData(width)); });

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(primaryButton(tr("Export…")), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* fields = new QWidget;
    fields->setLayout(form_);
    QScrollArea* area = verticalScrollArea(fields);
    area->setMinimumWidth(340);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setFixedSize(670, 400);
    preview_->hide();
    auto* body = new QHBoxLayout;
    body->addWidget(area, 1);
    body->addWidget(preview_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body, 1);
    layout->addWidget(buttons);
    changed_.setSingleShot(true);
    changed_.setInterval(100);
}

QDoubleSpinBox* FigureDialog::addLength(const QString& label, double value) {
    auto* box = new QDoubleSpinBox;
    box->setAccessibleName(label);
    box->setRange(3, 60);
    box->setSingleStep(0.5);
    box->setSuffix(tr(" cm"));
    box->setValue(value);
    connect(box, &QDoubleSpinBox::valueChanged, &changed_, qOverload<>(&QTimer::start));
    form_->addRow(label, box);
    return box;
}

QCheckBox* FigureDialog::addCheck(const QString& text) {
    auto* box = new QCheckBox(text);
    box->setChecked(true);
    connect(box, &QCheckBox::toggled, &changed_, qOverload<>(&QTimer::start));
    form_->addRow(box);
    return box;
}

void FigureDialog::offerHeight() {
    height_ = addLength(tr("Height"), 7);
}

void FigureDialog::offerTextSize(double points) {
    ownPoints_ = points;
    text_ = addLength(tr("Text"), 7);
    text_->setRange(4, 24);
    text_->setDecimals(1);
    text_->setSuffix(tr(" pt"));
}

void FigureDialog::offerNotes() {
    notes_ = addCheck(tr("Notes"));
}

void FigureDialog::offerMarks() {
    marks_ = addCheck(tr("Marks on the words"));
}

void FigureDialog::offerReferences(int most) {
    references_ = new QSpinBox;
    references_->setAccessibleName(tr("References"));
    references_->setRange(0, most);
    references_->setValue(std::min(most, 2));
    connect(references_, &QSpinBox::valueChanged, &changed_, qOverload<>(&QTimer::start));
    form_->addRow(tr("References"), references_);
}

void FigureDialog::offerNames(const QString& heading, const QStringList& names) {
    if (!names.isEmpty()) {
        form_->addRow(paragraphLabel(heading, TextStyle::Muted));
    }
    for (const QString& name : names) {
        if (!names_.contains(name)) {
            QLineEdit* field = names_[name] = new QLineEdit(name);
            field->setAccessibleName(tr("Name for %1").arg(name));
            connect(field, &QLineEdit::textChanged, &changed_, qOverload<>(&QTimer::start));
            form_->addRow(field);
        }
    }
}

void FigureDialog::setPreview(std::function<QImage(const FigureChoice&)> draw) {
    preview_->show();
    changed_.callOnTimeout(this, [this, draw = std::move(draw)] {
        const QImage image = draw(choice());
        const QSize shown = image.deviceIndependentSize().toSize().boundedTo(preview_->size());
        QImage fitted =
            image.scaled(shown * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
        fitted.setDevicePixelRatio(devicePixelRatioF());
        preview_->setPixmap(QPixmap::fromImage(fitted));
    });
    changed_.start();
}

PaperSize FigureDialog::paper() const {
    return {{qRound(width_->value() * pixelsInCm),
             height_ != nullptr ? qRound(height_->value() * pixelsInCm) : 0},
            text_ != nullptr ? text_->value() / ownPoints_ : 1};
}

FigureChoice FigureDialog::choice() const {
    FigureChoice choice{paper(), notes_ == nullptr || notes_->isChecked(),
                        marks_ == nullptr || marks_->isChecked()};
    if (references_ != nullptr) {
        choice.references = references_->value();
    }
    for (const auto& [own, field] : names_) {
        choice.names[own] = field->text().trimmed();
    }
    return choice;
}

} // namespace crosscap
