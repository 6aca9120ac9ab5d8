// Each setting that a method accepts changes what it learns, and none that it refuses does.
#include "harness/small_sample.h"
#include "inference/caption_source.h"
#include "runs/events.h"
#include "support/hash.h"
#include "support/strings.h"
#include "training/internal/checkpoint.h"
#include "training/training.h"

#include <set>

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// Those of methods, models and updates. The others choose the data, or are read after training.
bool bearsOnLearning(const SettingSpec& spec) {
    const std::string section = spec.key.substr(0, spec.key.find('.'));
    const std::set<std::string> elsewhere{"decode", "validation", "checkpoints", "log",
                                          "split",  "encoder",    "vocabulary"};
    return section != spec.key && !elsewhere.contains(section) && !spec.key.ends_with("model");
}

/// Values unlike `now`, of which at least one is to show in a few steps.
std::vector<SettingValue> otherValues(const SettingSpec& spec, const SettingValue& now) {
    std::vector<SettingValue> values;
    if (const auto* whole = std::get_if<std::int64_t>(&now)) {
        values = {*whole + 4, static_cast<std::int64_t>(spec.range->low), *whole / 2, std::int64_t{1},
                  std::int64_t{30}};
    } else if (const auto* real = std::get_if<double>(&now)) {
        values = {std::max(*real / 8, spec.range->low),
                  *real == 0 ? 0.01 : *real * 4,
                  0.2,
                  0.5,
                  0.9,
                  spec.range->low};
    } else if (const auto* flag = std::get_if<bool>(&now)) {
        values = {!*flag};
    } else if (!spec.choices.empty()) {
        values.assign(spec.choices.begin(), spec.choices.end());
    } else {
        values = {std::string(spec.key == "critics.filters" ? "2x8" : "red,circle,square")};
    }
    std::erase(values, now);
    return values;
}

} // namespace

class SettingEffectsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::set<std::string> shown_; ///< the keys outside train.* that each method has been seen to follow

    /// The settings of a whole workspace, which apply where they can.
    static Settings based(Settings own) {
        own.insert({{"train.steps", 10},
                    {"validation.count", 1},
                    {"validation.images", 2},
                    {"checkpoints.keep", 0},
                    {"split.train_cap", 12},
                    {"train.images", 16},
                    {"classes.count", 3},
                    {"decode.max_words", 6},
                    {"adversarial.images", 4},
                    {"transformer.encoder_layers", 1},
                    {"transformer.decoder_layers", 1},
                    {"encoder.grid", 2}});
        return smallSettings(own);
    }

    /// Its weights and its records.
    std::string outcomeOf(const Settings& chosen) {
        fs::remove_all(workspace_.runsFolder() / "tried");
        train(workspace_, "tried", chosen, {});
        const Run run = Run::open(workspace_, "tried");
        Digest sum;
        for (const auto& [name, tensor] : readChecked(run.weightsFile(run.checkpointSteps().back())).second) {
            sum.add(name).add({static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()});
        }
        for (const fs::directory_entry& entry : fs::directory_iterator(run.folder())) {
            if (entry.path().extension() == ".jsonl" && entry.path() != run.eventsFile()) {
                sum.add(readFile(entry.path()));
            }
        }
        if (!run.plan().trains() || run.plan().composes) {
            for (const auto& caption : openCaptionSource(workspace_, {"tried"})
                                           ->caption(*workspace_.domain("target"), {0, 1, 2}, {})) {
                sum.add(caption->text)
                    .add(caption->neighbours.empty() ? "" : std::to_string(caption->neighbours[0].weight));
            }
        }
        return sum.text();
    }

    bool takesEffectOrIsRefused(const SettingSpec& spec, Settings chosen, const Experiment& experiment,
                                const std::string& usual) {
        for (const auto& [key, value] : spec.implied) {
            chosen.erase(key);
        }
        // What it implies must not pass for its own effect.
        const Settings implying = overlaid(chosen, {{spec.key, experiment.settings.at(spec.key)}});
        const std::string before = spec.implied.empty() ? usual : outcomeOf(implying);
        bool isRefused = true;
        for (const SettingValue& value : otherValues(spec, experiment.settings.at(spec.key))) {
            std::string after;
            inputErrorOf([&] { after = outcomeOf(overlaid(chosen, {{spec.key, value}})); });
            if (!after.empty() && after != before) {
                return true;
            }
            isRefused = isRefused && after.empty();
        }
        return isRefused;
    }

