#include "common/style/theme.h"

#include "common/style/colors.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace crosscap {
namespace {

constexpr double radius = 5;
constexpr int controlHeight = 28;
constexpr int menuArrowWidth = 14;

QPalette makePalette(bool dark) {
    const QColor window(dark ? 0x1C1F24 : 0xF4F5F7);
    const QColor base(dark ? 0x252930 : 0xFFFFFF);
    const QColor text(dark ? 0xE3E6EB : 0x1D232B);
    const QColor accent(dark ? 0x7DB1FF : 0x1D5FC2);
    QPalette palette(base, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blended(window, text, 0.4));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blended(base, text, 0.03));
    palette.setColor(QPalette::Button, dark ? blended(base, text, 0.05) : base);
    palette.setColor(QPalette::PlaceholderText, blended(window, text, 0.66));
    palette.setColor(QPalette::Highlight, blended(base, accent, dark ? 0.28 : 0.18));
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::Mid, blended(window, text, 0.22));
    return palette;
}

void drawBox(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& edge,
             double corner = radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge.isValid() ? QPen(edge) : QPen(Qt::NoPen));
    painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    painter.drawRoundedRect(edge.isValid() ? rect.adjusted(0.5, 0.5, -0.5, -0.5) : rect, corner, corner);
    painter.restore();
}

bool has(const QStyleOption& option, QStyle::StateFlag flag) {
    return option.state.testFlag(flag);
}

bool isPrimary(const QStyleOption& option, const QWidget* widget) {
    return widget != nullptr && widget->property("primary").toBool() && has(option, QStyle::State_Enabled);
}

QColor accentOf(const QStyleOption& option) {
    return option.palette.color(has(option, QStyle::State_Enabled) ? QPalette::Link : QPalette::Mid);
}

void drawArrow(QPainter& painter, const QRectF& rect, Qt::ArrowType direction, const QColor& color) {
    const double tip = direction == Qt::UpArrow ? -2 : 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(rect.center());
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({{-4, -tip}, {4, -tip}, {0, tip}}));
    painter.restore();
}

/// Null unless `option` is of a tool button that opens a menu.
const QStyleOptionToolButton* asMenuButton(const QStyleOption* option) {
    const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    return button != nullptr && button->features.testFlag(QStyleOptionToolButton::HasMenu) ? button : nullptr;
}

