#include "harness/harness.h"
#include "scoring/coco_files.h"
#include "scoring/scorer.h"
#include "support/strings.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

const ScoringOptions ngramMetrics{.metrics = {Metric::Bleu, Metric::Rouge, Metric::Cider}};

Tokens wordsOf(const std::string& tokenized) {
    const std::vector<std::string_view> words = splitAt(tokenized, ' ');
    return tokenized.empty() ? Tokens() : Tokens(words.begin(), words.end());
}

double largestError(const Scores& scores, const Json& expected) {
    double largest = 0;
    for (const char* key : {"Bleu_1", "Bleu_2", "Bleu_3", "Bleu_4", "ROUGE_L", "CIDEr"}) {
        const double error = std::abs(scores.at(key) - expected.at(key).get<double>());
        largest = std::isnan(error) ? 1 : std::max(largest, error);
    }
    return largest;
}

ScoreSheet scoreRawText(const fs::path& folder, const ScoringOptions& options) {
    std::vector<std::string> ignored;
    const std::vector<CaptionRecord> results = readResults({folder / "results.json"}, ignored);
    std::vector<std::string> warnings;
    const auto references = captionsOf(
        referencesFor(results, {}, readReferences({folder / "references.json"}, ignored), warnings));
    std::vector<Tokens> captions(results.size());
    std::ranges::transform(results, captions.begin(),
                           [](const CaptionRecord& result) { return tokenize(result.captions.front()); });
    return CaptionScorer(tokenizeAll(references), options).score(captions);
}

fs::path currentSet() {
    QFETCH(QString, set);
    return sharedData("scores") / set.toStdString();
}

} // namespace

/// Against the values of pycocoevalcap 1.2.
class AgreementTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT(sharedData("scores")); }

    void tokenizedText_data() {
        QTest::addColumn<QString>("set");
        for (const char* set : {"coco-model", "coco-punctuation", "flickr8k-human", "pascal-many-references",
                                "long-descriptions", "edge-cases"}) {
            QTest::newRow(set) << set;
        }
    }
    void tokenizedText() {
        std::vector<Tokens> captions;
        std::vector<std::vector<Tokens>> references;
        for (const Json& image : readJsonFile(currentSet() / "tokenized.json")) {
            captions.push_back(wordsOf(image.at("result")));
            references.emplace_back();
            for (const Json& reference : image.at("references")) {
                references.back().push_back(wordsOf(reference));
            }
        }
        const Json expected = readJsonFile(currentSet() / "expected.json");
        const ScoreSheet sheet = CaptionScorer(references, ngramMetrics).score(captions);
        QCOMPARE(sheet.size(), expected.at("images").size());
        double largest = largestError(sheet.corpus(), expected.at("corpus"));
        for (std::size_t image = 0; image < sheet.size(); ++image) {
            largest = std::max(largest, largestError(sheet.ofImage(image), expected.at("images").at(image)));
        }
        qInfo("largest error %g", largest);
        VERIFY_NEAR(largest, 0, 1e-6);
    }

    void rawText_data() { tokenizedText_data(); }
    void rawText() {
        ScoringOptions options = ngramMetrics;
        options.metrics.insert(Metric::Meteor);
        options.paraphrases = sharedData("scores/meteor-paraphrase-subset.gz");
        const Json expected = readJsonFile(currentSet() / "expected.json").at("corpus");
        const Scores corpus = scoreRawText(currentSet(), options).corpus();
        qInfo("largest error %g", largestError(corpus, expected));
        VERIFY_NEAR(largestError(corpus, expected), 0, 1e-4);
        VERIFY_NEAR(corpus.at(meteorKey), expected.at("METEOR").get<double>(), 1e-3);
    }

    void oneReferenceAtATimeHalvesBleu1() {
        const ScoringOptions options{.metrics = {Metric::Bleu}, .oneReference = true};
        VERIFY_NEAR(scoreRawText(sharedData("scores/coco-model"), options).corpus().at("Bleu_1"), 0.301,
                    5e-4);
    }
};

CROSSCAP_TEST(AgreementTest)
#include "agreement_test.moc"
