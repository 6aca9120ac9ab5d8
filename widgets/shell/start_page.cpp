#include "shell/start_page.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/text/text.h"
#include "resources/icon.h"

#include <QDir>
#include <QPainter>
#include <QSvgRenderer>

namespace crosscap {
namespace {

QWidget* choiceCard(const QString& title, const QString& explanation, QPushButton* button) {
    auto* card = new Card;
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(16, 14, 16, 16);
    layout->addWidget(plainLabel(title, TextStyle::Heading));
    layout->addWidget(paragraphLabel(explanation, TextStyle::Muted));
    layout->addStretch();
    layout->addWidget(button);
    return card;
}

} // namespace

QIcon workbenchIcon() {
    QSvgRenderer drawing(QByteArrayView(resources::icon()).toByteArray());
    QPixmap pixmap(256, 256);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    drawing.render(&painter);
    painter.end();
    return pixmap;
}

StartPage::StartPage(QAction* caption, QAction* openSample, QAction* create, QAction* open)
    : recentBox_(new QWidget), recent_(new QVBoxLayout) {
    auto* icon = new QLabel;
    icon->setPixmap(workbenchIcon().pixmap(64));
    QLabel* name = plainLabel(tr("Crosscap"), TextStyle::Title);
    QFont large = name->font();
    large.setPointSizeF(large.pointSizeF() * 1.4);
    name->setFont(large);
    auto* titles = new QVBoxLayout;
    titles->setSpacing(2);
    titles->addWidget(name);
    titles->addWidget(
        paragraphLabel(tr("Caption pictures, correct the captions, and train captioners across domains."),
                       TextStyle::Muted));
    auto* header = new QHBoxLayout;
    header->setSpacing(16);
    header->addWidget(icon);
    header->addLayout(titles, 1);

    auto* choices = new QHBoxLayout;
    choices->setSpacing(12);
    choices->addWidget(
        choiceCard(tr("Try training"),
                   tr("Five synthetic domains of drawn scenes, with an experiment ready to start. "
                      "Nothing is downloaded."),
                   boundTo(openSample, new QPushButton(tr("Open the sample")))),
        1);
    choices->addWidget(
        choiceCard(tr("Bring your data"),
                   tr("A workspace is a folder for runs and caches. Your data sets stay where they are."),
                   boundTo(create, new QPushButton(tr("New workspace…")))),
        1);
    choices->addWidget(
        choiceCard(tr("Go on"),
                   tr("Open a workspace from this machine or a server, or drop its folder here."),
                   boundTo(open, new QPushButton(tr("Open a workspace…")))),
        1);

    recent_->setSpacing(4);
    auto* recentLayout = new QVBoxLayout(recentBox_);
    recentLayout->setContentsMargins({});
    recentLayout->addWidget(plainLabel(tr("Recent workspaces"), TextStyle::Heading));
    recentLayout->addLayout(recent_);

    auto* content = new QWidget;
    content->setMaximumWidth(820);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(24);
    column->addStretch(2);
    column->addLayout(header);
    column->addWidget(
        choiceCard(tr("Caption your pictures"),
                   tr("Drop a folder here. A pretrained model captions it on this machine, with no training, "
                      "and you correct and save the captions. The first time it downloads 1 GB."),
                   boundTo(caption, primaryButton(tr("Caption a folder…")))));
    column->addLayout(choices);
    column->addWidget(recentBox_);
    column->addStretch(3);
    auto* layout = new QHBoxLayout(this);
    layout->addStretch();
    layout->addWidget(content, 1);
    layout->addStretch();
}

void StartPage::setRecent(const QStringList& folders) {
    while (QLayoutItem* row = recent_->takeAt(0)) {
        row->widget()->hide();
        row->widget()->deleteLater();
        delete row;
    }
    for (const QString& folder : folders) {
        auto* button = new QPushButton(
            plainButtonText(fontMetrics().elidedText(QDir(folder).dirName(), Qt::ElideMiddle, 170)));
        button->setFixedWidth(200);
        button->setAccessibleName(tr("Open %1").arg(folder));
        connect(button, &QPushButton::clicked, this, [this, folder] { Q_EMIT recentChosen(folder); });
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(button);
        layout->addWidget(new ElidedLabel(folder, TextStyle::Muted), 1);
        recent_->addWidget(row);
    }
    recentBox_->setVisible(!folders.isEmpty());
}

} // namespace crosscap
