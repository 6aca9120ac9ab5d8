#include "cli/command.h"
#include "support/strings.h"
#include "text/visual_words.h"

#include <iostream>

namespace crosscap::cli {
namespace {

Tokens lemmasOf(const std::vector<VisualWord>& words) {
    Tokens lemmas;
    for (const VisualWord& word : words) {
        lemmas.push_back(word.lemma);
    }
    return lemmas;
}

class Words : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"--visual", &visual_, "Print the lemmas of the nouns, verbs and adjectives"},
                {"--exclude", &excluded_, "With --visual, lemmas to leave out, separated by commas"}};
    }

    Output run(const Context& context) override {
        if (!visual_ && !excluded_.empty()) {
            throw InputError("--exclude needs --visual");
        }
        VisualWordOptions options;
        for (const std::string& list : excluded_) {
            for (const std::string_view lemma : splitAt(list, ',')) {
                options.excluded.emplace_back(trimmed(lemma));
            }
        }

        Output output;
        Json& lines = output.json["lines"] = Json::array();
        for (std::string line; std::getline(std::cin, line);) {
            context.job.throwIfStopped();
            const Tokens tokens = tokenize(line);
            std::string words = joined(visual_ ? lemmasOf(visualWords(tokens, options)) : tokens, " ");
            output.text.append(words).push_back('\n');
            lines.push_back(std::move(words));
        }
        return output;
    }

private:
    bool visual_ = false;
    std::vector<std::string> excluded_;
};

const bool wordsRegistered =
    registerCommand<Words>("words", "Print the tokens or visual words of each line of standard input");

} // namespace
} // namespace crosscap::cli