/// Fusion, without its gradients, and with more room.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const QPalette& palette = option->palette;
        switch (element) {
        case PE_PanelButtonCommand:
            drawButton(*option, *painter, widget);
            break;
        case PE_PanelButtonTool:
            if (!has(*option, State_AutoRaise) || has(*option, State_On)) {
                drawButton(*option, *painter, widget);
            } else if (has(*option, State_MouseOver) || has(*option, State_Sunken)) {
                drawBox(*painter, option->rect, lineColor(palette), {});
            }
            break;
        case PE_PanelLineEdit:
            if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
                frame != nullptr && frame->lineWidth > 0) {
                const bool invalid = widget != nullptr && widget->property("invalid").toBool();
                drawBox(*painter, option->rect, palette.color(QPalette::Base),
                        invalid                        ? toneColor(Tone::Error, palette)
                        : has(*option, State_HasFocus) ? accentOf(*option)
                                                       : palette.color(QPalette::Mid));
            } else {
                QProxyStyle::drawPrimitive(element, option, painter, widget);
            }
            break;
        case PE_FrameFocusRect:
            if (has(*option, State_KeyboardFocusChange)) {
                const bool onAccent = isPrimary(*option, widget);
                drawBox(*painter, option->rect, {},
                        onAccent ? palette.color(QPalette::Base) : accentOf(*option), 3);
            }
            break;
        case PE_IndicatorCheckBox:
        case PE_IndicatorItemViewItemCheck:
            drawCheckBox(*option, *painter);
            break;
        case PE_Frame:
            drawBox(*painter, option->rect, {}, lineColor(palette), 0);
            break;
        case PE_FrameTabWidget:
            painter->fillRect(QRect(option->rect.topLeft(), QSize(option->rect.width(), 1)),
                              lineColor(palette));
            break;
        case PE_FrameTabBarBase:
            painter->fillRect(QRect(option->rect.bottomLeft(), QSize(option->rect.width(), 1)),
                              lineColor(palette));
            break;
        case PE_IndicatorDockWidgetResizeHandle:
            drawHandle(*option, *painter);
            break;
        case PE_FrameStatusBarItem:
            break;
        default:
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const QPalette& palette = option->palette;
        const QRect& rect = option->rect;
        if (element == CE_PushButtonLabel && isPrimary(*option, widget)) {
            QStyleOptionButton label = *qstyleoption_cast<const QStyleOptionButton*>(option);
            label.palette.setColor(QPalette::ButtonText, palette.color(QPalette::Base));
            QProxyStyle::drawControl(element, &label, painter, widget);
        } else if (element == CE_TabBarTabShape) {
            if (has(*option, State_Selected) || has(*option, State_MouseOver)) {
                painter->fillRect(QRect(rect.left() + 6, rect.bottom() - 1, rect.width() - 12, 2),
                                  has(*option, State_Selected) ? accentOf(*option)
                                                               : palette.color(QPalette::Mid));
            }
        } else if (element == CE_TabBarTabLabel && !has(*option, State_Selected)) {
            QStyleOptionTab label = *qstyleoption_cast<const QStyleOptionTab*>(option);
            label.palette.setColor(QPalette::WindowText, palette.color(QPalette::PlaceholderText));
            QProxyStyle::drawControl(element, &label, painter, widget);
        } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
            painter->fillRect(rect, palette.base());
            painter->fillRect(QRect(rect.bottomLeft(), QSize(rect.width(), 1)), lineColor(palette));
        } else if (element == CE_ProgressBarGroove) {
            drawBox(*painter, rect, lineColor(palette), {}, 3);
        } else if (element == CE_ProgressBarContents) {
            drawProgress(*qstyleoption_cast<const QStyleOptionProgressBar*>(option), *painter);
        } else if (element == CE_Splitter) {
            drawHandle(*option, *painter);
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        if (control == CC_ScrollBar) {
            const auto& bar = *qstyleoption_cast<const QStyleOptionSlider*>(option);
            const QColor window = bar.palette.color(QPalette::Window);
            painter->fillRect(bar.rect, window);
            if (bar.maximum > bar.minimum) {
                const double strength = has(bar, State_MouseOver) ? 0.45 : 0.25;
                drawBox(*painter,
                        subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3),
                        blended(window, bar.palette.color(QPalette::WindowText), strength), {}, 3);
            }
        } else if (control == CC_SpinBox) {
            drawSpinBox(*qstyleoption_cast<const QStyleOptionSpinBox*>(option), *painter, widget);
        } else if (const QStyleOptionToolButton* button = asMenuButton(option)) {
            drawMenuButton(*button, *painter, widget);
        } else if (control == CC_Slider) {
            QStyleOptionSlider slider = *qstyleoption_cast<const QStyleOptionSlider*>(option);
            slider.palette.setColor(QPalette::Highlight, accentOf(*option));
            QProxyStyle::drawComplexControl(control, &slider, painter, widget);
        } else {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
        }
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                           const QWidget* widget) const override {
        const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
        switch (type) {
        case CT_PushButton:
            return (size + QSize(12, 0)).expandedTo({0, controlHeight});
        case CT_ComboBox:
        case CT_LineEdit:
        case CT_SpinBox:
        case CT_HeaderSection:
            return size.expandedTo({0, controlHeight});
        case CT_ToolButton:
            return (size + QSize(asMenuButton(option) != nullptr ? menuArrowWidth : 2, 0))
                .expandedTo({24, 24});
        case CT_ItemViewItem:
        case CT_TabBarTab:
            return size + QSize(4, 6);
        default:
            return size;
        }
    }

    QRect subElementRect(SubElement element, const QStyleOption* option,
                         const QWidget* widget) const override {
        const QRect rect = QProxyStyle::subElementRect(element, option, widget);
        const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
        const bool framedEdit = element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0;
        return framedEdit ? rect.adjusted(4, 0, -4, 0) : rect;
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        switch (metric) {
        case PM_ScrollBarExtent:
            return 12;
        case PM_SplitterWidth:
        case PM_LayoutHorizontalSpacing:
        case PM_LayoutVerticalSpacing:
            return 8;
        case PM_IndicatorWidth:
        case PM_IndicatorHeight:
            return 16;
        default:
            return QProxyStyle::pixelMetric(metric, option, widget);
        }
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup ||
            hint == SH_ComboBox_AllowWheelScrolling) {
            return 0;
        }
        if (hint == SH_Table_GridLineColor && option != nullptr) {
            return static_cast<int>(lineColor(option->palette).rgba());
        }
        return QProxyStyle::styleHint(hint, option, widget, result);
    }

