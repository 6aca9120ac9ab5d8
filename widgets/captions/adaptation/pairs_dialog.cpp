#include "captions/adaptation/pairs_dialog.h"

#include "captions/board/marks.h"
#include "common/controls/controls.h"
#include "common/work/task_bar.h"
#include "support/strings.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QSplitter>

namespace crosscap::captions {

PairsDialog::PairsDialog(Session& session, const Run& run, QWidget* parent)
    : QDialog(parent), session_(session), search_(new QLineEdit),
      summary_(paragraphLabel({}, TextStyle::Muted)), grid_(new ImageGrid(session)),
      picture_(new PictureView(session)), detected_(paragraphLabel()), sentences_(new QTreeWidget) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Pseudo-pairs of %1").arg(toQt(run.name())));
    search_->setAccessibleName(tr("Search the pairs"));
    search_->setPlaceholderText(tr("Search by detected word or image"));
    search_->setClearButtonEnabled(true);
    grid_->setAccessibleName(tr("Target images"));
    grid_->setCellLayout(130, 2);
    picture_->setFixedHeight(190);
    sentences_->setAccessibleName(tr("Sentences of the image"));
    sentences_->setHeaderLabels({tr("Score"), tr("Sentence")});
    sentences_->setRootIsDecorated(false);
    sentences_->setWordWrap(true);
    sentences_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);

    auto* detail = new QWidget;
    auto* column = new QVBoxLayout(detail);
    column->setContentsMargins(6, 0, 0, 0);
    column->addWidget(picture_);
    column->addWidget(detected_);
    column->addWidget(sentences_, 1);
    auto* splitter = new QSplitter;
    splitter->addWidget(grid_);
    splitter->addWidget(detail);
    splitter->setSizes({560, 580});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(summary_);
    layout->addWidget(search_);
    layout->addWidget(new TaskBar(task_));
    layout->addWidget(splitter, 1);
    resizeWithinScreen(*this, {1140, 680});

    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    connect(&session, &Session::domainsChanged, this, &PairsDialog::showImages);
    connect(search_, &QLineEdit::textChanged, this, &PairsDialog::showImages);
    connect(grid_, &ImageGrid::currentRowChanged, this, &PairsDialog::showSentences);
    task_.start(
        tr("Reading the pairs"), [run](const Job&) { return readPseudoPairs(run); },
        [this](std::optional<PseudoPairRecord> record) {
            record_ = std::move(record);
            summary_->setText(tr("This run has not made its pairs yet."));
            showImages();
        });
}

void PairsDialog::showImages() {
    if (!record_) {
        return;
    }
    const std::shared_ptr<const Domain> domain = session_.domain(record_->domain);
    const QStringList wanted = search_->text().split(' ', Qt::SkipEmptyParts);
    std::vector<GridImage> images;
    shown_.clear();
    for (std::size_t place = 0; domain && place < record_->images.size(); ++place) {
        const PseudoPairedImage& image = record_->images[place];
        const QString text = toQt(image.image + ' ' + joined(image.detected, " "));
        const std::optional<std::size_t> index = indexOfItem(*domain, image.image);
        if (index && std::ranges::all_of(wanted, [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            })) {
            images.push_back({domain, *index});
            shown_.push_back(place);
        }
    }
    summary_->setText(
        !domain ? tr("The domain %1 is not in this workspace, or cannot be read.").arg(toQt(record_->domain))
                : tr("%1 of %2 training images of %3, each over the words that stand out for it. No true "
                     "pair of this domain chose the sentences.")
                      .arg(countText(std::ssize(images)), countText(std::ssize(record_->images)),
                           session_.domainTitle(record_->domain)));
    grid_->setImages(std::move(images),
                     [this](int row) { return toQt(joined(record_->images[shown_[row]].detected, ", ")); });
    showSentences(-1);
    const std::optional<ImageRef> selected = session_.selectedImage();
    if (!shown_.empty() && !(selected && grid_->reveal(*selected))) {
        grid_->reveal(grid_->images().front().ref());
    }
}

void PairsDialog::showSentences(int row) {
    sentences_->clear();
    if (row < 0 || row >= std::ssize(shown_)) {
        picture_->clear();
        detected_->clear();
        return;
    }
    const PseudoPairedImage& image = record_->images[shown_[row]];
    picture_->setImage({record_->domain, image.image});
    detected_->setText(tr("Detected in %1: %2").arg(toQt(image.image), toQt(joined(image.detected, ", "))));
    for (std::size_t rank = 0; rank < image.sentences.size(); ++rank) {
        const QString text = oneLine(record_->sentences[image.sentences[rank]]);
        auto* item = new QTreeWidgetItem(sentences_, {QString::number(image.scores[rank], 'f', 3), text});
        item->setToolTip(1, plainToolTip(text));
    }
}

} // namespace crosscap::captions
