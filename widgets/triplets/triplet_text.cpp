#include "triplets/triplet_text.h"

#include "common/text/text.h"
#include "support/error.h"
#include "text/visual_words.h"

namespace crosscap {
namespace {

bool holds(const TripletMember& member, const std::string& lemma) {
    return std::ranges::find(member.visualWords, lemma) != member.visualWords.end();
}

/// Without WordNet a stored run still shows, only unmarked.
std::vector<VisualWord> taggedWords(const std::string& caption) {
    try {
        return visualWords(tokenize(caption), {.excluded = {}});
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

const TripletMember& memberOf(const Triplet& triplet, Role role) {
    return role == Role::Anchor     ? triplet.anchor
           : role == Role::Positive ? triplet.positive
                                    : triplet.negative;
}

void TripletText::prepare() {
    taggedWords("a dog runs");
}

QString TripletText::roleName(Role role) {
    return role == Role::Anchor ? tr("Anchor") : role == Role::Positive ? tr("Positive") : tr("Negative");
}

QString TripletText::kindName(const std::string& kind) {
    return kind == "inter" ? tr("Inter-domain") : kind == "intra" ? tr("Intra-domain") : tr("Probe");
}

QString TripletText::markedCaption(const Triplet& triplet, Role role, const QColor& highlight) {
    const TripletMember& member = memberOf(triplet, role);
    const std::vector<TokenSpan> spans = tokenSpans(member.caption);
    const auto escaped = [&](std::size_t begin, std::size_t end) {
        return toQt(member.caption.substr(begin, end - begin)).toHtmlEscaped();
    };
    QString html;
    std::size_t written = 0;
    for (const VisualWord& word : taggedWords(member.caption)) {
        const TokenSpan span = spans.at(word.position);
        if (span.begin < written || !holds(member, word.lemma)) {
            continue;
        }
        const bool shared = role == Role::Anchor
                                ? holds(triplet.positive, word.lemma) || holds(triplet.negative, word.lemma)
                                : holds(triplet.anchor, word.lemma);
        html += escaped(written, span.begin) +
                (shared ? "<b style=\"background-color:" + highlight.name() + "\">" : QString("<b>")) +
                escaped(span.begin, span.end) + "</b>";
        written = span.end;
    }
    return "<span>" + html + escaped(written, member.caption.size()) + "</span>";
}

QString TripletText::reason(const Triplet& triplet, Role role, const LsmlOptions& options) {
    const TripletMember& member = memberOf(triplet, role);
    if (role == Role::Anchor || member.domain.empty()) {
        return {};
    }
    const auto number = [](double value) { return QString::number(value, 'f', 3); };
    QString iou = tr("Word IoU %1").arg(number(member.iou));
    const QString cosine =
        tr("Sentence cosine %1 × %2").arg(number(member.cosine)).arg(options.sentenceScale);
    const QString similarity = tr("Similarity %1").arg(number(member.similarity));
    switch (options.guidance) {
    case Guidance::Image:
        return tr("Image cosine %1").arg(number(member.cosine));
    case Guidance::Joint:
        return tr("Image and caption cosine %1").arg(number(member.cosine));
    case Guidance::Word:
        return iou;
    case Guidance::Sentence:
        return options.scalesSentences() ? cosine + '\n' + similarity
                                         : tr("Sentence cosine %1").arg(number(member.cosine));
    case Guidance::Both:
        break;
    }
    const QString decided = member.similarity == 0 ? tr("%1: nothing in common")
                            : member.iou >= member.cosine * options.sentenceScale
                                ? tr("%1, decided by the words")
                                : tr("%1, decided by the sentence");
    return iou + " · " + cosine + '\n' + decided.arg(similarity);
}

QString TripletText::outcome(const Triplet& triplet, const LsmlOptions& options) {
    const QString sum =
        tr("Distance %1 to the positive and %2 to the negative. Hinge: max(0, (%1)² − (%2)² + %3) = %4")
            .arg(triplet.positive.distance, 0, 'f', 2)
            .arg(triplet.negative.distance, 0, 'f', 2)
            .arg(options.margin)
            .arg(triplet.hinge, 0, 'f', 3);
    return (triplet.hinge > 0 ? tr("%1, so the margin is violated.") : tr("%1, so the margin holds."))
        .arg(sum);
}

} // namespace crosscap
