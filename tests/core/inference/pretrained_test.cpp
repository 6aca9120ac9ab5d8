// Runs of the pretrained captioners, on tiny backbones.
#include "harness/mock_hub.h"
#include "harness/small_sample.h"
#include "inference/caption_source.h"
#include "inference/internal/sources.h"
#include "inference/loose_images.h"
#include "inference/peft_export.h"
#include "pretrained/language/language_model.h"
#include "tensors/devices.h"
#include "training/pretrained_models.h"
#include "training/training.h"

#include <QRegularExpression>

namespace crosscap::test {

class PretrainedRunsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::shared_ptr<const Domain> target_ = workspace_.domain("target");

    Run trained(const std::string& name, Settings chosen) {
        chosen.insert({{"method", "xe"}, {"precision", "fp32"}});
        if (!fs::exists(workspace_.runsFolder() / name)) {
            train(workspace_, name, smallSettings(chosen), {});
        }
        return Run::open(workspace_, name);
    }

    Run withStore() {
        return trained(
            "store",
            {{"model", "prefix"}, {"prefix.retrieved", 2}, {"encoder.image", tinyModel("siglip").string()}});
    }

    std::vector<std::string> captionsOf(const Run& run, const Settings& overrides = {}) {
        std::vector<std::string> texts;
        for (const auto& caption : openCaptionSource(workspace_, {run.name(), {}, overrides})
                                       ->caption(*target_, {0, 1, 2, 3}, {})) {
            texts.push_back(caption.value().text);
        }
        return texts;
    }

    /// The sentences in the prompt of an image.
    std::string promptOf(const Run& run, const Domain& domain, std::size_t image) {
        const LoadedNetwork loaded = loadNetwork(workspace_, run, {}, {});
        PictureFeed feed(workspace_.cacheFolder(), run.settings(), run.plan(), StoreGuard::kept(run));
        ImageSet images(std::make_shared<Domain>(domain), feed.features(domain, {image}, {}), {image});
        feed.addPrompts(images, loaded.network->codec(), {}, {});
        return loaded.network->codec().text(*images.retrieved(0));
    }

    std::string refusal(const Settings& chosen) {
        return inputErrorOf([&] { resolveExperiment(workspace_, smallSettings(chosen)); });
    }

private Q_SLOTS:
    void zeroShotWritesWhatTransformersWrites() {
        const Json expected = readJsonFile(tinyModel("smolvlm") / "expected.json");
        const Run run = trained("zero", {{"method", "zero-shot"},
                                         {"vlm.prompt", expected.at("prompt").get<std::string>()},
                                         {"decode.decoder", "greedy"},
                                         {"decode.max_words", 50}});
        QVERIFY(readOptions<ExperimentOptions>(run.settings()).sources.empty());
        const std::string caption = openCaptionSource(workspace_, {run.name()})
                                        ->caption(looseImages({tinyModel("picture.png")}), {0}, {})
                                        .at(0)
                                        .value()
                                        .text;
        const std::string reference = expected.at("caption");
        QVERIFY(reference.size() > 15);
        QCOMPARE(caption.substr(0, reference.size()), reference);
        QVERIFY(captionsOf(run) != captionsOf(run, {{"vlm.prompt", "What is this?"}}));

        const std::string weights = readFile(run.weightsFile(1));
        fs::remove(run.weightsFile(1));
        QVERIFY(resumeTraining(workspace_, "zero", {}).finished);
        QVERIFY(readFile(run.weightsFile(1)) == weights);
    }

    void aPromptCannotSpellAMarker() {
        const auto language = pretrained::LanguageModel::open(tinyModel("smolvlm"), {}, {}).load("", {});
        const WordIds tokens = language->pieces().split("<end_of_utterance>\nAssistant:<image>");
        QVERIFY(std::ranges::max(tokens) < language->pieces().sayable() && tokens.size() > 20);
    }

