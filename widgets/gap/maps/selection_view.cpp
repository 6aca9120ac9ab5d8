#include "gap/maps/selection_view.h"

#include "common/style/colors.h"
#include "common/work/task_bar.h"

namespace crosscap {

SelectionView::SelectionView(Session& session)
    : session_(session), heading_(new ElidedLabel({}, TextStyle::Heading)),
      hint_(paragraphLabel(
          tr("Hold Shift and drag around some points, or press Enter in the search box, to see "
             "their images here.\n\nDrag to pan. Scroll to zoom in, until the dots turn into "
             "pictures; a double click shows the whole map again."),
          TextStyle::Muted)),
      images_(new ImageGrid(session)), sentences_(new PointTable(session, tr("Selected sentences"))),
      form_(new QWidget), parent_(new QComboBox), name_(new QLineEdit), saved_(new Banner) {
    hint_->setAlignment(Qt::AlignTop);
    images_->setAccessibleName(tr("Selected images"));
    images_->setCellLayout(104, 2);
    parent_->setAccessibleName(tr("Domain to cut from"));
    parent_->setToolTip(plainToolTip(tr("A new domain takes its images from one domain.")));
    parent_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    name_->setAccessibleName(tr("Name of the new domain"));
    name_->setPlaceholderText(tr("New name"));
    saved_->setDismissable(true);
    auto* save = new QPushButton(tr("Save as domain"));
    save->setEnabled(false);

    auto* form = new QGridLayout(form_);
    form->setContentsMargins({});
    form->addWidget(parent_, 0, 0, 1, 2);
    form->addWidget(name_, 1, 0);
    form->addWidget(save, 1, 1);
    auto* captions = new QPushButton(tr("Show their captions"));
    connect(captions, &QPushButton::clicked, &session,
            [&session] { session.showPanel("captions.selection"); });
    form->addWidget(captions, 2, 0, 1, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(heading_);
    layout->addWidget(hint_, 1);
    layout->addWidget(images_, 2);
    layout->addWidget(sentences_, 1);
    layout->addWidget(form_);
    layout->addWidget(new TaskBar(saveTask_));
    layout->addWidget(saved_);

    connect(name_, &QLineEdit::textChanged, save,
            [save](const QString& text) { save->setEnabled(!text.trimmed().isEmpty()); });
    connect(name_, &QLineEdit::returnPressed, save, &QPushButton::click);
    connect(save, &QPushButton::clicked, this, &SelectionView::saveAsDomain);
    connect(&session, &Session::workspaceChanged, &saveTask_, &Task::cancel);
    connect(&session, &Session::imageSelected, images_, &ImageGrid::reveal);
    setSelection(nullptr, {});
}

void SelectionView::setSelection(const std::shared_ptr<const GapSample>& sample, const PointSet& points) {
    std::vector<GridImage> images;
    PointSet shown;
    PointTable::Column sentences{tr("Sentences without an image"), {}};
    std::map<std::size_t, std::int64_t> counts;
    for (const GapPoint& point : points) {
        const std::shared_ptr<const Domain>& domain = sample->domains[point.domain];
        if (sample->item(point) != nullptr) {
            images.push_back({domain, point.row});
            shown.push_back(point);
            ++counts[point.domain];
        } else {
            sentences.entries.push_back({point, toQt(domain->name)});
        }
    }
    parent_->clear();
    std::int64_t most = 0;
    for (const auto& [domain, count] : counts) {
        const std::string& name = sample->domains[domain]->name;
        parent_->addItem(colorDot(session_.domainColor(name)),
                         tr("%1 of %2").arg(countText(count), session_.domainTitle(name)), toQt(name));
        if (count > most) {
            most = count;
            parent_->setCurrentIndex(parent_->count() - 1);
        }
    }
    heading_->setText(points.empty() ? tr("Selection")
                                     : tr("%1 selected").arg(countText(std::ssize(points))));
    hint_->setVisible(points.empty());
    images_->setVisible(!images.empty());
    form_->setVisible(!images.empty());
    sentences_->setVisible(!sentences.entries.empty());
    saved_->clear();
    images_->setImages(std::move(images), [sample, shown = std::move(shown)](int row) {
        return toQt(sample->caption(shown[row])).simplified();
    });
    sentences_->setColumns(sample, {std::move(sentences)});
}

void SelectionView::saveAsDomain() {
    const std::string name = name_->text().trimmed().toStdString();
    const std::string parent = parent_->currentData().toString().toStdString();
    std::vector<std::string> ids;
    for (const GridImage& image : images_->images()) {
        if (image.domain->name == parent) {
            ids.push_back(image.item().id);
        }
    }
    const QString message =
        tr("%1 images of %2 are now the domain %3. Tick it in the list of domains to measure "
           "its gap.")
            .arg(countText(std::ssize(ids)), toQt(parent), toQt(name));
    saved_->clear();
    saveTask_.start(
        tr("Saving the domain"),
        [workspace = session_.workspace(), name, parent, ids = std::move(ids)](const Job&) {
            workspace.addSelection(name, parent, ids);
        },
        [this, message] {
            name_->clear();
            saved_->showMessage(Tone::Success, message);
            session_.reloadDomains();
        });
}

} // namespace crosscap
