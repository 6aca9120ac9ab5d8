#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QTimer>

#include <functional>
#include <map>
#include <optional>

namespace crosscap {

struct PaperSize {
    QSize size;       ///< 96 to the inch
    double scale = 1; ///< of the text and the lines, against the screen's
};

/// How a figure is to look in a paper.
struct FigureChoice {
    PaperSize paper;
    bool notes = true;
    bool marks = true;
    std::optional<int> references;    ///< the most to show of one picture
    std::map<QString, QString> names; ///< of curves or columns, in place of their own

    QString nameOf(const QString& own) const { return names.contains(own) ? names.at(own) : own; }
};

/// Asks for a figure's width, and for whatever else is offered.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    explicit FigureDialog(QWidget* parent);

    void offerHeight();
    /// `points` is the size at which the figure draws its text.
    void offerTextSize(double points);
    void offerNotes();
    void offerMarks();
    void offerReferences(int most);
    void offerNames(const QString& heading, const QStringList& names);
    void setPreview(std::function<QImage(const FigureChoice&)> draw);

    PaperSize paper() const;
    FigureChoice choice() const;

private:
    QDoubleSpinBox* addLength(const QString& label, double value);
    QCheckBox* addCheck(const QString& text);

    QFormLayout* form_ = new QFormLayout;
    QLabel* preview_ = new QLabel;
    QDoubleSpinBox* width_;
    QDoubleSpinBox* height_ = nullptr;
    QDoubleSpinBox* text_ = nullptr;
    double ownPoints_ = 1;
    QCheckBox* notes_ = nullptr;
    QCheckBox* marks_ = nullptr;
    QSpinBox* references_ = nullptr;
    std::map<QString, QLineEdit*> names_;
    QTimer changed_;
};

} // namespace crosscap
