#include "core/data/helpers.h"
#include "data/leaks.h"
#include "data/sample.h"
#include "data/statistics.h"

#include <set>

using namespace crosscap;
using namespace crosscap::test;

namespace {

using Names = std::vector<std::string>;
using Indices = std::vector<std::size_t>;

Domain numbered(const std::string& name, int count) {
    Domain domain{.name = name};
    for (int index = 0; index < count; ++index) {
        domain.items.push_back({.id = std::to_string(index)});
    }
    return domain;
}

std::shared_ptr<const Domain> domainOf(const std::string& name, std::vector<Item> items) {
    return std::make_shared<const Domain>(Domain{.name = name, .items = std::move(items)});
}

} // namespace

/// Splits, statistics, the leak audit and the sample: what an experiment is designed with.
class DesignTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void seededSplitDependsOnIdsAlone() {
        const DomainSplit split = splitDomain(numbered("a", 2000), {.testShare = 0.2});
        std::set<std::size_t> all(split.train.begin(), split.train.end());
        all.insert(split.val.begin(), split.val.end());
        all.insert(split.test.begin(), split.test.end());
        QCOMPARE(all.size(), 2000U);
        QCOMPARE(split.train.size() + split.val.size() + split.test.size(), 2000U);
        VERIFY_NEAR(split.val.size(), 200, 45);
        VERIFY_NEAR(split.test.size(), 400, 60);

        QVERIFY(std::ranges::includes(split.test, splitDomain(numbered("b", 1000), {.testShare = 0.2}).test));
        QVERIFY(splitDomain(numbered("a", 2000), {.testShare = 0.2, .seed = 1}).test != split.test);
    }

    void sameIdInTwoDomainsIsTwoImages() {
        const Indices capped = splitDomain(numbered("a", 100), {.trainCap = 10}).train;
        QCOMPARE(capped.size(), 10U);
        const SplitOptions options{.trainCap = 10, .excluded = {"a/" + std::to_string(capped.front())}};
        QCOMPARE(splitDomain(numbered("a", 100), options).train, Indices(capped.begin() + 1, capped.end()));
        QCOMPARE(splitDomain(numbered("b", 100), options).train, capped);
    }

    void countsWords() {
        const auto source = domainOf("s", {{.captions = {"A dog.", "a dog runs"}, .split = Split::Train},
                                           {.captions = {"petals petals"}, .split = Split::Test}});
        const Domain target{.items = {{.image = "Rosé.jpg", .captions = {"A dog"}, .label = "pets"},
                                      {.image = "b.jpg", .captions = {"petals, a petals runs"}}}};
        const DomainStatistics statistics = domainStatistics(target);
        QCOMPARE(statistics.lengthCounts, (Indices{0, 0, 1, 0, 1}));
        QCOMPARE(statistics.meanLength, 3.0);
        QCOMPARE(statistics.distinctWords, 4U);
        QCOMPARE(statistics.classes, 1U);

        const VocabularyCoverage coverage = vocabularyCoverage({source}, target, {}, 2);
        QCOMPARE(coverage.sourceWords, 2U);
        QCOMPARE(coverage.runningShare, 0.5);
        QCOMPARE(coverage.captionShare, 0.5);
        QCOMPARE(coverage.missing.front().word, "petals");

        QCOMPARE(searchItems(target, "ROSÉ  dog"), Indices{0});
        QCOMPARE(searchItems(target, "dog petals"), Indices{});
        QCOMPARE(searchItems(target, " "), (Indices{0, 1}));
    }

    void auditFindsCopiesAndItsExclusionsEndThem() {
        const Scratch scratch;
        writeSample(scratch.path(), {.imagesPerDomain = 3}, {});
        const auto drawn = [&](const std::string& name, int number) {
            return scratch / name / "images" / (name + "_000" + std::to_string(number) + ".jpg");
        };
        const fs::path padded = scratch.write("padded.jpg", readFile(drawn("chalk", 1)) + "other bytes");
        const auto source = domainOf("s", {{.id = "copy", .file = drawn("paper", 0), .split = Split::Train},
                                           {.id = "near", .file = padded, .split = Split::Train},
                                           {.id = "own", .file = drawn("sand", 2), .split = Split::Train},
                                           {.id = "none", .split = Split::Val},
                                           {.id = "held", .file = drawn("chalk", 1), .split = Split::Test}});
        const auto target = domainOf("t", {{.id = "own", .file = drawn("paper", 0), .split = Split::Train}});
        const LeakAudit audit = auditLeaks({source}, target, {}, scratch / "cache");
        QCOMPARE(audit.exclusions(), (Names{"s/copy", "s/near"}));
        QVERIFY(audit.leaks[0].identical && audit.leaks[0].kind == LeakKind::SourceAndTarget);
        QVERIFY(!audit.leaks[1].identical && audit.leaks[1].kind == LeakKind::TrainAndTest);
        QCOMPARE(audit.unreadable, 1U);
        QVERIFY(
            auditLeaks({source}, target, {.excluded = audit.exclusions()}, scratch / "cache").leaks.empty());

        // Neither a changed picture nor a damaged cache gives an old answer.
        fs::copy_file(drawn("tiles", 0), padded, fs::copy_options::overwrite_existing);
        QCOMPARE(auditLeaks({source}, target, {}, scratch / "cache").exclusions(), Names{"s/copy"});
        QVERIFY(QTest::qWaitFor([&] { return fileStamp(padded).has_value(); }, 60'000));
        auditLeaks({source}, target, {}, scratch / "cache");
        for (const fs::directory_entry& file : fs::directory_iterator(scratch / "cache/signatures")) {
            writeFileAtomically(file, std::string(file.file_size(), 'x'));
        }
        QCOMPARE(auditLeaks({source}, target, {}, scratch / "cache").exclusions(), Names{"s/copy"});
    }

    void sampleIsReproducibleAndItsTargetCanBeWritten() {
        const Scratch scratch;
        const Names names = writeSample(scratch / "a", {.imagesPerDomain = 30}, {});
        writeSample(scratch / "b", {.imagesPerDomain = 1}, {});
        QCOMPARE(names.size(), 5U);
        QVERIFY(readFile(scratch / "a/sand/images/sand_0000.jpg") ==
                readFile(scratch / "b/sand/images/sand_0000.jpg"));
        std::vector<std::shared_ptr<const Domain>> sources;
        for (const std::string& name : names) {
            const Import data = importData({.path = scratch / "a" / name});
            QVERIFY(data.domain.synthetic);
            QCOMPARE(warningsOf(data), "");
            sources.push_back(std::make_shared<const Domain>(data.domain));
        }
        const auto target = sources.back();
        sources.pop_back();
        QCOMPARE(vocabularyCoverage(sources, *target, {}, 1).runningShare, 1.0);
    }
};

CROSSCAP_TEST(DesignTest)
#include "design_test.moc"
