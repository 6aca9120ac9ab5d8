#include "harness/harness.h"
#include "support/strings.h"
#include "text/house_style.h"
#include "text/sentences.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

std::string brokenRules(const HouseStyle& style, const std::string& text) {
    return joined(mapped(StyleRules(style).breaches(text), &Breach::ruleName), ",");
}

std::string fittedTo(const HouseStyle& style, const std::string& text) {
    return StyleRules(style).fitted(text);
}

} // namespace

class HouseStyleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sentencesAreCountedAsAReaderDoes() {
        QCOMPARE(sentenceEnds("Mr. Lee holds a 3.5 kg cat on St. Mark's Square").size(), 1U);
        QCOMPARE(sentenceEnds("some trees . a road is beside them .").size(), 2U);
        QCOMPARE(sentenceEnds("A sign says \"Stop!\" It is red... Why?"),
                 (std::vector<std::size_t>{19, 32, 37}));
        QCOMPARE(sentenceEnds("一只猫。它在睡觉。").size(), 2U);
        QCOMPARE(wordCount("the man's  two-tone hat"), 4U);
        QCOMPARE(changedShare("A red kite.", "a blue kite flies"), 0.5);
    }

    void aBanHoldsForWholeWordsInAnyCase() {
        const HouseStyle style{.banned = {"cat", "it's a", "c++ (x)", "图片", "été"}};
        for (const char* text :
             {"A Cat.", "a cat's toy", "cat-like", "It’s  a dog", "in c++ (x)", "这张图片里", "ÉTÉ"}) {
            QCOMPARE(brokenRules(style, text), "banned");
        }
        for (const char* text : {"a catalogue", "bobcat", "it's an owl", "ccc x", "répété"}) {
            QCOMPARE(brokenRules(style, text), "");
        }
    }

    void eachRuleIsChecked() {
        const HouseStyle style{.start = "sks", .end = "art", .sentences = 1, .maxWords = 4};
        QCOMPARE(brokenRules(style, "sks dog, pop art"), "");
        QCOMPARE(brokenRules(style, "sksdog. It pulls a cart"), "start,end,sentences,max_words");
        QCOMPARE(brokenRules(style, ""), "");
    }

    void theStartAndTheEndingAreThereOnce() {
        const HouseStyle style{.start = "OHWX, a photo of", .end = ", film grain"};
        for (const char* text : {"A dog.", "a photo of a dog", "ohwx a photo of a dog film grain",
                                 "OHWX, a photo of a dog, film grain"}) {
            QCOMPARE(fittedTo(style, text), "OHWX, a photo of a dog, film grain");
        }
        QCOMPARE(fittedTo({.start = "ohwx,"}, "ohwx red dog"), "ohwx, red dog");
        QCOMPARE(fittedTo({.end = "Photo by ACME."}, "a dog"), "a dog. Photo by ACME.");
        QCOMPARE(fittedTo({.start = "照片：", .end = "，高清"}, "一只猫。"), "照片：一只猫，高清");
    }

    void aLimitEndsAtAWholeSentence() {
        const std::string text = "A dog runs. It is brown. The sky is";
        QCOMPARE(fittedTo({.sentences = 2}, text), "A dog runs. It is brown.");
        QCOMPARE(fittedTo({.maxWords = 5}, text), "A dog runs.");
        QCOMPARE(fittedTo({.end = "By us.", .sentences = 2}, text), "A dog runs. By us.");
        QCOMPARE(brokenRules({.maxWords = 2}, fittedTo({.maxWords = 2}, text)), "max_words");
    }

    void aStyleThatNothingObeysIsRefused() {
        VERIFY_CONTAINS(inputErrorOf([] { fittedTo({.start = "A photo", .banned = {"photo"}}, ""); }),
                        "style.banned");
        VERIFY_CONTAINS(inputErrorOf([] { fittedTo({.start = "A photo of", .maxWords = 3}, ""); }),
                        "style.max_words");
        VERIFY_CONTAINS(inputErrorOf([] { fittedTo({.end = "By us.", .sentences = 1}, ""); }),
                        "style.sentences");
    }
};

CROSSCAP_TEST(HouseStyleTest)
#include "house_style_test.moc"
