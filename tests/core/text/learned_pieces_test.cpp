#include "harness/harness.h"
#include "text/codec.h"
#include "text/sentences.h"
#include "text/subwords/learned_pieces.h"

#include <set>

using namespace crosscap;

namespace {

WrittenWords writtenWords(const std::vector<std::string>& texts) {
    WrittenWords words;
    for (const std::string& text : texts) {
        words.add(text, 1);
    }
    return words;
}

} // namespace

class LearnedPiecesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyTrainingTextComesBackAsItIsWritten() {
        const std::vector<std::string> texts{"woven, basket, wicker, brown",
                                             "A dog runs .",
                                             "The man's 2 dogs (black) don't sit!",
                                             "一只狗在草地上奔跑。",
                                             "Ёж ест «яблоко»; Straße",
                                             "كلب يركض، بسرعة",
                                             "<unk> </s> <end> 🐕",
                                             "\"A\" 50% off",
                                             std::string(5000, 'x')};
        for (const std::int64_t minCount : {1, 3, 1000}) {
            const Pieces pieces(splitterOf(grownPieces({}, writtenWords(texts), minCount)));
            const Vocabulary noWords;
            const TextCodec codec(noWords, &pieces);
            for (const std::string& text : texts) {
                QCOMPARE(codec.text(codec.tokens(text, 100)), text);
            }
            QCOMPARE(codec.text(codec.tokens(" A\tdog\r\n runs ", 100)), "A dog runs");
        }
    }

    void commonWordsAreWholeAndRareOnesAreSpelled() {
        const std::vector<std::string> pieces =
            grownPieces({}, writtenWords({"basket, brown", "basket, brown", "brown basket, wicker"}), 3);
        QVERIFY(contains(pieces, " basket") && contains(pieces, " brown") && !contains(pieces, " wicker"));
        QCOMPARE(splitterOf(pieces).split("basket, brown").size(), 3U);
        QCOMPARE(splitterOf(pieces).split("wicker").size(), 7U);
    }

    void knownPiecesKeepTheirPlaces() {
        const std::vector<std::string> known = grownPieces({}, writtenWords({"a red dog"}), 1);
        WrittenWords more = writtenWords({"a blue bird"});
        more.add("Zoë", 0);
        const std::vector<std::string> grown = grownPieces(known, more, 1);
        QVERIFY(std::ranges::equal(known, std::span(grown).first(known.size())));
        QVERIFY(contains(grown, " bird") && contains(grown, "ë") && !contains(grown, " Zoë"));
        QCOMPARE(std::set(grown.begin(), grown.end()).size(), grown.size());
    }

    void aLongTextIsCutWhereItHurtsLeast() {
        const auto passages = [](std::string_view text) {
            return passagesOf(text, [](std::string_view part) { return part.size() <= 20; });
        };
        using Texts = std::vector<std::string>;
        QCOMPARE(passages("Lungs are clear."), Texts{"Lungs are clear."});
        QCOMPARE(passages("No mass. The lungs are clear"), (Texts{"No mass.", "The lungs are clear"}));
        QCOMPARE(passages("woven, basket, wicker, brown"), (Texts{"woven, basket,", "wicker, brown"}));
        QCOMPARE(passages("一只狗在草地上跑"), (Texts{"一只狗在", "草地上跑"}));
    }
};

CROSSCAP_TEST(LearnedPiecesTest)
#include "learned_pieces_test.moc"
