#include "scoring/spice_native.h"

#include "scoring/comparable_word.h"
#include "scoring/each_image.h"
#include "scoring/scene_graph.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace crosscap {
namespace {

using Word = std::shared_ptr<const ComparableWord>;

/// The words that a graph uses for one thing.
using Concept = std::vector<Word>;

Word wordFor(std::string lemma) {
    std::ranges::replace(lemma, ' ', '_');
    return comparableWord(lemma);
}

bool areSynonyms(const Word& one, const Word& other) {
    return one->spelling == other->spelling || one->sharesMeaningWith(*other);
}

bool overlap(const Concept& one, const Concept& other) {
    return std::ranges::any_of(one, [&](const Word& word) {
        return std::ranges::any_of(other, [&](const Word& rival) { return areSynonyms(word, rival); });
    });
}

void addOnce(Concept& words, const Word& word) {
    if (std::ranges::none_of(words, [&](const Word& known) { return known->spelling == word->spelling; })) {
        words.push_back(word);
    }
}

/// An object has neither end, an attribute only `subject`. The ends are indices of objects.
struct Tuple {
    Concept name;
    std::size_t subject = 0;
    std::size_t object = 0;
};

/// Adds a tuple, merged with all that have the same ends and a synonymous name. Merging with all, not the
/// likeliest, makes the result independent of the order of the references.
void merge(std::vector<Tuple>& tuples, const Word& name, std::size_t subject = 0, std::size_t object = 0) {
    Tuple merged{{name}, subject, object};
    std::erase_if(tuples, [&](const Tuple& tuple) {
        if (tuple.subject != subject || tuple.object != object ||
            std::ranges::none_of(tuple.name, [&](const Word& word) { return areSynonyms(word, name); })) {
            return false;
        }
        for (const Word& word : tuple.name) {
            addOnce(merged.name, word);
        }
        return true;
    });
    tuples.push_back(std::move(merged));
}

/// The union of some captions' scene graphs, with synonyms merged (Anderson et al., 2016, section 3.1).
struct Scene {
    std::vector<Tuple> objects;
    std::vector<Tuple> attributes;
    std::vector<Tuple> relations;

    explicit Scene(std::span<const Tokens> captions) {
        std::vector<SceneGraph> graphs;
        graphs.reserve(captions.size());
        for (const Tokens& caption : captions) {
            for (const std::string& lemma : graphs.emplace_back(parseSceneGraph(caption)).objects) {
                merge(objects, wordFor(lemma));
            }
        }
        for (const SceneGraph& graph : graphs) {
            const std::vector<std::size_t> places =
                mapped(graph.objects, [&](const std::string& lemma) { return placeOf(*wordFor(lemma)); });
            for (const SceneGraph::Attribute& attribute : graph.attributes) {
                merge(attributes, wordFor(attribute.name), places[attribute.object]);
            }
            for (const SceneGraph::Relation& relation : graph.relations) {
                merge(relations, wordFor(relation.name), places[relation.subject], places[relation.object]);
            }
        }
    }

    std::size_t placeOf(const ComparableWord& word) const {
        const auto holdsWord = [&](const Tuple& object) {
            return contains(object.name, word.spelling, &ComparableWord::spelling);
        };
        return static_cast<std::size_t>(std::ranges::find_if(objects, holdsWord) - objects.begin());
    }
};

template <class Test>
TupleCounts countMatches(const std::vector<Tuple>& candidate, const std::vector<Tuple>& reference,
                         const Test& haveSameEnds) {
    const auto matched = std::ranges::count_if(candidate, [&](const Tuple& tuple) {
        return std::ranges::any_of(reference, [&](const Tuple& other) {
            return haveSameEnds(tuple, other) && overlap(tuple.name, other.name);
        });
    });
    // Two of the candidate's tuples can match the same one, but recall cannot pass 1.
    return {candidate.size(), reference.size(),
            std::min(static_cast<std::size_t>(matched), reference.size())};
}

SpiceImage compare(const Scene& candidate, const Scene& reference) {
    const auto same = [&](std::size_t here, std::size_t there) {
        return overlap(candidate.objects[here].name, reference.objects[there].name);
    };
    SpiceImage image{.objects = countMatches(candidate.objects, reference.objects,
                                             [](const Tuple&, const Tuple&) { return true; }),
                     .attributes = countMatches(candidate.attributes, reference.attributes,
                                                [&](const Tuple& here, const Tuple& there) {
                                                    return same(here.subject, there.subject);
                                                }),
                     .relations = countMatches(candidate.relations, reference.relations,
                                               [&](const Tuple& here, const Tuple& there) {
                                                   return same(here.subject, there.subject) &&
                                                          same(here.object, there.object);
                                               })};
    for (const TupleCounts& kind : {image.objects, image.attributes, image.relations}) {
        image.all.candidate += kind.candidate;
        image.all.reference += kind.reference;
        image.all.matched += kind.matched;
    }
    return image;
}

double meanFScore(const std::vector<SpiceImage>& images, TupleCounts SpiceImage::* kind) {
    double sum = 0;
    double count = 0;
    for (const SpiceImage& image : images) {
        if (const std::optional<double> score = (image.*kind).fScore()) {
            sum += *score;
            ++count;
        }
    }
    return count == 0 ? 0 : sum / count;
}

} // namespace

// Anderson et al. (2016), equations 3 to 5.
std::optional<double> TupleCounts::fScore() const {
    if (reference == 0) {
        return std::nullopt;
    }
    return 2 * static_cast<double>(matched) / static_cast<double>(candidate + reference);
}

SpiceScores spiceNative(const std::vector<Tokens>& candidates,
                        const std::vector<std::vector<Tokens>>& references, const Job& job) {
    SpiceScores scores{.images = std::vector<double>(candidates.size()),
                       .counts = std::vector<SpiceImage>(candidates.size())};
    scoreEachImage("SPICE_native", candidates.size(), references.size(), job, [&](std::size_t image) {
        scores.counts[image] = compare(Scene(std::span(&candidates[image], 1)), Scene(references[image]));
        scores.images[image] = scores.counts[image].all.fScore().value_or(0);
    });
    scores.corpus = std::accumulate(scores.images.begin(), scores.images.end(), 0.0) /
                    static_cast<double>(std::max<std::size_t>(candidates.size(), 1));
    scores.objects = meanFScore(scores.counts, &SpiceImage::objects);
    scores.attributes = meanFScore(scores.counts, &SpiceImage::attributes);
    scores.relations = meanFScore(scores.counts, &SpiceImage::relations);
    return scores;
}

} // namespace crosscap
