#include "review/source_chooser.h"

#include "common/style/colors.h"

namespace crosscap {
namespace {

constexpr int isDomainRole = Qt::UserRole + 1;

} // namespace

SourceChooser::SourceChooser(Session& session, const ReviewModel& model) : session_(session), model_(model) {
    setAccessibleName(tr("Pictures to review"));
    setPlaceholderText(tr("Choose pictures"));
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(16);
    connect(&session, &Session::domainsChanged, this, &SourceChooser::relist);
    connect(this, &QComboBox::activated, this, [this] {
        Q_EMIT chosen(currentData().toString().toStdString(), currentData(isDomainRole).toBool());
    });
}

void SourceChooser::relist() {
    clear();
    if (!session_.hasWorkspace()) {
        return;
    }
    const Review* shown = model_.review();
    for (const auto& [name, file] : soundReviews(session_.workspace())) {
        if (file.domain.empty()) {
            addItem(style()->standardIcon(QStyle::SP_DirIcon), toQt(name), toQt(name));
            setItemData(count() - 1, plainToolTip(toQt(file.pictures)), Qt::ToolTipRole);
        }
    }
    setCurrentIndex(shown != nullptr ? findData(toQt(shown->name())) : -1);
    for (const auto& domain : session_.domains()) {
        addItem(colorDot(session_.domainColor(domain->name)), session_.domainTitle(domain->name),
                toQt(domain->name));
        setItemData(count() - 1, true, isDomainRole);
        if (shown != nullptr && shown->file().domain == domain->name) {
            setCurrentIndex(count() - 1);
        }
    }
}

} // namespace crosscap
