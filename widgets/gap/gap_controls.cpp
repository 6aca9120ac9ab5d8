#include "gap/gap_controls.h"

#include "features/features.h"
#include "support/escaping.h"
#include "support/settings_file.h"

namespace crosscap {
namespace {

QSpinBox* countBox(const QString& name, const QString& help, int least, int most, std::int64_t value) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setToolTip(plainToolTip(help));
    box->setRange(least, most);
    box->setValue(static_cast<int>(value));
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

GapControls::GapControls(Session& session)
    : session_(session), domainsButton_(new QToolButton),
      samples_(countBox(tr("Samples"),
                        tr("The most points from one domain. A matrix takes equally many from each."), 2,
                        1'000'000, GapOptions().samples)),
      kernel_(new QComboBox), method_(new QComboBox), biased_(new QCheckBox(tr("Biased estimator"))),
      sigma_(new QDoubleSpinBox),
      permutations_(countBox(tr("Permutations"), tr("For the p-values; 0 for none."), 0,
                             MmdOptions::mostPermutations, MmdOptions().permutations)),
      perplexity_(countBox(tr("Perplexity"), tr("About how many neighbours t-SNE gives a point."), 1, 500,
                           std::lround(ProjectionOptions().perplexity))),
      iterations_(countBox(tr("Iterations"), tr("Steps of t-SNE's gradient descent."), 1, 100'000,
                           ProjectionOptions().iterations)),
      seed_(countBox(tr("Seed"), tr("Draws the samples, the permutations and the start of a map."), 0,
                     1'000'000'000, 0)),
      imageEncoder_(new QLineEdit), sentenceEncoder_(new QComboBox) {
    domainsButton_->setAccessibleName(tr("Domains"));
    domainsButton_->setPopupMode(QToolButton::InstantPopup);
    domainsButton_->setMenu(new QMenu(domainsButton_));
    samples_->setSingleStep(500);
    kernel_->setAccessibleName(tr("Kernel"));
    kernel_->addItems(
        {kernelTitle(Kernel::Gaussian), kernelTitle(Kernel::MultiScale), kernelTitle(Kernel::Linear)});
    method_->setAccessibleName(tr("Map"));
    method_->addItems({tr("t-SNE"), tr("PCA")});
    auto* more = new QToolButton;
    more->setText(tr("More…"));
    more->setAccessibleName(tr("More options"));
    QWidget* popup = moreOptions();
    connect(more, &QToolButton::clicked, popup, [more, popup] {
        popup->move(more->mapToGlobal(QPoint(more->width() - popup->sizeHint().width(), more->height())));
        popup->show();
    });

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(domainsButton_);
    for (QWidget* control : std::initializer_list<QWidget*>{samples_, kernel_, method_}) {
        row->addSpacing(6);
        row->addWidget(plainLabel(control->accessibleName(), TextStyle::Muted));
        row->addWidget(control);
    }
    row->addWidget(more);
    row->addStretch();

    connect(samples_, &QSpinBox::valueChanged, this, &GapControls::pointsChanged);
    connect(kernel_, &QComboBox::currentIndexChanged, this, [this](int index) {
        sigma_->setEnabled(static_cast<Kernel>(index) != Kernel::Linear);
        Q_EMIT kernelChanged();
    });
    connect(method_, &QComboBox::currentIndexChanged, this, &GapControls::projectionChanged);
    connect(&session, &Session::domainsChanged, this, &GapControls::listDomains);
    connect(&session, &Session::workspaceChanged, this, [this] {
        domains_.clear();
        {
            const QSignalBlocker blocker(this);
            adopt(defaults_);
            session_.memory().recall("gap", [this](const Json& kept) { adopt(kept); });
        }
        Q_EMIT pointsChanged();
    });
    for (const auto signal :
         {&GapControls::pointsChanged, &GapControls::kernelChanged, &GapControls::projectionChanged}) {
        connect(this, signal, this, [this] { session_.memory().keep("gap", choices()); });
    }
    defaults_ = choices();
    listDomains();
}

std::map<std::string, QSpinBox*> GapControls::counts() const {
    return {{"samples", samples_},
            {"permutations", permutations_},
            {"perplexity", perplexity_},
            {"iterations", iterations_},
            {"seed", seed_}};
}

Json GapControls::choices() const {
    Json chosen{{"domains", ticked_},
                {"kernel", kernel_->currentIndex()},
                {"map", method_->currentIndex()},
                {"biased", biased_->isChecked()},
                {"sigma", sigma_->value()},
                {"encoders", encoders_}};
    for (const auto& [key, box] : counts()) {
        chosen[key] = box->value();
    }
    return chosen;
}

void GapControls::adopt(const Json& chosen) {
    ticked_ = chosen.at("domains").get<std::map<std::string, bool>>();
    kernel_->setCurrentIndex(std::clamp(chosen.at("kernel").get<int>(), 0, kernel_->count() - 1));
    method_->setCurrentIndex(std::clamp(chosen.at("map").get<int>(), 0, method_->count() - 1));
    biased_->setChecked(chosen.at("biased").get<bool>());
    sigma_->setValue(chosen.at("sigma").get<double>());
    for (const auto& [key, box] : counts()) {
        box->setValue(chosen.at(key).get<int>());
    }
    encoders_ = chosen.at("encoders").get<Settings>();
    imageEncoder_->setText(toQt(chosen.at("encoders").value("encoder.image", "")));
    sentenceEncoder_->setEditText(toQt(chosen.at("encoders").value("encoder.sentence", "")));
}

QWidget* GapControls::moreOptions() {
    sigma_->setAccessibleName(tr("Bandwidth σ"));
    sigma_->setRange(0, 1e9);
    sigma_->setDecimals(4);
    sigma_->setSpecialValueText(tr("Median distance"));
    sigma_->setKeyboardTracking(false);
    imageEncoder_->setAccessibleName(tr("Image encoder"));
    sentenceEncoder_->setAccessibleName(tr("Sentence encoder"));
    sentenceEncoder_->setEditable(true);
    sentenceEncoder_->addItems(
        {QString(), bertEncoder, toQt(EncoderOptions().sentence), builtinSentenceEncoder});
    auto* copy = new QPushButton(tr("Copy as command"));

    auto* popup = new QFrame(this, Qt::Popup);
    popup->setFrameShape(QFrame::StyledPanel);
    auto* form = new QFormLayout(popup);
    form->addRow(QString(), biased_);
    for (QWidget* control : std::initializer_list<QWidget*>{sigma_, permutations_, perplexity_, iterations_,
                                                            seed_, imageEncoder_, sentenceEncoder_}) {
        form->addRow(control->accessibleName(), control);
    }
    form->addRow(QString(), copy);

    const auto readEncoders = [this] {
        Settings chosen{{"encoder.image", imageEncoder_->text().trimmed().toStdString()},
                        {"encoder.sentence", sentenceEncoder_->currentText().trimmed().toStdString()}};
        std::erase_if(chosen, [](const auto& entry) { return std::get<std::string>(entry.second).empty(); });
        if (std::exchange(encoders_, chosen) != chosen) {
            Q_EMIT pointsChanged();
        }
    };
    for (QLineEdit* edit : {imageEncoder_, sentenceEncoder_->lineEdit()}) {
        edit->setPlaceholderText(tr("The workspace's"));
        connect(edit, &QLineEdit::editingFinished, this, readEncoders);
    }
    connect(sentenceEncoder_, &QComboBox::activated, this, readEncoders);
    connect(seed_, &QSpinBox::valueChanged, this, &GapControls::pointsChanged);
    connect(biased_, &QCheckBox::toggled, this, &GapControls::kernelChanged);
    connect(sigma_, &QDoubleSpinBox::valueChanged, this, &GapControls::kernelChanged);
    connect(permutations_, &QSpinBox::valueChanged, this, &GapControls::kernelChanged);
    connect(perplexity_, &QSpinBox::valueChanged, this, &GapControls::projectionChanged);
    connect(iterations_, &QSpinBox::valueChanged, this, &GapControls::projectionChanged);
    connect(copy, &QPushButton::clicked, this, [this, popup] {
        QApplication::clipboard()->setText(command());
        popup->hide();
    });
    return popup;
}

void GapControls::listDomains() {
    QMenu& menu = *domainsButton_->menu();
    menu.clear();
    std::vector<std::shared_ptr<const Domain>> chosen;
    const std::vector<std::string> listed =
        session_.hasWorkspace() ? session_.workspace().domainNames() : std::vector<std::string>();
    for (const auto& domain : session_.domains()) {
        const std::string& name = domain->name;
        if (std::ranges::count(listed, name) == 0) {
            continue;
        }
        // A new selection stays out, so that the map from which it was cut stays as it is for the next one.
        const bool ticked =
            ticked_.contains(name) ? ticked_[name] : session_.workspace().entry(name).parent.empty();
        QAction* action = menu.addAction(plainButtonText(session_.domainTitle(name)));
        action->setCheckable(true);
        action->setChecked(ticked);
        connect(
            action, &QAction::toggled, this,
            [this, name](bool checked) {
                ticked_[name] = checked;
                listDomains();
            },
            Qt::QueuedConnection);
        if (ticked) {
            chosen.push_back(domain);
        }
    }
    domainsButton_->setText(tr("%1 of %2 domains").arg(chosen.size()).arg(menu.actions().size()));
    if (std::exchange(domains_, chosen) != chosen) {
        Q_EMIT pointsChanged();
    }
}

GapOptions GapControls::options() const {
    GapOptions options{.samples = samples_->value(),
                       .mmd = {.kernel = static_cast<Kernel>(kernel_->currentIndex()),
                               .biased = biased_->isChecked(),
                               .permutations = permutations_->value(),
                               .seed = static_cast<std::uint64_t>(seed_->value())},
                       .encoders = encoders_};
    if (sigma_->value() > 0 && options.mmd.kernel != Kernel::Linear) {
        options.mmd.sigma = sigma_->value();
    }
    for (const auto& domain : domains_) {
        options.domains.push_back(domain->name);
    }
    return options;
}

ProjectionOptions GapControls::projection() const {
    return {static_cast<ProjectionMethod>(method_->currentIndex()), static_cast<double>(perplexity_->value()),
            iterations_->value(), static_cast<std::uint64_t>(seed_->value())};
}

QString GapControls::command() const {
    const GapOptions chosen = options();
    QStringList names;
    for (const std::string& name : chosen.domains) {
        names << toQt(name);
    }
    QStringList words{"crosscap"};
    if (session_.hasWorkspace()) {
        words << "-C" << toQt(session_.workspace().folder());
    }
    words << "gap" << "--domains=" + names.join(',') << "--samples" << QString::number(chosen.samples)
          << "--kernel" << toQt(kernelNames[kernel_->currentIndex()]) << "--permutations"
          << QString::number(chosen.mmd.permutations) << "--seed" << QString::number(chosen.mmd.seed);
    if (chosen.mmd.sigma) {
        words << "--sigma" << QString::number(*chosen.mmd.sigma, 'g', 15);
    }
    if (chosen.mmd.biased) {
        words << "--biased";
    }
    for (const auto& [key, value] : chosen.encoders) {
        words << "--set" << toQt(key + '=' + settingText(value));
    }
    std::ranges::transform(words, words.begin(),
                           [](const QString& word) { return toQt(shellWord(word.toStdString())); });
    return words.join(' ');
}

QString GapControls::kernelTitle(Kernel kernel) {
    switch (kernel) {
    case Kernel::Gaussian:
        return tr("Gaussian");
    case Kernel::MultiScale:
        return tr("Multi-scale");
    case Kernel::Linear:
        return tr("Linear");
    }
    return {};
}

} // namespace crosscap