private:
    void drawSpinBox(const QStyleOptionSpinBox& box, QPainter& painter, const QWidget* widget) const {
        const QPalette& palette = box.palette;
        drawBox(painter, box.rect, palette.color(QPalette::Base),
                has(box, State_HasFocus) ? accentOf(box) : palette.color(QPalette::Mid));
        const auto drawStep = [&](SubControl part, QAbstractSpinBox::StepEnabledFlag step,
                                  Qt::ArrowType arrow) {
            const bool possible = has(box, State_Enabled) && box.stepEnabled.testFlag(step);
            const bool pointedAt = box.activeSubControls == part;
            drawArrow(painter, subControlRect(CC_SpinBox, &box, part, widget).translated(-2, 0), arrow,
                      palette.color(!possible   ? QPalette::Mid
                                    : pointedAt ? QPalette::Link
                                                : QPalette::PlaceholderText));
        };
        drawStep(SC_SpinBoxUp, QAbstractSpinBox::StepUpEnabled, Qt::UpArrow);
        drawStep(SC_SpinBoxDown, QAbstractSpinBox::StepDownEnabled, Qt::DownArrow);
    }

    /// With its arrow beside the text, as a combo box has it, and not in the corner.
    void drawMenuButton(const QStyleOptionToolButton& button, QPainter& painter,
                        const QWidget* widget) const {
        QStyleOptionToolButton part = button;
        part.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        part.text.clear();
        QProxyStyle::drawComplexControl(CC_ToolButton, &part, &painter, widget);
        part.text = button.text;
        part.rect.adjust(0, 0, 2 - menuArrowWidth, 0);
        drawControl(CE_ToolButtonLabel, &part, &painter, widget);
        drawArrow(
            painter, QRect(part.rect.right() - 4, part.rect.top(), menuArrowWidth, part.rect.height()),
            Qt::DownArrow,
            button.palette.color(has(button, State_Enabled) ? QPalette::PlaceholderText : QPalette::Mid));
    }

    static void drawButton(const QStyleOption& option, QPainter& painter, const QWidget* widget) {
        const QPalette& palette = option.palette;
        const bool on = has(option, State_On) && widget != nullptr && !widget->inherits("QComboBox");
        QColor fill = palette.color(on ? QPalette::Highlight : QPalette::Button);
        QColor edge = on || has(option, State_HasFocus) ? accentOf(option) : palette.color(QPalette::Mid);
        if (isPrimary(option, widget)) {
            fill = edge = accentOf(option);
        }
        if (has(option, State_Enabled)) {
            const double pressure = has(option, State_Sunken)      ? 0.14
                                    : has(option, State_MouseOver) ? 0.06
                                                                   : 0;
            fill = blended(fill, palette.color(QPalette::Text), pressure);
        } else {
            fill = palette.color(QPalette::Window);
            edge = lineColor(palette);
        }
        drawBox(painter, option.rect, fill, edge);
    }

    static void drawCheckBox(const QStyleOption& option, QPainter& painter) {
        const QColor base = option.palette.color(QPalette::Base);
        if (!has(option, State_On) && !has(option, State_NoChange)) {
            const auto edge = has(option, State_Enabled) ? QPalette::PlaceholderText : QPalette::Mid;
            drawBox(painter, option.rect, base, option.palette.color(edge), 3);
            return;
        }
        drawBox(painter, option.rect, accentOf(option), {}, 3);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(QRectF(option.rect).center());
        painter.setPen(QPen(base, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(has(option, State_On) ? QPolygonF({{-4, 0}, {-1, 3}, {4, -3}})
                                                   : QPolygonF({QPointF(-4, 0), QPointF(4, 0)}));
        painter.restore();
    }

    static void drawProgress(const QStyleOptionProgressBar& bar, QPainter& painter) {
        QRectF done = bar.rect;
        QColor color = accentOf(bar);
        if (bar.maximum > bar.minimum) {
            done.setWidth(done.width() * std::max(0, bar.progress - bar.minimum) /
                          (bar.maximum - bar.minimum));
        } else {
            color.setAlphaF(0.3F); // the total is unknown
        }
        drawBox(painter, done, color, {}, 3);
    }

    static void drawHandle(const QStyleOption& option, QPainter& painter) {
        if (has(option, State_MouseOver)) {
            drawBox(painter, option.rect.adjusted(2, 2, -2, -2), option.palette.color(QPalette::Mid), {}, 2);
        }
    }
};

} // namespace

void applyTheme(Theme theme) {
    static const bool systemIsDark = [] {
        const bool dark = isDark(QApplication::palette());
        QApplication::setStyle(new FlatStyle);
        return dark;
    }();
    const QPalette palette = makePalette(theme == Theme::System ? systemIsDark : theme == Theme::Dark);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace crosscap