    void itLearnsToWriteCaptionsAsTheyAreWritten() {
        const std::vector<std::string> texts{"A RED circle, 猫!", "It's blue."};
        std::string rows;
        for (std::size_t image = 0; image < texts.size(); ++image) {
            const fs::path& file = target_->items[image].file;
            scratch_.write("two" / file.filename(), readFile(file));
            rows += toJsonText({{"file_name", file.filename()}, {"text", texts[image]}}) + '\n';
        }
        workspace_.add("two", {.path = scratch_.write("two/metadata.jsonl", rows).parent_path()});
        const Run run = trained("two", {{"model", "prefix"},
                                        {"method", "finetune"},
                                        {"target", "two"},
                                        {"finetune.pretraining", 0.0},
                                        {"finetune.rate", 0.01},
                                        {"train.steps", 150},
                                        {"split.val", 0.0},
                                        {"split.test", 0.0}});
        workspace_.remove("two");
        const auto model = openCaptionSource(workspace_, {run.name()});
        const auto captions = model->caption(*target_, {0, 1}, {});
        QCOMPARE(captions[0].value().text, texts[0]);
        QCOMPARE(captions[1].value().text, texts[1]);
        const std::vector<WordInsight> insights = model->explain(*target_, 0, texts[0]);
        QCOMPARE(insights.size(), tokenize(texts[0]).size());
        QCOMPARE(captions[0]->words.size(), insights.size());
        QCOMPARE(insights[1].alternatives.at(0).word, "RED");
        VERIFY_NEAR(insights[1].chosen.probability, captions[0]->words[1].probability, 1e-4);
        VERIFY_NEAR(insights[1].chosen.probability, insights[1].alternatives[0].probability, 1e-4);
    }

    void theMetricLossReachesTrainedWeights_data() {
        QTest::addColumn<QString>("model");
        QTest::newRow("prefix") << "prefix";
        QTest::newRow("vlm") << "vlm";
    }
    void theMetricLossReachesTrainedWeights() {
        QFETCH(QString, model);
        const auto embeddings = [&](double rate) {
            const Run run = trained("metric-" + model.toStdString() + std::to_string(rate > 1e-6),
                                    {{"model", model.toStdString()},
                                     {"method", "lsml"},
                                     {"lsml.alpha", 0.0},
                                     {"train.weight_decay", 0.0},
                                     {"train.rate", rate},
                                     {"validation.select", "last"}});
            return at::tensor(
                openCaptionSource(workspace_, {run.name()})->embed(*target_, {0, 1}, {}).values);
        };
        QVERIFY((embeddings(0.01) - embeddings(1e-9)).abs().max().item<double>() > 0.01);
    }

    void aCheckpointHoldsOnlyWhatWasTrained() {
        fs::copy(tinyModel("llama"), scratch_ / "llama");
        const Run run =
            trained("llama", {{"model", "prefix"}, {"prefix.language_model", (scratch_ / "llama").string()}});
        for (const auto& [name, tensor] : readSelectedWeights(run).tensors) {
            QVERIFY2(QString::fromStdString(name).contains(
                         QRegularExpression("^captioner.(lora|encoder_|soft_prompt|token_bias)")),
                     name.c_str());
        }
        const LoadedNetwork one = loadNetwork(workspace_, run, {}, {});
        const LoadedNetwork other = loadNetwork(workspace_, run, {}, {});
        QCOMPARE(one.network->captioner().shape().backbone, other.network->captioner().shape().backbone);
        QCOMPARE(pretrainedModelsOf(workspace_, run).names, std::vector{(scratch_ / "llama").string()});

        const std::vector<std::string> captions = captionsOf(run);
        std::string weights = readFile(scratch_ / "llama/model.safetensors");
        weights[weights.size() - 3] ^= 1;
        scratch_.write("llama/model.safetensors", weights);
        VERIFY_CONTAINS(inputErrorOf([&] { captionsOf(run); }), "is now another");
        QCOMPARE(captionsOf(run, {{"prefix.language_model", tinyModel("llama").string()}}), captions);
    }

    void aCheckpointSaysItsPrecision() {
        const auto precision = [&](const std::string& model, const std::string& asked) {
            return readSelectedWeights(trained(model + asked, {{"model", model}, {"precision", asked}}))
                .precision;
        };
        QCOMPARE(precision("prefix", "fp32"), "fp32");
        QCOMPARE(precision("prefix", "auto").starts_with("int8"), processorHasInt8());
        QCOMPARE(precision("transformer", "auto"), processorHasBf16() ? "bf16" : "fp32");
    }

