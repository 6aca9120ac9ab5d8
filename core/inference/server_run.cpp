#include "inference/server_run.h"

#include "data/pictures/jpeg_writer.h"
#include "data/splits.h"
#include "inference/prompt_variables.h"
#include "support/escaping.h"
#include "support/journal.h"
#include "training/experiment.h"
#include "workspace/data_survey.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace crosscap {
namespace {

fs::path givenAddressesFile() {
    return userConfigFolder() / "servers.jsonl";
}

bool wasGiven(const std::string& address) {
    bool found = false;
    readJournal(givenAddressesFile(), [&](const Json& line) { found = found || line.at("url") == address; });
    return found;
}

void noteAsGiven(const std::string& address) {
    hub::tieChatKey(address);
    if (!wasGiven(address)) {
        appendToJournal(givenAddressesFile(), toJsonText({{"url", address}}) + '\n');
    }
}

void checkAddressWasGiven(const std::string& run, const std::string& address) {
    if (!wasGiven(address)) {
        throw InputError(fmt::format(
            "run '{}' would send pictures to {}, an address that you have not given on this machine. "
            "To allow it, add the server again: crosscap add-server {} {}",
            run, address, shellWord(run), shellWord(address)));
    }
}

/// `chosen` with the address in its usual form, the model named, and a value for all the rest.
Settings resolveServer(const Settings& chosen, const Job& job) {
    const std::vector<SettingSpec> specs = describeOptions<hub::ChatOptions>();
    Settings settings = overlaid(defaultsOf(specs), checkedSettings(chosen, specs));
    settings["server.url"] = hub::chatAddress(settingText(settings.at("server.url")));
    if (const auto options = readOptions<hub::ChatOptions>(settings); options.model.empty()) {
        settings["server.model"] = hub::onlyChatModel(options, job);
    }
    return settings;
}

/// Of a server's run, or of a server that is named without one.
Settings serverSettings(Settings own, const WriterChoice& choice, const Job& job) {
    if (!choice.run.empty() && choice.settings.contains("server.url")) {
        throw InputError("a run keeps its server's address; add the other server as a run of its own");
    }
    if (choice.run.empty()) {
        hub::offerChatKey(hub::chatAddress(readOptions<hub::ChatOptions>(choice.settings).url));
    }
    std::erase_if(own, [](const auto& entry) { return !entry.first.starts_with("server."); });
    return resolveServer(overlaid(own, choice.settings), job);
}

/// A slope of colour.
std::string plainJpeg() {
    constexpr int side = 224;
    Image image{side, side, std::vector<std::uint8_t>(std::size_t{3} * side * side)};
    for (std::size_t place = 0; place < image.pixels.size(); ++place) {
        image.pixels[place] = place % 3 == 2 ? side : place / 3 / side;
    }
    return encodeJpeg(image);
}

class ServerSource final : public CaptionSource {
public:
    ServerSource(const Settings& settings, std::string run)
        : CaptionSource(settings, {}), run_(std::move(run)),
          client_(readOptions<hub::ChatOptions>(settings), plainJpeg()) {}

    std::size_t batchSize() const override { return 4 * client_.options().parallel; }

    void compose(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
                 const Taker& take, const Job& job) override {
        if (!run_.empty()) {
            checkAddressWasGiven(run_, client_.options().url);
        }
        std::mutex mutex;
        std::exception_ptr failure;
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            try {
                for (std::size_t place = next++; place < pictures.size(); place = next++) {
                    if (auto answers = askAbout(domain.items[pictures[place]], count, job);
                        !answers.empty()) {
                        take(place, std::move(answers));
                    }
                }
            } catch (const std::exception&) {
                next = pictures.size();
                const std::scoped_lock lock(mutex);
                failure = std::current_exception();
            }
        };
        std::vector<std::jthread> threads(client_.options().parallel);
        std::ranges::generate(threads, [&] { return std::jthread(work); });
        threads.clear();
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

private:
    std::vector<GeneratedCaption> askAbout(const Item& item, std::size_t count, const Job& job) {
        std::string jpeg;
        try {
            // Encoded anew, so that it is upright, and its place and camera stay here.
            jpeg = encodeJpeg(readThumbnail(item.file, static_cast<int>(client_.options().side)));
        } catch (const InputError&) {
            return {};
        }
        constexpr double temperatureOfAlternatives = 0.8;
        const std::string prompt =
            (variablePrompt().empty() ? client_.options().prompt : filledPrompt(variablePrompt(), item)) +
            rules().request();
        std::vector<GeneratedCaption> answers;
        while (answers.size() < count) {
            hub::ChatAnswer answer =
                client_.ask({jpeg, prompt, answers.empty() ? 0 : temperatureOfAlternatives}, job);
            answers.push_back({.text = std::move(answer.text), .flaw = answer.flaw});
        }
        return answers;
    }

    std::string run_;
    hub::ChatClient client_;
};

} // namespace

std::unique_ptr<CaptionSource> openServer(const Settings& own, const WriterChoice& choice, const Job& job) {
    return std::make_unique<ServerSource>(serverSettings(own, choice, job), choice.run);
}

WriterChoice withModelNamed(WriterChoice choice, const Job& job) {
    if (choice.run.empty() && choice.settings.contains("server.url")) {
        choice.settings["server.model"] = serverSettings({}, choice, job).at("server.model");
    }
    return choice;
}

Run addServer(const Workspace& workspace, const std::string& name, const std::string& target,
              const Settings& chosen, const Job& job) {
    const std::string address = hub::chatAddress(readOptions<hub::ChatOptions>(chosen).url);
    hub::offerChatKey(address);
    if (contains(runNames(workspace), name)) {
        Run known = Run::open(workspace, name);
        const auto repeats = [&](const auto& entry) {
            const auto& [key, value] = entry;
            const std::string text = key == "server.url" ? address : settingText(value);
            return text.empty() ||
                   (known.settings().contains(key) && settingText(known.settings().at(key)) == text);
        };
        if (std::ranges::all_of(overlaid(chosen, {{"target", target}}), repeats)) {
            noteAsGiven(address);
            return known;
        }
    }
    checkRunNameIsFree(workspace, name);
    // With the workspace's split, so that it is scored on the images that the other runs are.
    Settings settings = workspace.defaults(allSettings());
    std::erase_if(settings, [](const auto& entry) { return !entry.first.starts_with("split."); });
    settings["target"] = target;
    RunSplits splits;
    if (!target.empty()) {
        const Domain& domain = *workspace.domain(target, job);
        const DomainSplit split = splitDomain(domain, readOptions<SplitOptions>(settings));
        splits[target] = {idsOf(domain, split.train), idsOf(domain, split.val), idsOf(domain, split.test)};
    }
    settings.merge(resolveServer(chosen, job));
    noteAsGiven(address);
    return Run::create(workspace, name, settings, splits, {.state = RunState::Finished});
}

} // namespace crosscap
