// Kudo, "Subword Regularization", ACL 2018, section 3.2: the most probable cut into pieces, by Viterbi.
#include "text/characters.h"
#include "text/subwords/piece_models.h"

#include <algorithm>
#include <limits>
#include <memory>

namespace crosscap {
namespace {

constexpr char32_t wordStartCharacter = U'▁';
constexpr std::string_view wordStartMark = "▁";
/// How much less likely than the rarest piece SentencePiece takes an unknown character to be.
constexpr double unknownPenalty = 10;

class Unigram {
public:
    Unigram(std::unordered_map<std::string, UnigramPiece> pieces, std::int64_t unknown)
        : pieces_(std::move(pieces)), unknown_{.id = unknown} {
        for (const auto& [text, piece] : pieces_) {
            longestBytes_ = std::max(longestBytes_, text.size());
            unknown_.logProbability =
                std::min(unknown_.logProbability, piece.logProbability - unknownPenalty);
        }
    }

    void cut(std::string_view text, TokenIds& tokens) const {
        std::string word;
        for (std::size_t offset = 0; offset < text.size();) {
            const char32_t point = nextCharacter(text, offset);
            if (isWhiteSpace(point) || point == wordStartCharacter) {
                addWord(word, tokens);
                word = point == wordStartCharacter ? wordStartMark : "";
            } else {
                word += word.empty() ? wordStartMark : "";
                appendCharacter(word, point);
            }
        }
        addWord(word, tokens);
    }

private:
    void addWord(const std::string& word, TokenIds& tokens) const {
        struct Ending {
            double score = -std::numeric_limits<double>::infinity();
            std::size_t start = 0;
            std::int64_t id = 0;
        };
        std::vector<Ending> best(word.size() + 1); // by byte
        best[0].score = 0;
        const auto offer = [&](std::size_t start, std::size_t end, const UnigramPiece& piece) {
            if (const double score = best[start].score + piece.logProbability; score > best[end].score) {
                best[end] = {score, start, piece.id};
            }
        };
        for (std::size_t start = 0, next = 0; start < word.size(); start = next) {
            nextCharacter(word, next);
            for (std::size_t end = start; end < word.size() && end - start < longestBytes_;) {
                nextCharacter(word, end);
                if (const auto found = pieces_.find(word.substr(start, end - start));
                    found != pieces_.end()) {
                    offer(start, end, found->second);
                } else if (end == next) {
                    offer(start, end, unknown_);
                }
            }
        }
        TokenIds backwards;
        for (std::size_t end = word.size(); end > 0; end = best[end].start) {
            if (best[end].id != unknown_.id || backwards.empty() || backwards.back() != unknown_.id) {
                backwards.push_back(best[end].id);
            }
        }
        tokens.insert(tokens.end(), backwards.rbegin(), backwards.rend());
    }

    std::unordered_map<std::string, UnigramPiece> pieces_;
    std::size_t longestBytes_ = 1;
    UnigramPiece unknown_;
};

} // namespace

PieceModel unigram(std::unordered_map<std::string, UnigramPiece> pieces, std::int64_t unknown,
                   Normalizer normalize) {
    const auto model = std::make_shared<const Unigram>(std::move(pieces), unknown);
    return {std::move(normalize),
            [model](std::string_view text, TokenIds& tokens) { model->cut(text, tokens); }};
}

} // namespace crosscap
