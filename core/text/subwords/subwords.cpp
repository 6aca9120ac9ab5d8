// Reads a tokenizer's files as transformers does.
#include "text/subwords/subwords.h"

#include "support/strings.h"
#include "text/characters.h"
#include "text/subwords/added_tokens.h"

#include <set>

namespace crosscap {
namespace {

using PieceIds = std::unordered_map<std::string, std::int64_t>;

/// A token is written as its text, or as an object that holds it.
std::string tokenText(const Json& token) {
    return token.is_object() ? token.at("content") : token;
}

/// Whether the tokenizer's class builds BERT's normalizer from tokenizer_config.json, over tokenizer.json's.
bool isBertClass(const TokenizerFiles& files) {
    std::string name = files.config.value("tokenizer_class", Json()).is_string()
                           ? files.config.at("tokenizer_class").get<std::string>()
                           : "BertTokenizer";
    if (name.ends_with("Fast")) {
        name.erase(name.rfind("Fast"));
    }
    if (name == "BertTokenizer" || name == "DistilBertTokenizer" || name == "ElectraTokenizer") {
        return true;
    }
    const bool general =
        name == "PreTrainedTokenizer" || name == "TokenizersBackend" || name == "XLMRobertaTokenizer";
    if (!general || files.vocabulary.extension() == ".txt") {
        throw InputError(files.vocabulary, "belongs to a " + name + ", which is not supported");
    }
    return false;
}

void applyBertConfig(const TokenizerFiles& files, Json& normalizer) {
    const std::string source = (files.vocabulary.parent_path() / "tokenizer_config.json").string();
    requireSetting(files.config, source, "do_basic_tokenize", true);
    if (!files.config.value("never_split", Json()).empty()) {
        throw InputError(source + " has never_split, which is not supported");
    }
    for (const auto& [inConfig, inNormalizer] :
         {std::pair("do_lower_case", "lowercase"), std::pair("strip_accents", "strip_accents"),
          std::pair("tokenize_chinese_chars", "handle_chinese_chars")}) {
        if (files.config.contains(inConfig)) {
            normalizer[inNormalizer] = files.config[inConfig];
        }
    }
}

PieceModel wordPieceOf(const TokenizerFiles& files, Json normalizer, PieceIds ids, std::int64_t unknown) {
    if (isBertClass(files)) {
        applyBertConfig(files, normalizer);
    }
    const auto flag = [&](const char* key, bool usual) {
        return normalizer.value(key, Json()).is_boolean() ? normalizer[key].get<bool>() : usual;
    };
    const bool lower = flag("lowercase", true);
    return wordPiece(
        {std::move(ids), unknown, lower, flag("strip_accents", lower), flag("handle_chinese_chars", true)});
}

std::int64_t idOf(const PieceIds& ids, const std::string& token, const fs::path& file) {
    const auto found = ids.find(token);
    if (found == ids.end()) {
        throw InputError(file, "lacks the token " + token);
    }
    return found->second;
}

/// Special tokens are left out, so that no text becomes one.
void addUnlessSpecial(const Json& entry, std::int64_t id, std::vector<AddedToken>& added) {
    if (!entry.value("special", false)) {
        added.push_back(
            {entry.at("content"), id, entry.value("normalized", true), entry.value("single_word", false)});
    }
}

std::vector<AddedToken> addedInConfig(const TokenizerFiles& files) {
    std::vector<AddedToken> added;
    const Json byId = files.config.value("added_tokens_decoder", Json::object());
    for (const auto& [id, entry] : byId.items()) {
        const std::optional<std::int64_t> number = parseInteger(id);
        if (!number) {
            throw InputError(files.vocabulary, "has an added token whose id is " + id);
        }
        addUnlessSpecial(entry, *number, added);
    }
    return added;
}

Subwords fromPlainList(const TokenizerFiles& files) {
    PieceIds ids;
    const std::string lines = readFile(files.vocabulary);
    std::int64_t line = 0;
    for (const std::string_view piece : splitAt(lines, '\n')) {
        ids[std::string(trimmed(piece))] = line++;
    }
    std::vector<AddedToken> added = addedInConfig(files);
    if (!files.config.contains("added_tokens_decoder")) {
        std::set<std::string> special;
        for (const Json& named : files.specialTokens) {
            for (const Json& token : named.is_array() ? named : Json::array({named})) {
                special.insert(tokenText(token));
            }
        }
        for (const auto& [text, id] : files.addedTokens.items()) {
            addUnlessSpecial({{"content", text}, {"special", special.contains(text)}}, id, added);
        }
    }
    const auto marker = [&](const char* key, const char* usual) {
        return idOf(ids, tokenText(files.specialTokens.value(key, files.config.value(key, Json(usual)))),
                    files.vocabulary);
    };
    return {marker("cls_token", "[CLS]"), marker("sep_token", "[SEP]"),
            splitterOf(wordPieceOf(files, Json::object(), ids, marker("unk_token", "[UNK]")), added)};
}

Subwords markersOf(const Json& processor, const fs::path& file) {
    const std::string type = processor.is_object() ? processor.value("type", "") : "";
    if (type == "BertProcessing" || type == "RobertaProcessing") {
        return {processor.at("cls").at(1), processor.at("sep").at(1)};
    }
    const Json single = type == "TemplateProcessing" ? processor.at("single") : Json::array();
    if (single.size() != 3 || !single[0].contains("SpecialToken") || !single[2].contains("SpecialToken")) {
        throw InputError(file, "has a post_processor that does not put one marker on each side of a text, "
                               "which is not supported");
    }
    const auto marker = [&](const Json& place) -> std::int64_t {
        const std::string name = place.at("SpecialToken").at("id");
        return processor.at("special_tokens").at(name).at("ids").at(0);
    };
    return {marker(single[0]), marker(single[2])};
}

const Json& requireStep(const Json& tokenizer, const std::string& step, const std::string& type,
                        const fs::path& file) {
    const Json& found = tokenizer.at(step);
    if (!found.is_object() || found.value("type", "") != type) {
        throw InputError(file, "has a " + step + " other than " + type + ", which is not supported");
    }
    return found;
}

PieceModel readWordPiece(const Json& tokenizer, const TokenizerFiles& files) {
    const fs::path& file = files.vocabulary;
    const Json& model = tokenizer.at("model");
    requireSetting(model, file, "type", "WordPiece");
    requireSetting(model, file, "continuing_subword_prefix", "##");
    requireSetting(model, file, "max_input_chars_per_word", 100);
    requireStep(tokenizer, "pre_tokenizer", "BertPreTokenizer", file);
    const Json& normalizer = requireStep(tokenizer, "normalizer", "BertNormalizer", file);
    requireSetting(normalizer, file, "clean_text", true);
    auto ids = model.at("vocab").get<PieceIds>();
    const std::int64_t unknown = idOf(ids, model.at("unk_token"), file);
    return wordPieceOf(files, normalizer, std::move(ids), unknown);
}

PieceModel readUnigram(const Json& tokenizer, const TokenizerFiles& files, const Subwords& markers,
                       bool hasAddedTokens) {
    const fs::path& file = files.vocabulary;
    const Json& model = tokenizer.at("model");
    requireSetting(model, file, "byte_fallback", false);
    const Json steps = tokenizer.at("pre_tokenizer").is_object()
                           ? tokenizer.at("pre_tokenizer").value("pretokenizers", Json())
                           : Json();
    const bool splitsFirst = steps.size() == 2 && steps[0].value("type", "") == "WhitespaceSplit";
    const Json metaspace =
        requireStep({{"pre_tokenizer", splitsFirst ? steps[1] : tokenizer.at("pre_tokenizer")}},
                    "pre_tokenizer", "Metaspace", file);
    requireSetting(metaspace, file, "replacement", "▁");
    requireSetting(metaspace, file, "add_prefix_space", true);
    requireSetting(metaspace, file, "prepend_scheme", "always");
    if (hasAddedTokens && !splitsFirst) {
        throw InputError(file, "has added tokens, and keeps the spaces around them, which is not supported");
    }

    const std::int64_t unknown = model.at("unk_id");
    std::unordered_map<std::string, UnigramPiece> pieces;
    std::int64_t id = 0;
    for (const Json& entry : model.at("vocab")) {
        if (id != unknown && id != markers.begin && id != markers.end) {
            pieces[entry.at(0)] = {id, entry.at(1)};
        }
        ++id;
    }
    pieces.erase("<pad>");
    pieces.erase("<mask>");
    for (const Json& entry : tokenizer.value("added_tokens", Json::array())) {
        if (entry.value("special", false)) {
            pieces.erase(entry.at("content").get<std::string>());
        }
    }
    return unigram(std::move(pieces), unknown, readNormalizer(tokenizer.at("normalizer"), file));
}

Subwords fromTokenizerJson(const TokenizerFiles& files) {
    const Json tokenizer = readJsonFile(files.vocabulary);
    std::vector<AddedToken> added = addedInConfig(files);
    for (const Json& entry : tokenizer.value("added_tokens", Json::array())) {
        addUnlessSpecial(entry, entry.at("id"), added);
    }
    Subwords subwords = markersOf(tokenizer.at("post_processor"), files.vocabulary);
    subwords.split = splitterOf(tokenizer.at("model").at("vocab").is_array()
                                    ? readUnigram(tokenizer, files, subwords, !added.empty())
                                    : readWordPiece(tokenizer, files),
                                added);
    return subwords;
}

} // namespace

Subwords readSubwords(const TokenizerFiles& files) {
    Subwords subwords =
        files.vocabulary.extension() == ".txt" ? fromPlainList(files) : fromTokenizerJson(files);
    if (files.lowerCaseFirst) {
        subwords.split = [split = subwords.split](std::string_view text) { return split(lowerCase(text)); };
    }
    return subwords;
}

} // namespace crosscap
