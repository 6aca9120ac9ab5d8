#include "gap/word_statistics.h"
#include "harness/harness.h"

using namespace crosscap;

class WordStatisticsTest : public QObject {
    Q_OBJECT

private:
    const WordTally birds_{{{"bird", 40}, {"red", 20}, {"a", 39}, {"rare", 1}}, 100};
    const WordTally flowers_{{{"petal", 90}, {"red", 30}, {"a", 79}, {"bird", 1}}, 200};

private Q_SLOTS:
    void ranksFrequentEvidenceAboveRareWords() {
        const std::vector<WordContrast> words = contrastWords(birds_, flowers_);
        QCOMPARE(words.front().word, "bird");
        QCOMPARE(words.back().word, "petal");
        // With the prior, "bird" has 44.1 of 130 words in one text and 5.1 of 230 in the other.
        VERIFY_NEAR(words.front().score,
                    (std::log(44.1 / 85.9) - std::log(5.1 / 224.9)) / std::sqrt(1 / 44.1 + 1 / 5.1), 1e-9);
    }

    void dividesAVennDiagram() {
        const VennWords venn = vennWords(birds_, flowers_, 1);
        QCOMPARE(venn.first.size(), 1U);
        QCOMPARE(venn.first.at(0).word, "bird");
        QCOMPARE(venn.shared.at(0).word, "a");
        QCOMPARE(venn.second.at(0).word, "petal");
    }

    void measuresCoverage() {
        const WordCoverage coverage = wordCoverage(birds_, {"red", "dog", "a"});
        QCOMPARE(coverage.runningShare, 0.59);
        QCOMPARE(coverage.distinctShare, 0.5);
        QCOMPARE(coverage.missing, (std::vector<std::string>{"bird", "rare"}));
    }
};

CROSSCAP_TEST(WordStatisticsTest)
#include "word_statistics_test.moc"
