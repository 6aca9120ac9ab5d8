// The panels with the pretrained captioners, on tiny backbones.
#include "captions/captions_panel.h"
#include "captions/table/caption_table.h"
#include "captions/table/word_popup.h"
#include "common/controls/model_dialog.h"
#include "common/controls/settings_form.h"
#include "gap/gap_panel.h"
#include "harness/mock_hub.h"
#include "harness/small_sample.h"
#include "splits/splits_panel.h"
#include "training/pretrained_models.h"
#include "training/training.h"
#include "widgets/fixture.h"

#include <QAction>
#include <QSignalSpy>

#include <fstream>
#include <sstream>

using namespace crosscap;
using namespace crosscap::test;

class PretrainedPanelsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");

    void show(Session& session, QWidget& panel) {
        openAndWait(session, workspace_);
        panel.resize(1340, 700);
        panel.show();
    }

private Q_SLOTS:
    void theFormSizesADownloadAndGivesTheReasonOfARefusal() {
        const MockHub hub({.files = {{"model.safetensors", std::string(3000000, 'x')}}});
        isolateHubClient(scratch_ / "home", hub.url());
        Session session;
        SplitsPanel panel(session);
        show(session, panel);
        session.setDraft(smallSettings({{"model", "prefix"}, {"prefix.language_model", MockHub::model}}), {});
        WAIT_FOR(visibleText(panel).find("downloads owner/model (3 MB)") != std::string::npos);
        screenshot(panel, "splits-download");

        session.setDraft(smallSettings({{"model", "vlm"}, {"vlm.lora_rank", 0}, {"vlm.soft_tokens", 2}}), {});
        WAIT_FOR(visibleText(panel).find("downloads") == std::string::npos);
        VERIFY_CONTAINS(visibleText(panel), "frozen connector");
        QVERIFY(!child<QPushButton>(panel, "Start training").isEnabled());
        isolateHubClient(scratch_ / "home");
    }

    void gapAsksBeforeItDownloads() {
        const MockHub hub({.files = {{"model.safetensors", std::string(3000000, 'x')}}});
        isolateHubClient(scratch_ / "gap-home", hub.url());
        const fs::path folder = smallWorkspace(scratch_ / "gap").folder();
        std::string text = readFile(folder / "crosscap.toml");
        const std::string header = "\n[settings]\n";
        text += text.find(header) == std::string::npos ? header : "";
        writeFileAtomically(
            folder / "crosscap.toml",
            text.insert(text.find(header) + header.size(),
                        "encoder.image = 'owner/model'\nencoder.sentence = 'builtin-words'\n"));
        Session session;
        GapPanel panel(session);
        panel.show();
        openAndWait(session, Workspace::open(folder));
        WAIT_FOR(visibleText(panel).find("measured with owner/model (3 MB)") != std::string::npos);
        QVERIFY(child<QPushButton>(panel, "Download and measure").isVisible());
        Task::waitForAll();
        QCOMPARE(pendingDownloads(session.workspace(), {{MockHub::model}}, {}).size(), 1U);
        isolateHubClient(scratch_ / "home");
    }

    void aWordHasItsProbabilityAndAlternatives() {
        train(workspace_, "vlm", smallSettings({{"model", "vlm"}, {"method", "xe"}, {"train.rate", 0.01}}),
              {});
        Session session;
        CaptionsPanel panel(session);
        show(session, panel);
        auto& table = *panel.findChild<captions::CaptionTable*>();
        WAIT_FOR(table.model()->rowCount() > 0);
        table.setCurrentIndex(table.model()->index(0, captions::CaptionModel::firstCaptionColumn));
        QTest::keyClick(&table, Qt::Key_BracketRight);
        auto& popup = *panel.findChild<captions::WordPopup*>();
        WAIT_FOR(popup.insight() != nullptr);
        QCOMPARE(popup.insight()->alternatives.size(), 5U);
        QCOMPARE(popup.insight()->attention.size(), 4U);

        const auto holdsModel = [] {
            const std::string maps = (std::ostringstream() << std::ifstream("/proc/self/maps").rdbuf()).str();
            return maps.find("smolvlm/model.safetensors") != std::string::npos;
        };
        QVERIFY(holdsModel());
        Q_EMIT popup.findChild<Task*>()->rested();
        WAIT_FOR(!holdsModel());
    }

    void theFormOffersTheKnownModels() {
        SettingsForm form;
        form.setSettings({findSetting(allSettings(), "vlm.model")}, {});
        form.show();
        QSignalSpy edits(&form, &SettingsForm::edited);
        child<QLineEdit>(form, "vlm.model").actions().at(0)->trigger();
        auto& dialog = *form.findChild<ModelDialog*>();
        auto& known = child<QTreeWidget>(dialog, "Known models");
        WAIT_FOR(known.currentItem() != nullptr);
        QCOMPARE(known.currentItem()->text(0), child<QLineEdit>(form, "vlm.model").text());
        known.setCurrentItem(known.findItems("Qwen/Qwen3-VL-2B-Instruct", Qt::MatchExactly).at(0));
        screenshot(dialog, "models");
        dialog.accept();
        QCOMPARE(edits.at(0).at(1).value<std::optional<SettingValue>>(),
                 SettingValue("Qwen/Qwen3-VL-2B-Instruct"));
    }
};

CROSSCAP_TEST(PretrainedPanelsTest)
#include "pretrained_test.moc"