    void planningAndCriticsWorkOnWords() {
        const Run run = trained("critics", {{"model", "vlm"},
                                            {"method", "adversarial"},
                                            {"pairs.match", "detectors"},
                                            {"decode.max_words", 4}});
        const auto model = openCaptionSource(
            workspace_,
            {run.name(), {}, {{"decode.decoder", "planning"}, {"decode.planning_threshold", 1.0}}});
        const GeneratedCaption caption = model->caption(*target_, {0}, {}).at(0).value();
        QCOMPARE(caption.words.size(), tokenize(caption.text).size());
        QVERIFY(caption.words.at(0).decider != Decider::Captioner);
        const CriticOpinion opinion = model->judge(*target_, 0, "A RED circle, zebra!");
        QCOMPARE(opinion.reward, model->judge(*target_, 0, "a red circle zebra").reward);
        QCOMPARE(opinion.words.size(), 4U);
        QVERIFY(opinion.words[1].known && !opinion.words[3].known);
    }

    void promptsHoldAllowedSentencesOfOtherPictures() {
        const Run run = withStore();
        const SentenceStore store = *StoreGuard::read(sentenceStoreOf(run.folder()));
        const std::shared_ptr<const Domain> source = workspace_.domain("a");
        for (const Item& item : target_->items) {
            QVERIFY(std::ranges::count(store.sentences(), item.captions.front(), &StoredSentence::text) == 0);
        }
        // With more wanted than there are, it gets all but its own.
        const Run few = trained("few", {{"model", "prefix"},
                                        {"prefix.retrieved", 3},
                                        {"prefix.sentences", 3},
                                        {"sources", "a"},
                                        {"encoder.image", tinyModel("siglip").string()},
                                        {"train.steps", 2}});
        const std::string sentence =
            StoreGuard::read(sentenceStoreOf(few.folder()))->sentences().front().text;
        const auto isOwner = [&](const Item& item) {
            return std::ranges::count(item.captions, sentence) > 0;
        };
        const std::size_t owner = std::ranges::find_if(source->items, isOwner) - source->items.begin();
        VERIFY_CONTAINS(promptOf(few, *target_, 0), sentence.substr(0, 30));
        QVERIFY(promptOf(few, *source, owner).find(sentence.substr(0, 30)) == std::string::npos);
    }

    void swappingTheStoreAdaptsWithoutTraining() {
        const Run source = withStore();
        train(workspace_, "swapped", {{"method", "swap-store"}, {"from", "store"}}, {});
        const Run swapped = Run::open(workspace_, "swapped");
        const StoredWeights weights = readSelectedWeights(swapped);
        for (const auto& [name, tensor] : readSelectedWeights(source).tensors) {
            QVERIFY(tensor.equal(weights.tensors.at(name)));
        }
        QCOMPARE(weights.card.seen.at("target"), Protocol::Adaptation);
        const std::vector<std::string> ofTarget = textsOf(*target_);
        const SentenceStore store = *StoreGuard::read(sentenceStoreOf(swapped.folder()));
        for (const StoredSentence& sentence : store.sentences()) {
            QVERIFY(std::ranges::count(ofTarget, sentence.text) > 0);
        }
        QVERIFY(promptOf(swapped, *target_, 0) != promptOf(source, *target_, 0));
        VERIFY_CONTAINS(
            inputErrorOf([&] { train(workspace_, "leak", {{"method", "xe"}, {"from", "swapped"}}, {}); }),
            "may not see");
    }

    void anAdapterMergedIntoItsModelGivesTheSameCaptions() {
        const Run run = trained("tuned", {{"model", "vlm"}, {"method", "finetune"}, {"finetune.rate", 0.01}});
        const std::vector<fs::path> files = exportAdapter(workspace_, run, {}, scratch_ / "adapter", {});
        const Json config = readJsonFile(files.at(1));
        const std::vector<std::string> targets = config.at("target_modules");
        fs::copy(tinyModel("smolvlm"), scratch_ / "merged");
        TensorFile merged = readTensorFile(scratch_ / "merged/model.safetensors");
        const NamedTensors adapter = readTensorFile(files.at(0)).tensors;
        std::size_t used = 0;
        for (auto& [name, weight] : merged.tensors) {
            if (const std::string module = name.substr(0, name.rfind('.')); contains(targets, module)) {
                const auto factor = [&](const char* which) {
                    return adapter.at("base_model.model." + module + ".lora_" + which + ".weight");
                };
                weight += factor("B").mm(factor("A")) * config.at("lora_alpha").get<double>() /
                          config.at("r").get<double>();
                used += 2;
            }
        }
        QCOMPARE(used, adapter.size());
        writeTensorFile(scratch_ / "merged/model.safetensors", merged);
        QCOMPARE(captionsOf(trained(
                     "merged", {{"method", "zero-shot"}, {"vlm.model", (scratch_ / "merged").string()}})),
                 captionsOf(run));
        QVERIFY(captionsOf(trained("untuned", {{"method", "zero-shot"}})) != captionsOf(run));

        const auto refused = [&](const Run& other) {
            return inputErrorOf([&] { exportAdapter(workspace_, other, {}, scratch_ / "adapter", {}); });
        };
        VERIFY_CONTAINS(refused(run), "is not overwritten");
        VERIFY_CONTAINS(refused(withStore()), "only the model vlm");
        VERIFY_CONTAINS(refused(trained("untuned", {})), "no LoRA");
        VERIFY_CONTAINS(refused(trained("soft", {{"model", "vlm"}, {"vlm.soft_tokens", 2}})), "LoRA alone");
    }

