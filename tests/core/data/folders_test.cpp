#include "core/data/helpers.h"
#include "data/splits.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

using Names = std::vector<std::string>;

/// Numbers the images from `firstId`, and captions each with its name.
std::string cocoFile(const Names& names, int firstId, const Json& extra = Json::object()) {
    Json file;
    for (const std::string& name : names) {
        file["images"].push_back({{"id", firstId}, {"file_name", name}});
        file["annotations"].push_back({{"image_id", firstId++}, {"caption", "of " + name}});
        file["annotations"].back().update(extra);
    }
    return file.dump();
}

Names idsOf(const Import& data) {
    Names ids;
    std::ranges::transform(data.domain.items, std::back_inserter(ids), &Item::id);
    return ids;
}

} // namespace

class FoldersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cocoTrainAndValAreReadTogether() {
        const Scratch scratch;
        writePictures(scratch, {"train2014/a.jpg", "train2014/b.jpg", "val2014/c.jpg"});
        scratch.write("annotations/captions_train2014.json", cocoFile({"a.jpg", "b.jpg"}, 1));
        scratch.write("annotations/captions_val2014.json", cocoFile({"c.jpg"}, 3));
        scratch.write("annotations/instances_val2014.json",
                      R"({"images": [], "annotations": [{"id": 5, "image_id": 3, "bbox": [1, 2, 3, 4]}]})");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "a.jpg: of a.jpg; b.jpg: of b.jpg; c.jpg: of c.jpg");
        QCOMPARE(splitsOf(data), "ttv");
        QCOMPARE(data.domain.items[2].file, scratch / "val2014/c.jpg");

        fs::resize_file(scratch / "annotations/captions_val2014.json", 30);
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = scratch.path()}); }),
                        "captions_val2014.json, line 1");
    }

    void karpathySplitsAnotherReleaseOfCoco() {
        const Scratch scratch;
        const fs::path captions = scratch.write(
            "coco/captions.json", cocoFile({"000000000001.jpg", "000000000002.jpg", "000000000003.jpg"}, 1));
        const fs::path karpathy = scratch.write("elsewhere/dataset_coco.json", R"({"images": [
            {"filename": "COCO_val2014_000000000001.jpg", "split": "restval", "sentences": [{"raw": "A cat"}]},
            {"filename": "COCO_val2014_000000000002.jpg", "split": "test", "sentences": [{"raw": "A dog"}]},
            {"filename": "COCO_val2014_000000000003.jpg", "split": "val", "sentences": [{"raw": "A cow"}]}]})");
        QCOMPARE(splitsOf(importData({.path = captions, .splitFile = karpathy})), "txv");
        fs::copy(karpathy, scratch / "coco");
        QCOMPARE(splitsOf(importData({.path = scratch / "coco"})), "txv");
        QCOMPARE(splitsOf(importData({.path = captions})), "txv");
        QCOMPARE(splitsOf(importData({.path = captions, .split = seededSplit})), "---");
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = captions, .split = "x"}); }),
                        "it has: dataset_coco.json, seeded");

        const fs::path other = scratch.write("other/c.json", cocoFile({"x.jpg"}, 9));
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = other, .splitFile = karpathy}); }),
                        "gives no split");
    }

    void vizWizValidationIsTheTestSet() {
        const Scratch scratch;
        scratch.write("train.json", cocoFile({"a.jpg"}, 1, {{"is_precanned", false}}));
        scratch.write("val.json", cocoFile({"b.jpg"}, 2, {{"is_precanned", false}}));
        scratch.write("test.json", R"({"images": [{"id": 3, "file_name": "c.jpg"}]})");
        QCOMPARE(splitsOf(importData({.path = scratch.path()})), "tx");
    }

    void flickrLemmasAreNotMoreCaptions() {
        const Scratch scratch;
        scratch.write("Flickr8k.token.txt", "a.jpg#0\tTwo dogs run .\n");
        scratch.write("Flickr8k.lemma.token.txt", "a.jpg#0\tTwo dog run .\n");
        scratch.write("ExpertAnnotations.txt", "a.jpg\ta.jpg#0\t1\t1\t2\n");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "a.jpg: Two dogs run .");
        VERIFY_CONTAINS(warningsOf(data), "Flickr8k.lemma.token.txt");
    }

    void cubTextHasItsSpacesMendedAndItsStraysCounted() {
        const Scratch scratch;
        writePictures(scratch, {"images/001.Crow/a.jpg", "images/002.Jay/b.jpg"});
        scratch.write("text_c10/001.Crow/a.txt", "this\uFFFD\uFFFDbird\uFFFD\uFFFDis black\n\na crow\n");
        scratch.write("text_c10/002.Jay/b.txt", "a jay");
        scratch.write("text_c10/001.Crow.t7", "\4\1\2");
        scratch.write("images/.DS_Store", "\1");
        scratch.write("images/001.Crow/._a.jpg", "\1");
        scratch.write("trainclasses.txt", "001.Crow\n");
        scratch.write("testclasses.txt", "002.Jay\n");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "001.Crow/a.jpg: this bird is black|a crow; 002.Jay/b.jpg: a jay");
        QCOMPARE(data.domain.items[1].label, "002.Jay");
        QCOMPARE(splitsOf(data), "tx");
        VERIFY_CONTAINS(warningsOf(data), "neither images nor captions (3)");
    }

    void textBesideEachImage() {
        const Scratch scratch;
        writePictures(scratch, {"my cat.JPG", "犬.jpg", "alone.jpg"});
        scratch.write("my cat.txt", "A cat\r\nA pet\r\n");
        scratch.write("犬.txt", "一只狗");
        scratch.write("lost.txt", "A lost picture");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "my cat.JPG: A cat|A pet; 犬.jpg: 一只狗");
        VERIFY_CONTAINS(warningsOf(data), "images without captions (1): alone.jpg");
        VERIFY_CONTAINS(warningsOf(data), "whose file is missing (1): lost");
    }

    void badImagesAreNamedAndTheRestKept() {
        const Scratch scratch;
        writePictures(scratch, {"images/a.jpg", "images/extra.jpg"});
        scratch.write("images/cut.jpg", readFile(fixture("plain.jpg")).substr(0, 640));
        scratch.write("captions.json", cocoFile({"a.jpg", "cut.jpg", "gone.jpg"}, 1));
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "a.jpg: of a.jpg");
        VERIFY_CONTAINS(warningsOf(data), "cannot be read (1): cut.jpg: is truncated");
        VERIFY_CONTAINS(warningsOf(data), "whose file is missing (1): gone.jpg");
        VERIFY_CONTAINS(warningsOf(data), "images without captions (1): extra.jpg");

        QCOMPARE(warningsOf(reopenData({.path = scratch.path()}, data.report.recipe, data.damagedImages)),
                 warningsOf(data));
        fs::remove(scratch / "images/cut.jpg");
        writePictures(scratch, {"images/cut.jpg"});
        QCOMPARE(reopenData({.path = scratch.path()}, data.report.recipe, data.damagedImages).report.images,
                 2U);
    }

    void namesakesInTwoSplitsStayApart() {
        const Scratch scratch;
        writePictures(scratch, {"train/1.png", "test/1.png", "test/2.png"});
        scratch.write("train/metadata.csv", "file_name,text\n1.png,A cat\n2.png,A lost cow\n");
        scratch.write("test/metadata.csv", "file_name,text\n1.png,A dog\n2.png,A hen\n");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(idsOf(data), (Names{"test/1.png", "test/2.png", "train/1.png"}));
        QCOMPARE(contentOf(data), "1.png: A dog; 2.png: A hen; 1.png: A cat");
        QCOMPARE(splitsOf(data), "xxt");
    }

    void namesakesAreToldApartOrSkipped() {
        const Scratch scratch;
        writePictures(scratch, {"images/a.jpg", "images/images/a.jpg", "images/b.jpg", "images/c.jpg"});
        scratch.write("annotated_masks/b.jpg", readFile(fixture("grey.jpg")));
        scratch.write("more/c.jpg", readFile(fixture("grey.jpg")));
        scratch.write("captions.json", cocoFile({"a.jpg", "b.jpg", "c.jpg"}, 1));
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(contentOf(data), "a.jpg: of a.jpg; b.jpg: of b.jpg");
        QCOMPARE(data.domain.items[1].file, scratch / "images/b.jpg");
        VERIFY_CONTAINS(warningsOf(data), "fits several files (1): c.jpg");
    }

    void imagesKeptElsewhere() {
        const Scratch scratch;
        writePictures(scratch, {"far/away/cafe\u0301.jpg", "far/away/b.gif", "wrong/z.jpg"});
        const fs::path file = scratch.write(
            "here/c.csv",
            "image,caption\nC:\\data\\caf\u00E9.jpg,A cafe\nhttps://example.org/9f/b.gif,A loop\n");
        QCOMPARE(importData({.path = file}).report.imageFiles, 0U);
        QCOMPARE(importData({.path = file, .images = scratch / "far"}).report.imageFiles, 2U);
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = file, .images = scratch / "wrong"}); }),
                        "none of the images");
    }

    void unpairedImagesAndSentences() {
        const Scratch scratch;
        writePictures(scratch, {"rose/a.jpg", "tulip/b.jpg"});
        QCOMPARE(importData({.path = scratch.path()}).report.format, "images");
        const fs::path text =
            scratch.write("sentences.txt", "A red flower.\n\nPetals, thin and white.\nA bud.\n");
        const Import both = importData({.path = scratch.path()});
        QCOMPARE(contentOf(both), "rose/a.jpg: ; tulip/b.jpg: ");
        QCOMPARE(both.domain.sentences, (Names{"A red flower.", "Petals, thin and white.", "A bud."}));
        QCOMPARE(importData({.path = text}).report.images, 0U);
        QCOMPARE(importData({.path = text, .images = scratch / "rose"}).report.images, 1U);
    }

    void emptySplitIsDrawnFromTraining() {
        const Scratch scratch;
        scratch.write("captions.json", cocoFile({"a.jpg", "b.jpg", "c.jpg"}, 1));
        scratch.write("train.txt", "a.jpg\r\nb.jpg\r\n");
        scratch.write("val.txt", "");
        scratch.write("test.txt", "c.jpg");
        const Import data = importData({.path = scratch.path()});
        QCOMPARE(splitsOf(data), "ttx");
        VERIFY_CONTAINS(warningsOf(data), "has no validation images");
        QCOMPARE(splitDomain(data.domain, {}).val.size(), 1U);

        fs::resize_file(scratch / "train.txt", 0);
        scratch.write("val_more.txt", "a.jpg\nb.jpg");
        VERIFY_CONTAINS(warningsOf(importData({.path = scratch.path()})), "leaves no image to train on");
    }

    void linkLoopsEndAndDepthIsLimited() {
        const Scratch scratch;
        writePictures(scratch, {"set/a.jpg"});
        fs::create_directory_symlink(scratch / "set", scratch / "set/again");
        fs::create_symlink(scratch / "nowhere", scratch / "set/notes.txt");
        QCOMPARE(importData({.path = scratch / "set"}).report.images, 1U);
        fs::create_directories(scratch / joined(Names(40, "d"), "/"));
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = scratch / "d"}); }),
                        "more than 32 folders deep");
    }
};

CROSSCAP_TEST(FoldersTest)
#include "folders_test.moc"
