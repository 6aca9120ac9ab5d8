#include "shell/manual_window.h"

#include "common/controls/controls.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

/// Outside any namespace, as the macro demands.
static void loadManual() {
    Q_INIT_RESOURCE(manual);
}

namespace crosscap {
namespace {

constexpr int pageWidth = 860;
const QUrl firstPage("qrc:/manual/README.md");

class ManualBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type == QTextDocument::ImageResource) {
            const QImage image = QImage::fromData(resource.toByteArray());
            constexpr int widest = pageWidth - 100;
            return image.width() > widest ? image.scaledToWidth(widest, Qt::SmoothTransformation) : image;
        }
        if (type == QTextDocument::HtmlResource) { // a table or a licence, which is no HTML
            return "<pre>" + QString::fromUtf8(resource.toByteArray()).toHtmlEscaped() + "</pre>";
        }
        return resource;
    }

protected:
    /// Gives the headings the anchors that links name, which Qt's Markdown leaves out, and tables some air.
    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
        static const QRegularExpression dropped("[^\\w -]");
        QTextBrowser::doSetSource(name, type);
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0) {
                QTextCharFormat anchor;
                anchor.setAnchor(true);
                anchor.setAnchorNames({block.text().toLower().remove(dropped).replace(' ', '-')});
                QTextCursor cursor(block);
                cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
                cursor.mergeCharFormat(anchor);
                QTextBlockFormat spaced;
                spaced.setTopMargin(16);
                cursor.mergeBlockFormat(spaced);
            }
        }
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(4);
                format.setBorderCollapse(true);
                format.setBorderBrush(palette().mid());
                table->setFormat(format);
            }
        }
        scrollToAnchor(name.fragment());
    }
};

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QWidget(parent, Qt::Window), browser_(new ManualBrowser) {
    loadManual();
    setWindowTitle(tr("Crosscap manual"));
    browser_->setAccessibleName(tr("Manual"));
    browser_->setOpenLinks(false);
    browser_->document()->setDocumentMargin(20);
    auto* back = new QPushButton(tr("Back"));
    auto* contents = new QPushButton(tr("Contents"));
    back->setEnabled(false);
    auto* row = new QHBoxLayout;
    row->addWidget(back);
    row->addWidget(contents);
    row->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row);
    layout->addWidget(browser_);
    resizeWithinScreen(*this, {pageWidth, 800});
    connect(back, &QPushButton::clicked, browser_, &QTextBrowser::backward);
    connect(contents, &QPushButton::clicked, this, [this] { follow(firstPage.resolved(QUrl("#manual"))); });
    connect(browser_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(browser_, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
}

void ManualWindow::showPageOn(const QString& panelId) {
    const QHash<QString, QString> pages{{"splits", "workbench.md#splits"},
                                        {"training", "workbench.md#training"},
                                        {"gap", "gap.md"},
                                        {"triplets", "lsml.md"},
                                        {"captions", "captions.md"},
                                        {"results", "sweeps.md"},
                                        {"review", "review.md"}};
    show();
    raise();
    follow(pages.contains(panelId) ? firstPage.resolved(QUrl("docs/" + pages[panelId])) : firstPage);
}

void ManualWindow::follow(const QUrl& link) {
    if (const QUrl target = browser_->source().resolved(link); target.scheme() == "qrc") {
        browser_->setSource(target);
    } else {
        QDesktopServices::openUrl(target);
    }
}

} // namespace crosscap