    void aShareOfTheAdapterLiesBetweenTheUntunedAndTheTunedModel() {
        const Settings tuning{{"model", "vlm"}, {"method", "finetune"}, {"finetune.rate", 0.01}};
        const Run whole = trained("tuned", tuning);
        const Run untuned = trained("untuned", {{"method", "zero-shot"}});
        const Settings none{{"decode.adapter_share", 0.0},
                            {"decode.max_words", untuned.settings().at("decode.max_words")}};
        QCOMPARE(captionsOf(whole, none), captionsOf(untuned));
        QCOMPARE(captionsOf(trained("grid", overlaid(tuning, {{"vlm.encoder_layers", 1}})), none),
                 captionsOf(untuned));

        // A run's own share leaves its training alone, and is what it exports.
        const Run half = trained("half", overlaid(tuning, {{"decode.adapter_share", 0.5}}));
        QCOMPARE(captionsOf(half, {{"decode.adapter_share", 1.0}}), captionsOf(whole));
        const auto exported = [&](const Run& run) {
            return readTensorFile(
                       exportAdapter(workspace_, run, {}, scratch_ / ("of-" + run.name()), {}).at(0))
                .tensors;
        };
        const NamedTensors halved = exported(half);
        for (const auto& [name, factor] : exported(whole)) {
            QVERIFY(halved.at(name).equal(name.ends_with("lora_B.weight") ? factor / 2 : factor));
        }

        for (const Run& run : {untuned, trained("scratch", {})}) {
            VERIFY_CONTAINS(inputErrorOf([&] { captionsOf(run, none); }), "tuned no pretrained captioner");
        }
        VERIFY_CONTAINS(inputErrorOf([&] { pretrainedSettings(workspace_, none); }),
                        "tuned no pretrained captioner");
    }

    void aPictureGetsTheShareOfTheSourceWhoseStyleItBeginsIn() {
        const Run run = trained("by-picture", {{"model", "vlm"}, {"train.rate", 0.01}});
        const auto network = loadNetwork(workspace_, run, {}, {}).network;
        QCOMPARE(mapped(network->card().shares, &SourceShare::source), (std::vector<std::string>{"a", "b"}));

        // Planted, since a random model scores nothing either way.
        const auto sourceSaying = [&](std::string_view text, double tuned, double untrained) {
            return sourceShare({ImageSet(target_, nullptr, {}), {{Caption{.text = text}}}}, tuned, untrained);
        };
        const SourceShare scenes = sourceSaying("A man rides a horse.", 0.6, 0.6);
        const SourceShare flowers = sourceSaying("the flower is a red one", 0.9, 0.1);
        QCOMPARE(shareOfOpening({flowers, scenes}, "A dog rides a"), 0.5);
        QCOMPARE(shareOfOpening({flowers, scenes}, "The bird is a"), 1.0);
        QCOMPARE(
            shareOfOpening({sourceSaying("the flower is a red one", 0.75, 0.25), scenes}, "The bird is a"),
            0.75);
        QCOMPARE(shareOfOpening({flowers, scenes}, "Nothing like either"), 0.5);
        QCOMPARE(shareOfOpening({flowers}, "The flower is blue"), 1.0);
        QCOMPARE(shareOfOpening({flowers}, "The man rides a"), 0.5);

        const auto at = [&](double share) { return captionsOf(run, {{"decode.adapter_share", share}}); };
        const std::string own =
            captionsOf(run, {{"decode.adapter_share", 1.0}, {"decode.max_words", openingWords}})[0];
        for (const double share : {0.0, 0.75}) {
            network->keepShares(
                {sourceSaying("nothing like it", 0.15, 0.85), sourceSaying(own, share, 1 - share)});
            writeWeights(run, run.selectedStep().value(), *network);
            QVERIFY(captionsOf(run)[0] == at(share)[0] && at(share)[0] != at(0.75 - share)[0]);
        }
        QCOMPARE(shareForAll(loadNetwork(workspace_, run, {}, {}).network->card()), 0.45);
    }

