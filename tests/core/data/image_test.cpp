#include "core/data/helpers.h"
#include "data/image.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

Image readImage(const fs::path& file) {
    return readFrames(file, 1).front();
}

using Levels = std::vector<int>;

/// The colours at the centres of the four quadrants.
Levels quadrantsOf(const Image& image) {
    Levels levels;
    for (const int y : {image.height / 4, image.height * 3 / 4}) {
        for (const int x : {image.width / 4, image.width * 3 / 4}) {
            const auto pixel = image.pixels.begin() + 3 * (y * image.width + x);
            levels.insert(levels.end(), pixel, pixel + 3);
        }
    }
    return levels;
}

} // namespace

class ImageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thumbnailAndModelSeeTheSamePicture_data() {
        QTest::addColumn<bool>("isGrey");
        for (const char* name :
             {"plain.jpg",   "plain.webp",   "plain.tiff",        "cmyk.jpg",         "palette.png",
              "alpha.png",   "exif2.jpg",    "exif3.jpg",         "exif4.jpg",        "exif5.jpg",
              "exif6.jpg",   "exif7.jpg",    "exif8.jpg",         "plain.heic",       "plain.avif",
              "moving.webp", "plain.bmp",    "big.tiff",          "infrared.tiff",    "alpha.tiff",
              "bands.tiff",  "planes.tiff",  "tiled-planes.tiff", "tiled-bands.tiff", "signed.tiff",
              "float.tiff",  "no-data.tiff", "srgb.jpg",          "profile.jpg",      "profile.png",
              "double.tiff", "half.tiff",    "long.tiff",         "packed.tiff"}) {
            QTest::newRow(name) << false;
        }
        QTest::newRow("grey.jpg") << true;
        QTest::newRow("sixteen.png") << true;
        QTest::newRow("twelve.png") << true;
    }

    void thumbnailAndModelSeeTheSamePicture() {
        QFETCH(bool, isGrey);
        const Levels expected = isGrey ? Levels{76, 76, 76, 150, 150, 150, 29, 29, 29, 255, 255, 255}
                                       : Levels{255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
        const fs::path file = fixture(QTest::currentDataTag());
        checkImage(file);
        for (const auto& [image, width] :
             {std::pair(readImage(file), 64), std::pair(readThumbnail(file, 16), 16)}) {
            QCOMPARE(image.width, width);
            QCOMPARE(image.height, width / 2);
            for (std::size_t index = 0; index < expected.size(); ++index) {
                VERIFY_NEAR(quadrantsOf(image)[index], expected[index], 8);
            }
        }
    }

    void onlyOddPicturesNeedConverting() {
        for (const char* name :
             {"plain.jpg", "srgb.jpg", "grey.jpg", "alpha.png", "plain.tiff", "moving.gif"}) {
            QVERIFY2(!needsConverting(fixture(name)), name);
        }
        for (const char* name : {"profile.jpg", "infrared.tiff", "float.tiff"}) {
            QVERIFY2(needsConverting(fixture(name)), name);
        }
    }

    void aDocumentIsNoPicture() {
        const Scratch scratch;
        const fs::path file = scratch.write("a.png", "<svg width='9' height='9'/>");
        VERIFY_CONTAINS(inputErrorOf([&] { readImage(file); }), "is not a JPEG");
    }

    void tinyPictureKeepsItsSize() {
        const Image image = readImage(fixture("tiny.png"));
        QCOMPARE(std::pair(image.width, image.height), std::pair(10, 13));
        QCOMPARE(readThumbnail(fixture("tiny.png"), 128).pixels, image.pixels);
    }

    void animationGivesEvenlySpacedWholeFrames() {
        Levels redColumns;
        for (const Image& frame : readFrames(fixture("moving.gif"), 4)) {
            int red = 0;
            for (int x = 0; x < frame.width; ++x) {
                red += frame.pixels[3 * x] / 255;
            }
            redColumns.push_back(red);
        }
        QCOMPARE(redColumns, (Levels{1, 3, 5, 7}));
        QCOMPARE(readFrames(fixture("moving.gif"), 100).size(), 8U);
        QCOMPARE(readFrames(fixture("plain.jpg"), 4).size(), 1U);
    }

    void animatedWebPGivesItsFrames() { QCOMPARE(readFrames(fixture("moving.webp"), 100).size(), 3U); }

    void transparentGreyIsShownOnWhite() {
        QCOMPARE(quadrantsOf(readImage(fixture("clear-grey.png"))),
                 (Levels{255, 255, 255, 150, 150, 150, 29, 29, 29, 255, 255, 255}));
    }

    void aJpegNeedsEveryPixelButNoEndMarker() {
        const Scratch scratch;
        const std::string whole = readFile(fixture("plain.jpg"));
        const fs::path file = scratch.write("a.jpg", whole.substr(0, whole.size() - 2));
        checkImage(file);
        QCOMPARE(readImage(file).pixels, readImage(fixture("plain.jpg")).pixels);
        const std::string zeros(5000, '\0');
        checkImage(scratch.write("padded.jpg", readFile(file) + zeros));
        const fs::path unfinished =
            scratch.write("unfinished.jpg", whole.substr(0, whole.size() - 30) + zeros);
        VERIFY_CONTAINS(inputErrorOf([&] { checkImage(unfinished); }), "truncated");
    }

    void truncatedFileIsRefused() {
        const Scratch scratch;
        for (const char* name : {"plain.jpg", "alpha.png", "plain.webp", "moving.gif", "moving.webp",
                                 "plain.heic", "big.tiff", "tiled-planes.tiff"}) {
            const std::string bytes = readFile(fixture(name));
            // A PNG's last 20 bytes hold no pixel.
            const std::size_t lost = std::string_view(name).ends_with(".png") ? 26 : 6;
            const fs::path cut = scratch.write(name, bytes.substr(0, bytes.size() - lost));
            VERIFY_CONTAINS(inputErrorOf([&] { checkImage(cut); }), name);
            VERIFY_CONTAINS(inputErrorOf([&] { readImage(cut); }), name);
        }
    }

    void dataAfterAJpegIsHarmless() {
        const Scratch scratch;
        QCOMPARE(readImage(scratch.write("a.jpg", readFile(fixture("plain.jpg")) + "camera notes")).width,
                 64);
    }

    void hugePictureIsRefusedFromItsHeader() {
        const Scratch scratch;
        std::string jpeg = readFile(fixture("grey.jpg"));
        jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x75\x30\x4E\x20"); // its height and width
        VERIFY_CONTAINS(inputErrorOf([&] { readImage(scratch.write("huge.jpg", jpeg)); }),
                        "20000 x 30000 pixels, above the limit");
    }
};

CROSSCAP_TEST(ImageTest)
#include "image_test.moc"
