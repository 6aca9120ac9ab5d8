// The steps that tokenizer.json can put before a unigram model.
#include "text/characters.h"
#include "text/subwords/piece_models.h"

#include <openssl/evp.h>
#include <utf8proc.h>

#include <cstdlib>
#include <cstring>
#include <memory>

namespace crosscap {
namespace {

/// SentencePiece's rule for translation: no control characters, and plain spaces.
std::string withoutControls(std::string_view text) {
    constexpr std::u32string_view spaces =
        U"\t\n\f\r\u1680\u200B\u200C\u200D\u200E\u200F\u2028\u2029\u2581\uFEFF\uFFFD";
    std::string plain;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t point = nextCharacter(text, offset);
        if (spaces.find(point) != std::u32string_view::npos) {
            plain += ' ';
        } else if (point >= U' ' && point != 0x7F && point != 0x8F && point != 0x9F) {
            appendCharacter(plain, point);
        }
    }
    return plain;
}

/// Normal form C, or KC with UTF8PROC_COMPAT.
std::string composedWith(int options, std::string_view text) {
    utf8proc_uint8_t* composed = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &composed,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(composed, std::free);
    if (length < 0) {
        throw std::runtime_error(utf8proc_errmsg(length));
    }
    return {reinterpret_cast<const char*>(composed), static_cast<std::size_t>(length)};
}

/// SentencePiece's compiled rules: the size of a Darts double-array trie, the trie, and the replacements
/// that its leaves point to.
class CharacterMap {
public:
    CharacterMap(const std::string& base64, const fs::path& file) {
        std::string bytes(base64.size(), '\0');
        const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                         reinterpret_cast<const unsigned char*>(base64.data()),
                                         static_cast<int>(base64.size()));
        std::uint32_t trieBytes = 0;
        if (std::cmp_greater(size, sizeof trieBytes)) {
            std::memcpy(&trieBytes, bytes.data(), sizeof trieBytes);
        }
        if (trieBytes < sizeof trieBytes || std::cmp_greater(sizeof trieBytes + trieBytes, size)) {
            throw InputError(file, "has a damaged precompiled_charsmap");
        }
        units_.resize(trieBytes / sizeof trieBytes);
        std::memcpy(units_.data(), &bytes[sizeof trieBytes], units_.size() * sizeof trieBytes);
        replacements_ = bytes.substr(sizeof trieBytes + trieBytes);
    }

    std::string operator()(std::string_view text) const {
        std::string mapped;
        for (std::size_t offset = 0; offset < text.size();) {
            if (const Rule rule = longestRule(text.substr(offset)); rule.bytes > 0) {
                mapped += &replacements_[rule.replacement];
                offset += rule.bytes;
            } else {
                appendCharacter(mapped, nextCharacter(text, offset));
            }
        }
        return mapped;
    }

private:
    struct Rule {
        std::size_t bytes = 0;
        std::size_t replacement = 0;
    };

    static constexpr std::uint32_t valueFlag = 1U << 31U;
    static constexpr std::uint32_t leafFlag = 1U << 8U;

    static std::size_t offsetOf(std::uint32_t unit) { return (unit >> 10U) << ((unit & (1U << 9U)) >> 6U); }

    Rule longestRule(std::string_view text) const {
        Rule rule;
        std::size_t node = offsetOf(units_.front());
        for (std::size_t index = 0; index < text.size(); ++index) {
            const auto byte = static_cast<unsigned char>(text[index]);
            node ^= byte;
            if (byte == 0 || node >= units_.size() || (units_[node] & (valueFlag | 0xFFU)) != byte) {
                break;
            }
            const bool hasLeaf = (units_[node] & leafFlag) != 0;
            node ^= offsetOf(units_[node]);
            if (hasLeaf && node < units_.size()) {
                rule = {index + 1, std::min<std::size_t>(units_[node] & ~valueFlag, replacements_.size())};
            }
        }
        return rule;
    }

    std::vector<std::uint32_t> units_;
    std::string replacements_; ///< each ends with a zero byte
};

void addSteps(const Json& step, const fs::path& file, std::vector<Normalizer>& steps) {
    const std::string type = step.at("type");
    // Words are split at white space afterwards, so these change nothing.
    const bool tidiesSpaces =
        type == "Strip" || (type == "Replace" && step.at("pattern").value("Regex", "") == " {2,}" &&
                            (step.at("content") == " " || step.at("content") == "▁"));
    if (type == "Sequence") {
        for (const Json& inner : step.at("normalizers")) {
            addSteps(inner, file, steps);
        }
    } else if (type == "Precompiled") {
        steps.emplace_back(CharacterMap(step.at("precompiled_charsmap"), file));
    } else if (type == "Nmt") {
        steps.emplace_back(withoutControls);
    } else if (type == "NFC" || type == "NFKC") {
        steps.emplace_back(std::bind_front(composedWith, type == "NFKC" ? UTF8PROC_COMPAT : 0));
    } else if (type == "Lowercase") {
        steps.emplace_back(lowerEachCharacter);
    } else if (!tidiesSpaces) {
        throw InputError(file, "has the normalizer " + type + ", which is not supported");
    }
}

} // namespace

std::string lowerEachCharacter(std::string_view text) {
    std::string lower;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        nextCharacter(text, offset);
        lower += lowerCase(text.substr(start, offset - start));
    }
    return lower;
}

Normalizer readNormalizer(const Json& description, const fs::path& file) {
    std::vector<Normalizer> steps;
    if (!description.is_null()) {
        addSteps(description, file, steps);
    }
    return [steps = std::move(steps)](std::string_view text) {
        std::string normalized;
        for (std::size_t offset = 0; offset < text.size();) {
            appendCharacter(normalized, nextCharacter(text, offset)); // valid UTF-8 from here on
        }
        for (const Normalizer& step : steps) {
            normalized = step(normalized);
        }
        return normalized;
    };
}

} // namespace crosscap
