#include "common/text/choice_names.h"

#include "common/text/core_text.h"
#include "common/text/text.h"
#include "training/experiment.h"

#include <map>

namespace crosscap {
namespace {

struct ChoiceNames {
    Q_DECLARE_TR_FUNCTIONS(ChoiceNames)

public:
    static std::map<std::string, QString> ofMethods() {
        return {{"xe", tr("Plain training")},
                {"lsml", tr("Guided metric learning")},
                {"eisnet", tr("Triplets and jigsaws")},
                {"ccsa", tr("Class alignment")},
                {"mmd-aae", tr("Aligned autoencoder")},
                {"cl", tr("Contrastive learning")},
                {"scst", tr("Self-critical training")},
                {"coral", tr("Covariance alignment")},
                {"groupdro", tr("Worst source first")},
                {"compcap", tr("Composed phrases")},
                {"adversarial", tr("Show, Adapt and Tell")},
                {"pseudo-pairs", tr("Matched sentences")},
                {"text-only", tr("Sentences alone")},
                {"dcc", tr("Compositional captioner")},
                {"finetune", tr("Fine-tuning")},
                {"retrieval", tr("Nearest source text")},
                {"target-retrieval", tr("Nearest text")},
                {"nearest", tr("Nearest picture")},
                {"zero-shot", tr("Pretrained, as it is")},
                {"swap-store", tr("Target prompts")}};
    }

    struct Model {
        QString name;
        QString help;
    };

    static std::map<std::string, Model> ofModels() {
        return {
            {"transformer", {"Transformer", tr("Small, quick, and trained from scratch.")}},
            {"lstm", {"LSTM", tr("A recurrent decoder that reads one vector of the picture.")}},
            {"updown", {"Up-Down", tr("Two recurrent layers that attend to the picture's regions.")}},
            {"aoa", {"AoANet", tr("Attention on attention, with a recurrent decoder.")}},
            {"m2",
             {"Meshed-Memory", tr("A Transformer with memory slots, which reads every encoder layer.")}},
            {"prefix",
             {tr("Language model"), tr("A pretrained GPT-2 or Llama writes, with case and punctuation.")}},
            {"vlm",
             {tr("Vision-language model"),
              tr("A pretrained SmolVLM: the best with few pairs, and the slowest.")}}};
    }
};

QString withCode(const QString& name, const std::string& code) {
    return name.isEmpty() ? toQt(code) : name.toLower() == toQt(code) ? name : name + " (" + toQt(code) + ')';
}

} // namespace

QString methodTitle(const std::string& code) {
    return withCode(ChoiceNames::ofMethods()[code], code);
}

QString modelTitle(const std::string& code) {
    return withCode(ChoiceNames::ofModels()[code].name, code);
}

QString methodHelp(const std::string& code) {
    const std::vector<MethodInfo> methods = methodInfos();
    const auto found = std::ranges::find(methods, code, &MethodInfo::name);
    return found == methods.end() ? QString() : translatedCoreText(found->summary);
}

QString modelHelp(const std::string& code) {
    return ChoiceNames::ofModels()[code].help;
}

} // namespace crosscap