    void aPairingThatCannotWorkIsRefused() {
        VERIFY_CONTAINS(refusal({{"model", "prefix"}, {"method", "dcc"}}), "needs the model lstm");
        VERIFY_CONTAINS(refusal({{"model", "prefix"}, {"method", "zero-shot"}}), "needs the model vlm");
        VERIFY_CONTAINS(refusal({{"model", "prefix"}, {"method", "swap-store"}}), "must start from a run");
        VERIFY_CONTAINS(refusal({{"model", "vlm"}, {"method", "xe"}, {"vlm.lora_rank", 0}}),
                        "nothing to train");
        for (const char* method : {"lsml", "ccsa", "coral", "mmd-aae"}) {
            VERIFY_CONTAINS(
                refusal({{"model", "vlm"}, {"method", method}, {"vlm.lora_rank", 0}, {"vlm.soft_tokens", 2}}),
                "frozen connector");
        }
        QCOMPARE(refusal({{"model", "vlm"}, {"method", "xe"}, {"vlm.lora_rank", 0}, {"vlm.soft_tokens", 2}}),
                 "");
    }

    void aDownloadIsSizedBeforeItStarts() {
        MockHub hub({.files = {{"model.safetensors", std::string(1234, 'x')}}});
        isolateHubClient(scratch_ / "home", hub.url());
        const Settings settings = resolveExperiment(
            workspace_, smallSettings({{"model", "prefix"}, {"prefix.language_model", MockHub::model}}));
        const std::vector<Download> downloads = pendingDownloads(workspace_, modelsNeededBy(settings), {});
        QCOMPARE(downloads.size(), 1U);
        QCOMPARE(downloads[0].bytes, 1234);
        QVERIFY(std::ranges::count(hub.takeRequests(), "GET", &MockRequest::method) == 0);
        hub.change([](MockHub::Behaviour& behaviour) {
            for (const char* file : {"config.json", "tokenizer.json"}) {
                behaviour.files[file] = readFile(tinyModel("gpt2") / file);
            }
        });
        scratch_.write("offline/crosscap.toml", "format_version = 2\n[settings]\nprefix.language_model = "
                                                "'owner/model'\nvlm.model = 'elsewhere'\n");
        const Workspace offline = Workspace::open(scratch_ / "offline");
        QCOMPARE(workspaceEncoders(offline).image, usualImageEncoder);
        fetchLanguageModel(offline, "prefix", {});
        QVERIFY(pendingDownloads(workspace_, modelsNeededBy(settings), {}).empty());
    }

    void anEncoderWithoutTextAlsoNeedsTheJointModel() {
        const MockHub hub({}); // it has no such model, so the error names the one that was looked up
        isolateHubClient(scratch_ / "empty home", hub.url());
        const auto lookUp = [&](Settings chosen, const std::string& encoder) {
            chosen["encoder.image"] = encoder;
            const NeededModels needed = modelsNeededBy(resolveExperiment(workspace_, smallSettings(chosen)));
            return inputErrorOf([&] { pendingDownloads(workspace_, needed, {}); });
        };
        for (const Settings& chosen : std::vector<Settings>{{{"method", "retrieval"}},
                                                            {{"method", "pseudo-pairs"}},
                                                            {{"method", "lsml"}, {"lsml.guidance", "joint"}},
                                                            {{"model", "prefix"}, {"prefix.retrieved", 2}}}) {
            VERIFY_CONTAINS(lookUp(chosen, tinyModel("resnet-basic")), usualImageEncoder);
            QCOMPARE(lookUp(chosen, tinyModel("siglip")), "");
        }
        QCOMPARE(lookUp({{"method", "xe"}}, tinyModel("resnet-basic")), "");
    }
};

CROSSCAP_TEST(PretrainedRunsTest)

} // namespace crosscap::test

#include "pretrained_test.moc"
