#include "captions/controls/scope_bar.h"

#include "common/style/colors.h"

#include <QBoxLayout>

namespace crosscap::captions {
namespace {

constexpr int domainRole = Qt::UserRole;
constexpr int kindRole = Qt::UserRole + 1;

} // namespace

ScopeBar::ScopeBar(Session& session) : session_(session), images_(new QComboBox), split_(new QComboBox) {
    images_->setAccessibleName(tr("Images"));
    images_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    split_->setAccessibleName(tr("Split"));
    split_->addItem(tr("Test split"), static_cast<int>(EvaluatedSplit::Test));
    split_->addItem(tr("Validation split"), static_cast<int>(EvaluatedSplit::Val));
    split_->addItem(tr("All images"), static_cast<int>(EvaluatedSplit::All));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (QComboBox* box : {images_, split_}) {
        box->setMinimumWidth(76);
        layout->addWidget(box);
    }

    connect(this, &ScopeBar::changed, this, [this] { split_->setEnabled(kind() == Scope::Kind::Split); });
    connect(images_, &QComboBox::currentIndexChanged, this, &ScopeBar::changed);
    connect(split_, &QComboBox::currentIndexChanged, this, &ScopeBar::changed);
    for (const QComboBox* box : {images_, split_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ScopeBar::remember);
    }
    connect(&session, &Session::domainsChanged, this, [this] {
        fill();
        if (session_.hasWorkspace() && !session_.domainsTask().isRunning() && !recalled_) {
            session_.memory().recall("scope", [this](const Json& kept) { recall(kept); });
            recalled_ = true;
        }
    });
    connect(&session, &Session::selectedImagesChanged, this, &ScopeBar::fill);
    connect(&session, &Session::panelRequested, this, [this](const QString& id) {
        if (id == "captions.selection") {
            choose(Scope::Kind::Selection);
        }
    });
    connect(&session, &Session::workspaceChanged, this, [this] {
        recalled_ = false;
        picked_.clear();
        split_->setCurrentIndex(0);
        images_->setCurrentIndex(0);
    });
    fill();
}

Scope ScopeBar::scope(const std::string& target) const {
    if (kind() != Scope::Kind::Split) {
        return {.kind = kind(), .images = kind() == Scope::Kind::Picked ? picked_ : selection()};
    }
    const std::string domain = images_->currentData(domainRole).toString().toStdString();
    return {.domain = domain.empty() ? target : domain,
            .split = static_cast<EvaluatedSplit>(split_->currentData().toInt())};
}

void ScopeBar::pick(const std::vector<DomainImage>& images) {
    std::set<std::string> keys;
    std::vector<DomainImage> all = images;
    all.insert(all.end(), picked_.begin(), picked_.end());
    picked_.clear();
    for (const DomainImage& image : all) {
        if (keys.insert(image.key()).second) {
            picked_.push_back(image);
        }
    }
    fill();
    choose(Scope::Kind::Picked);
    remember();
}

void ScopeBar::remember() {
    if (!recalled_) {
        return;
    }
    Json picked = Json::array();
    for (const DomainImage& image : picked_) {
        const ImageRef ref{image.domain->name, image.item().id};
        picked.push_back(session_.item(ref) != nullptr ? Json{{"domain", ref.domain}, {"id", ref.id}}
                                                       : Json{{"file", image.item().file.string()}});
    }
    session_.memory().keep("scope", {{"domain", images_->currentData(domainRole).toString().toStdString()},
                                     {"split", split_->currentIndex()},
                                     {"shows_picked", kind() == Scope::Kind::Picked},
                                     {"picked", std::move(picked)}});
}

void ScopeBar::recall(const Json& kept) {
    const auto loose = std::make_shared<Domain>(Domain{.name = "pictures"});
    for (const Json& image : kept.at("picked")) {
        const std::shared_ptr<const Domain> domain = session_.domain(image.value("domain", ""));
        if (const std::string file = image.value("file", ""); !file.empty()) {
            picked_.push_back({loose, loose->items.size()});
            loose->items.push_back({.id = file, .image = file, .file = file});
        } else if (const auto index = domain ? indexOfItem(*domain, image.at("id")) : std::nullopt) {
            picked_.push_back({domain, *index});
        }
    }
    fill();
    images_->setCurrentIndex(
        std::max(0, images_->findData(toQt(kept.at("domain").get<std::string>()), domainRole)));
    split_->setCurrentIndex(std::clamp(kept.at("split").get<int>(), 0, split_->count() - 1));
    if (kept.at("shows_picked").get<bool>()) {
        choose(Scope::Kind::Picked);
    }
}

Scope::Kind ScopeBar::kind() const {
    return static_cast<Scope::Kind>(images_->currentData(kindRole).toInt());
}

std::vector<DomainImage> ScopeBar::selection() const {
    std::vector<DomainImage> images;
    for (const auto& domain : session_.domains()) {
        for (const ImageRef& image : session_.selectedImages()) {
            if (const auto index =
                    image.domain == domain->name ? indexOfItem(*domain, image.id) : std::nullopt) {
                images.push_back({domain, *index});
            }
        }
    }
    return images;
}

void ScopeBar::fill() {
    {
        const QSignalBlocker blocker(images_);
        const Scope::Kind kindBefore = kind();
        const QString domainBefore = images_->currentData(domainRole).toString();
        images_->clear();
        const auto add = [&](const QString& text, Scope::Kind kind, const std::string& domain = {}) {
            images_->addItem(domain.empty() ? QIcon() : colorDot(session_.domainColor(domain)), text,
                             toQt(domain));
            images_->setItemData(images_->count() - 1, static_cast<int>(kind), kindRole);
            if (kind == kindBefore && toQt(domain) == domainBefore) {
                images_->setCurrentIndex(images_->count() - 1);
            }
        };
        add(tr("The run's target"), Scope::Kind::Split);
        for (const auto& domain : session_.domains()) {
            add(session_.domainTitle(domain->name), Scope::Kind::Split, domain->name);
        }
        if (!session_.selectedImages().empty()) {
            add(tr("Selected images (%1)").arg(session_.selectedImages().size()), Scope::Kind::Selection);
        }
        if (!picked_.empty()) {
            add(tr("Picked pictures (%1)").arg(picked_.size()), Scope::Kind::Picked);
        }
    }
    Q_EMIT changed();
}

void ScopeBar::choose(Scope::Kind kind) {
    if (const int index = images_->findData(static_cast<int>(kind), kindRole); index >= 0) {
        images_->setCurrentIndex(index);
    }
}

} // namespace crosscap::captions