private Q_SLOTS:
    void initTestCase() {
        // Sources of one size would be mixed alike in every way.
        const std::vector<Item> items = workspace_.domain("b")->items;
        for (const Item& item : items | std::views::drop(8)) {
            fs::remove(item.file);
        }
        train(workspace_, "source", based({{"method", "xe"}}), {});
    }

    void aSettingTakesEffectOrIsRefused_data() {
        QTest::addColumn<QStringList>("assignments");
        const QString joint = "encoder.image=" + QString::fromStdString(tinyModel("siglip"));
        const auto add = [](const QString& name, const QStringList& more = {}) {
            QTest::newRow(qPrintable(name))
                << QStringList(more + QStringList("method=" + name.section(' ', 0, 0)));
        };
        // First, since with all pairs finetune.unpaired finds no picture to add.
        add("finetune on few", {joint, "finetune.pairs=3", "finetune.unpaired=true"});
        for (const MethodInfo& info : methodInfos()) {
            const QString name = QString::fromStdString(info.name);
            if (info.name == "text-only" || info.name.ends_with("retrieval")) {
                add(name, {joint});
            } else if (info.name == "pseudo-pairs") {
                add(name, {"pairs.share=0.5"}); // or else these small batches hold one picture of each source
            } else if (info.name == "scst") {
                add(name, {"scst.share=0.2"});      // or else its stage has one step, and nothing to average
            } else if (info.name != "swap-store") { // its own settings are its origin's
                add(name);
            }
        }
        for (const QString method : {"adversarial", "finetune", "scst", "cl"}) {
            add(method + " from a run", {"from=source"});
        }
        add("adversarial alone", {"from=source", "adversarial.teacher_forcing=0",
                                  "pairs.adversarial_weight=0", "critics.use=domain"});
        add("adversarial jointly", {joint});
        add("pseudo-pairs jointly", {joint});
        add("pseudo-pairs with critics", {joint, "pseudo-pairs.adversarial=1"});
        add("lsml by quantiles", {"lsml.thresholds=quantiles", "lsml.guidance=sentence"});
        add("xe with prompts", {joint, "model=prefix", "prefix.retrieved=1"});
    }

    void aSettingTakesEffectOrIsRefused() {
        QFETCH(QStringList, assignments);
        Settings own;
        for (const QString& assignment : assignments) {
            own.insert(parseAssignment(assignment.toStdString()));
        }
        const Settings chosen = checkedSettings(based(own), allSettings());
        const Experiment experiment = draftExperiment(workspace_, chosen);
        const std::string usual = outcomeOf(chosen);
        const std::string method = settingText(own.at("method"));

        std::vector<std::string> withoutEffect;
        Settings refused = chosen;
        for (const SettingSpec& spec : filtered(experiment.specs, bearsOnLearning)) {
            const bool ofModel = experiment.plan.hasCaptioner() &&
                                 spec.key.starts_with(settingText(experiment.settings.at("model")) + '.');
            if (experiment.idle.contains(spec.key)) {
                VERIFY_CONTAINS(inputErrorOf([&] { experiment.refuseIdle({{spec.key, spec.defaultValue}}); }),
                                spec.key + " has no effect: ");
                // Another value of these is refused even from the workspace.
                if (spec.implied.empty() && spec.key != "pseudo-pairs.rounds" &&
                    (!ofModel || experiment.plan.trains())) {
                    refused[spec.key] = otherValues(spec, experiment.settings.at(spec.key)).front();
                }
            } else if (ofModel && own.contains("from") && !spec.key.ends_with("dropout")) {
                continue; // another value is refused, as another network
            } else if (spec.key.starts_with("train.") ||
                       shown_.insert((ofModel && !spec.key.ends_with("dropout") ? "" : method) + spec.key)
                           .second) {
                if (!takesEffectOrIsRefused(spec, chosen, experiment, usual)) {
                    withoutEffect.push_back(spec.key);
                }
            }
        }
        QVERIFY2(withoutEffect.empty(), joined(withoutEffect, " ").c_str());
        QCOMPARE(outcomeOf(refused), usual);
    }
};

CROSSCAP_TEST(SettingEffectsTest)
#include "setting_effects_test.moc"
