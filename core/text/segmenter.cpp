#include "text/segmenter.h"

#include "text/characters.h"

#include <unicode/ubrk.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace crosscap {
namespace {

bool isUnspaced(char32_t character) {
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(static_cast<UChar32>(character), &status);
    return script != USCRIPT_HANGUL && uscript_breaksBetweenLetters(script) != 0;
}

} // namespace

bool needsSegmenting(std::string_view text) {
    constexpr std::size_t lettersOfAWord = 4;
    constexpr unsigned char firstLeadByte = 0xE0; // of any such script
    if (std::ranges::none_of(text, [](unsigned char byte) { return byte >= firstLeadByte; })) {
        return false;
    }
    std::size_t unspaced = 0;
    std::size_t spaces = 0;
    std::size_t others = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t character = nextCharacter(text, offset);
        if (character == ' ') {
            spaces += unspaced > 0 && offset < text.size() ? 1 : 0;
        } else if (isUnspaced(character)) {
            ++unspaced;
        } else {
            ++others;
        }
    }
    return 2 * unspaced > others && (spaces == 0 || unspaced > lettersOfAWord * (spaces + 1));
}

std::vector<std::string_view> segmentWords(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    thread_local const std::unique_ptr<UBreakIterator, decltype(&ubrk_close)> breaks(
        ubrk_open(UBRK_WORD, "", nullptr, 0, &status), ubrk_close);
    const std::unique_ptr<UText, decltype(&utext_close)> source(
        utext_openUTF8(nullptr, std::to_address(text.begin()), std::ssize(text), &status), utext_close);
    if (!breaks || U_FAILURE(status) != 0) {
        throw std::runtime_error(std::string("ICU cannot segment words: ") + u_errorName(status));
    }
    ubrk_setUText(breaks.get(), source.get(), &status);
    std::vector<std::string_view> words;
    std::int32_t start = ubrk_first(breaks.get());
    for (std::int32_t end = ubrk_next(breaks.get()); end != UBRK_DONE; end = ubrk_next(breaks.get())) {
        words.push_back(text.substr(start, end - start));
        start = end;
    }
    return words;
}

} // namespace crosscap
