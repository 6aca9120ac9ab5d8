#pragma once

#include "data/sample.h"
#include "harness/tiny.h"
#include "runs/run.h"
#include "training/experiment.h"

namespace crosscap::test {

/// A workspace with the domains a, b and target, of a few synthetic images each, which it keeps in data/.
inline Workspace smallWorkspace(const fs::path& folder) {
    Workspace workspace = Workspace::create(folder);
    const std::vector<std::string> names = writeSample(folder / "data", {.imagesPerDomain = 30}, {});
    workspace.add("a", {.path = folder / "data" / names[0]});
    workspace.add("b", {.path = folder / "data" / names[1]});
    workspace.add("target", {.path = folder / "data" / names.back()});
    return workspace;
}

/// Adds the pictures and sentences of `from` again, with no pairing between them.
inline void addUnpaired(const Workspace& workspace, const std::string& name, const std::string& from) {
    const fs::path folder = workspace.folder() / "data" / name;
    fs::create_directories(folder);
    std::string sentences;
    for (const Item& item : workspace.domain(from)->items) {
        fs::copy_file(item.file, folder / item.file.filename());
        sentences += item.captions.front() + '\n';
    }
    writeFileAtomically(folder / "sentences.txt", sentences);
    workspace.add(name, {.path = folder});
}

/// With these, any model and method takes its steps there in a moment.
inline Settings smallSettings(Settings chosen = {}) {
    chosen.insert({{"target", "target"},
                   {"encoder.image", "builtin-patches"},
                   {"encoder.sentence", "builtin-words"},
                   {"train.steps", std::int64_t{20}},
                   {"train.images", std::int64_t{8}},
                   {"vocabulary.min_count", std::int64_t{1}},
                   {"validation.count", std::int64_t{2}},
                   {"decode.max_words", std::int64_t{12}},
                   {"lsml.bank", std::int64_t{48}}});
    chosen.merge(tinyNetworks(allSettings()));
    return chosen;
}

inline std::string lastWeights(const Run& run) {
    return readFile(run.weightsFile(run.checkpointSteps().back()));
}

inline Job stoppingAt(std::int64_t step) {
    const std::stop_source source;
    return {source.get_token(), [source = source, step](const Progress& progress) mutable {
                if (progress.task.starts_with("Training") && progress.done >= step) {
                    source.request_stop();
                }
            }};
}

/// A data-driven test's columns "method" and "model": each method that trains and that `wanted` takes, with
/// its own model (an empty name) and with both pretrained ones.
inline void addMethodRows(const std::function<bool(Protocol)>& wanted) {
    QTest::addColumn<QString>("method");
    QTest::addColumn<QString>("model");
    for (const MethodInfo& info : methodInfos()) {
        for (const std::string model : {"", "prefix", "vlm"}) {
            if (info.trains && wanted(info.protocol) && (model.empty() || info.name != "dcc") &&
                (model != "vlm" || info.name != "text-only")) {
                QTest::newRow((model.empty() ? info.name : info.name + '-' + model).c_str())
                    << QString::fromStdString(info.name) << QString::fromStdString(model);
            }
        }
    }
}

/// Of such a row, whose tag can name its run.
inline Settings fetchMethod() {
    QFETCH(QString, method);
    QFETCH(QString, model);
    Settings chosen{{"method", method.toStdString()}};
    if (method == "text-only") {
        chosen["encoder.image"] = tinyModel("siglip").string();
    } else if (model == "vlm") {
        chosen["pairs.match"] = "detectors"; // its joint space would be a download
    }
    if (!model.isEmpty()) {
        chosen.insert(
            {{"model", model.toStdString()}, {"adversarial.max_words", 6}, {"decode.max_words", 4}});
    }
    return chosen;
}

} // namespace crosscap::test
