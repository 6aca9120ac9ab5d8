#include "text/subwords/sentence_pieces.h"

#include "text/characters.h"
#include "text/subwords/piece_models.h"

#include <sentencepiece_processor.h>

#include <memory>

namespace crosscap {
namespace {

using Processor = sentencepiece::SentencePieceProcessor;

std::shared_ptr<const Processor> loadPieces(const fs::path& model) {
    auto processor = std::make_shared<Processor>();
    if (!processor->Load(model.native()).ok()) {
        throw InputError(model, "is not a sound SentencePiece model");
    }
    return processor;
}

TokenIds piecesOf(const Processor& processor, const std::string& text) {
    const std::vector<int> ids = processor.EncodeAsIds(text);
    return {ids.begin(), ids.end()};
}

std::string withoutPunctuation(std::string_view text) {
    std::string kept;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = nextCharacter(text, at);
        if (character >= 0x80 || std::ispunct(static_cast<int>(character)) == 0) {
            appendCharacter(kept, isWhiteSpace(character) ? ' ' : character);
        }
    }
    return kept;
}

} // namespace

PaddedSubwords readSigLipPieces(const fs::path& model) {
    const std::shared_ptr<const Processor> processor = loadPieces(model);
    return {[processor](std::string_view text) {
                return piecesOf(*processor, withoutPunctuation(lowerCase(text)));
            },
            processor->eos_id(), processor->eos_id()};
}

PaddedSubwords readGemmaPieces(const fs::path& model) {
    const std::shared_ptr<const Processor> processor = loadPieces(model);
    return {[processor](std::string_view text) { return piecesOf(*processor, lowerEachCharacter(text)); },
            processor->eos_id(), processor->pad_id()};
}

} // namespace crosscap
