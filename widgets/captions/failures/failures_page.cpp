#include "captions/failures/failures_page.h"

#include "captions/board/marks.h"
#include "common/text/download_text.h"
#include "common/work/task_bar.h"
#include "support/strings.h"

#include <QBoxLayout>
#include <QSplitter>

namespace crosscap::captions {

FailuresPage::FailuresPage(Session& session)
    : Panel(session, "captions-failures", tr("Failures")), grid_(new ImageGrid(session)) {
    grid_->setAccessibleName(tr("Their pictures"));
    grid_->setCellLayout(190, 6);
    explainWhenEmpty(*grid_, tr("Choose a kind of picture or a word."));
    auto* pictures = new QWidget;
    auto* heading = new QHBoxLayout;
    heading->addWidget(chosen_, 1);
    heading->addWidget(open_);
    auto* beside = new QVBoxLayout(pictures);
    beside->setContentsMargins({});
    beside->addLayout(heading);
    beside->addWidget(grid_, 1);
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(12);
    splitter->addWidget(createLists());
    splitter->addWidget(pictures);
    splitter->setSizes({60'000, 35'000});

    auto* footer = new QHBoxLayout;
    footer->addWidget(notes_, 1);
    footer->addWidget(download_);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(headline_);
    column->addWidget(findings_);
    column->addWidget(splitter, 1);
    column->addLayout(footer);
    stack_->addWidget(empty_);
    stack_->addWidget(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(task_));

    connect(open_, &QPushButton::clicked, this, &FailuresPage::openRows);
    connect(download_, &QPushButton::clicked, this, [this] { examine(MayDownload::Yes); });
    const auto offerAgain = [this] {
        empty_->setMessage(tr("The captions were not examined"), {}, tr("Try again"),
                           [this] { requestRefresh(); });
    };
    connect(&task_, &Task::failed, this, offerAgain);
    connect(&task_, &Task::cancelled, this, offerAgain);
}

QWidget* FailuresPage::createLists() {
    wordTabs_->setAccessibleName(tr("Lists of words"));
    wordTabs_->setDocumentMode(true);
    wordTabs_->setExpanding(false);
    explainWhenEmpty(*kinds_, tr("A kind needs five pictures."));
    explainWhenEmpty(*words_, tr("No word went wrong twice."));
    connect(wordTabs_, &QTabBar::currentChanged, this, [this](int tab) {
        words_->setTable(tab < 0 ? FailureTable{.rows = {{"Word"}}} : wordTables_.at(tab));
    });
    for (FailureList* list : {kinds_, words_}) {
        connect(list, &FailureList::chosen, this,
                [this, list](const QString& title, const ImagePlaces& images) {
                    (list == kinds_ ? words_ : kinds_)->clearSelection();
                    showImages(title, images);
                });
        connect(list, &FailureList::opened, this, &FailuresPage::openRows);
    }
    auto* lists = new QWidget;
    auto* layout = new QVBoxLayout(lists);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(kinds_, 6);
    layout->addWidget(wordTabs_);
    layout->addWidget(words_, 5);
    return lists;
}

void FailuresPage::setBoard(std::shared_ptr<const Board> board) {
    if (board != board_) {
        board_ = std::move(board);
        task_.cancel();
        stack_->setCurrentWidget(empty_);
        requestRefresh();
    }
}

void FailuresPage::refresh() {
    if (!board_ || !board_->columns.front().evaluation) {
        empty_->setMessage(tr("There are no captions to examine"),
                           board_ ? board_->columns.front().error : QString());
    } else if (board_->request.scope.kind != Scope::Kind::Split) {
        empty_->setMessage(tr("Failures are found in a whole split"), tr("Choose a domain above."));
    } else {
        empty_->setMessage(tr("Looking for failures…"), {});
        examine(MayDownload::No);
    }
}

void FailuresPage::examine(MayDownload mayDownload) {
    task_.start(
        tr("Looking for failures"),
        [workspace = session().workspace(), board = board_, mayDownload](const Job& job) {
            const std::vector<BoardColumn>& columns = board->columns;
            const Evaluation* other = columns.size() > 1 ? columns[1].evaluation.get() : nullptr;
            FailureReport report =
                findFailures(workspace, *columns.front().evaluation, other, mayDownload, job);
            if (other != nullptr) {
                report.against =
                    columns[1].title.toStdString(); // it may be the same run with another decoder
            }
            return report;
        },
        [this](FailureReport report) { showReport(std::move(report)); });
}

void FailuresPage::showReport(FailureReport report) {
    report_ = std::move(report);
    std::vector<std::string> findings = failureFindings(report_);
    headline_->setText(toQt(findings.front()));
    findings.erase(findings.begin());
    findings_->setText(toQt(joined(findings, "\n")));
    const QString hint = tr("Scores are times 100. A star marks what is beyond chance.");
    notes_->setText(hint + ' ' + toQt(joined(report_.notes, " ")));
    notes_->setToolTip(plainToolTip(toQt(joined(report_.notes, "\n"))));
    download_->setText(
        plainButtonText(tr("Download %1 to find clusters").arg(downloadsText(report_.downloads))));
    download_->setVisible(!report_.downloads.empty());

    while (wordTabs_->count() > 0) {
        wordTabs_->removeTab(0);
    }
    wordTables_ = wordTables(report_);
    for (const FailureTable& table : wordTables_) {
        wordTabs_->addTab(failureTitle(table.title));
    }
    wordTabs_->updateGeometry(); // which a hidden one leaves undone
    kinds_->setTable(kindTable(report_));
    showImages({}, {});
    kinds_->setCurrentItem(kinds_->topLevelItem(0));
    stack_->setCurrentIndex(1);
}

void FailuresPage::showImages(const QString& title, const ImagePlaces& places) {
    const std::shared_ptr<const Domain> domain = session().domain(report_.domain);
    std::vector<GridImage> images;
    QStringList texts;
    for (const std::size_t place : worstFirst(report_, places)) {
        const EvaluatedImage& image = report_.images[place];
        if (const auto index = domain ? indexOfItem(*domain, image.id) : std::nullopt) {
            images.push_back({domain, *index});
            texts << tr("Said: %1").arg(oneLine(image.caption.text)) +
                         (image.references.empty()
                              ? QString()
                              : QChar(QChar::LineSeparator) +
                                    tr("Reference: %1").arg(oneLine(image.references.front())));
        }
    }
    chosen_->setText(title);
    open_->setEnabled(!images.empty());
    grid_->setImages(std::move(images), [texts](int row) { return texts[row]; });
}

void FailuresPage::openRows() {
    std::set<std::string> keys;
    for (const GridImage& image : grid_->images()) {
        keys.insert(DomainImage{image.domain, image.index}.key());
    }
    Q_EMIT rowsRequested(chosen_->text(), keys);
}

} // namespace crosscap::captions
