#pragma once

#include "common/controls/controls.h"
#include "common/pictures/picture_view.h"
#include "inference/caption_source.h"

#include <QLineEdit>

namespace crosscap::captions {

/// A run's critics on the selected image, with its caption or with any sentence that is typed.
class CriticPane : public Card {
    Q_OBJECT

public:
    explicit CriticPane(Session& session);

    void setRun(const std::string& run);
    /// What it shows; nothing while the critics have not answered.
    const std::optional<CriticOpinion>& opinion() const { return opinion_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Bars;
    struct Model;

    void forgetModel();
    void ask();
    void showOpinion(std::optional<CriticOpinion> opinion, const QString& status = {});

    Session& session_;
    std::string run_;
    PictureView* picture_;
    QLineEdit* sentence_;
    QLabel* status_;
    Bars* words_;
    Bars* domain_;
    Bars* multimodal_;
    std::optional<CriticOpinion> opinion_;
    std::shared_ptr<Model> model_; ///< of that run; only the task's works use it
    QTimer typingTimer_;
    Task task_;
};

} // namespace crosscap::captions
