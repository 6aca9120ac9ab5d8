#include "harness/harness.h"
#include "scoring/coco_files.h"
#include "scoring/scene_graph.h"
#include "scoring/spice_native.h"
#include "support/random.h"
#include "support/strings.h"

#include <algorithm>
#include <map>
#include <numeric>

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// The attributes and relations, sorted.
std::string tuplesOf(const std::string& caption) {
    const SceneGraph graph = parseSceneGraph(tokenize(caption));
    std::vector<std::string> tuples;
    tuples.reserve(graph.attributes.size() + graph.relations.size());
    for (const SceneGraph::Attribute& attribute : graph.attributes) {
        tuples.push_back(graph.objects.at(attribute.object) + ':' + attribute.name);
    }
    for (const auto& [subject, name, object] : graph.relations) {
        tuples.push_back(joined({graph.objects.at(subject), name, graph.objects.at(object)}, "-"));
    }
    std::ranges::sort(tuples);
    return joined(tuples, ", ");
}

/// Of scores against ratings on a scale of four.
double kendallTauC(std::vector<std::pair<double, int>> rated) {
    std::ranges::sort(rated);
    std::array<double, 4> lowerScored{}; // how many of each rating
    double agreement = 0;
    for (std::size_t index = 0, counted = 0; index < rated.size(); ++index) {
        for (; rated[counted].first < rated[index].first; ++counted) {
            ++lowerScored.at(rated[counted].second - 1);
        }
        for (int rating = 1; rating <= 4; ++rating) {
            agreement += std::clamp(rated[index].second - rating, -1, 1) * lowerScored.at(rating - 1);
        }
    }
    return 2 * agreement / (std::pow(rated.size(), 2) * 3 / 4);
}

double pearson(const std::vector<double>& xs, const std::vector<double>& ys) {
    const auto covariance = [](const std::vector<double>& one, const std::vector<double>& other) {
        return std::inner_product(one.begin(), one.end(), other.begin(), 0.0) -
               std::reduce(one.begin(), one.end()) * std::reduce(other.begin(), other.end()) / one.size();
    };
    return covariance(xs, ys) / std::sqrt(covariance(xs, xs) * covariance(ys, ys));
}

/// The rows of a Flickr8k-Expert table whose image ids are odd or even, scored.
struct JudgedPairs {
    std::vector<Tokens> rows;
    std::vector<double> scores;

    JudgedPairs(const fs::path& table, int parity) {
        std::vector<std::string> ignored;
        std::map<std::string, std::vector<Tokens>> referencesById;
        for (const CaptionRecord& image :
             readReferences({table.parent_path() / "references.json"}, ignored)) {
            std::ranges::transform(image.captions, std::back_inserter(referencesById[image.id]), tokenize);
        }
        std::vector<Tokens> candidates;
        std::vector<std::vector<Tokens>> references;
        const std::string text = readFile(table);
        for (const std::string_view line : splitAt(trimmed(text), '\n')) {
            const std::vector<std::string_view> fields = splitAt(line, '\t');
            if (const auto id = parseInteger(fields.at(1)); id && *id % 2 == parity) {
                const Tokens& row = rows.emplace_back(fields.begin(), fields.end());
                candidates.push_back(tokenize(row.at(2)));
                references.push_back(referencesById.at(row.at(1)));
            }
        }
        scores = spiceNative(candidates, references).images;
    }

    std::vector<double> column(std::size_t index) const {
        std::vector<double> values(rows.size());
        std::ranges::transform(rows, values.begin(),
                               [&](const Tokens& row) { return parseReal(row.at(index)).value(); });
        return values;
    }

    double agreementWithRatings(const std::vector<double>& values) const {
        std::vector<std::pair<double, int>> rated;
        for (std::size_t pair = 0; pair < rows.size(); ++pair) {
            for (const std::size_t field : {3, 4, 5}) {
                rated.emplace_back(values.at(pair), std::stoi(rows[pair].at(field)));
            }
        }
        return kendallTauC(rated);
    }
};

} // namespace

class SpiceNativeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void parsesCaptions_data() {
        QTest::addColumn<QString>("caption");
        QTest::addColumn<QString>("tuples");
        const auto row = [](const char* caption, const char* tuples) {
            QTest::newRow(caption) << caption << tuples;
        };
        row("a young girl standing on top of a tennis court",
            "court:tennis, girl-stand on top of-court, girl:young");
        row("two black and white dogs are sleeping", "dog:black, dog:sleep, dog:two, dog:white");
        row("a man in a hat riding a horse", "man-in-hat, man-ride-horse");
        row("a man and a woman hold an umbrella", "man-hold-umbrella, woman-hold-umbrella");
        row("a woman wearing a coat and a hat is riding a bike",
            "woman-ride-bike, woman-wear-coat, woman-wear-hat");
        row("a boy kicks a ball while a dog runs", "boy-kick-ball, dog:run");
        row("the girl's kite", "girl-have-kite");
        row("a group of people near a bus", "people-near-bus, people:group");
        row("a plate with food on it", "food-on-plate, plate-with-food");
        row("this flower has petals that are pink", "flower-have-petal, petal:pink");
    }
    void parsesCaptions() {
        QFETCH(QString, caption);
        QFETCH(QString, tuples);
        QCOMPARE(QString::fromStdString(tuplesOf(caption.toStdString())), tuples);
    }

    void scoresAWorkedExample() {
        // The candidate has dog, couch, dog:brown and dog-on-couch. Merged, the references have dog, sofa,
        // pillow, dog:black, dog-on-sofa and dog-near-pillow.
        const SpiceScores scores =
            spiceNative({tokenize("a brown dog on a couch")},
                        {{tokenize("a black dog on a sofa"), tokenize("dogs near a pillow")}});
        VERIFY_NEAR(scores.corpus, 2.0 * 3 / (4 + 6), 1e-12);
        VERIFY_NEAR(scores.objects, 2.0 * 2 / (2 + 3), 1e-12);
        QCOMPARE(scores.attributes, 0.0);
        VERIFY_NEAR(scores.relations, 2.0 * 1 / (1 + 2), 1e-12);
    }

    void leavesImagesWithoutSuchTuplesOutOfABreakdown() {
        const Tokens plain = tokenize("a dog");
        const Tokens described = tokenize("a red bus");
        const SpiceScores scores = spiceNative({plain, described, {}}, {{plain}, {described}, {plain}});
        QCOMPARE(scores.images, (std::vector<double>{1, 1, 0}));
        QCOMPARE(scores.attributes, 1.0);
    }

    void anyWordsScoreWithinBoundsInAnyOrderOfReferences() {
        const Tokens words =
            tokenize("a the his and of with on it that while is has 's two red dog dogs man sofa "
                     "couch lounge group runs holding covered to up in front ( 5");
        Random random(7);
        const auto sentence = [&] {
            Tokens tokens(random.below(16));
            std::ranges::generate(tokens, [&] { return words[random.below(words.size())]; });
            return tokens;
        };
        std::vector<Tokens> candidates;
        std::vector<std::vector<Tokens>> references;
        for (int image = 0; image < 2000; ++image) {
            candidates.push_back(sentence());
            references.push_back({sentence(), sentence(), sentence()});
        }
        const std::vector<double> scores = spiceNative(candidates, references).images;
        QVERIFY(std::ranges::all_of(scores, [](double score) { return score >= 0 && score <= 1; }));
        std::ranges::for_each(references, std::ranges::reverse);
        QCOMPARE(spiceNative(candidates, references).images, scores);
    }

    void agreesWithExpertsOnTheHeldOutImages() {
        const fs::path table = sharedData("scores/flickr8k-expert/judgements.tsv");
        SKIP_WITHOUT(table);
        const JudgedPairs pairs(table, 0);
        const double tau = pairs.agreementWithRatings(pairs.scores);
        qInfo("tau-c %.4f on %zu pairs", tau, pairs.rows.size());
        QVERIFY(tau >= 0.43);
    }

    void followsTheOfficialScoresOnTheDevelopmentImages() {
        const fs::path table = sharedData("scores/flickr8k-expert/spice.tsv");
        SKIP_WITHOUT(table);
        const JudgedPairs pairs(table, 1);
        const std::vector<double> official = pairs.column(6);
        // SciPy's value, as a check on this file's arithmetic.
        VERIFY_NEAR(pairs.agreementWithRatings(official), 0.445208, 1e-6);
        qInfo("tau-c %.4f, Pearson's r %.4f, mean %.4f on %zu pairs",
              pairs.agreementWithRatings(pairs.scores), pearson(pairs.scores, official),
              std::reduce(pairs.scores.begin(), pairs.scores.end()) / official.size(), official.size());
        QVERIFY(pearson(pairs.scores, official) >= 0.9);
    }
};

CROSSCAP_TEST(SpiceNativeTest)
#include "spice_native_test.moc"
