#include "harness/harness.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/rollback.h"
#include "support/text_file.h"

using namespace crosscap;
using namespace crosscap::test;
using namespace std::string_literals;

class FilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void abandonedWriteKeepsTheOldFile() {
        const Scratch scratch;
        const fs::path file = scratch.write("kept", "old");
        AtomicFile(file).write("half of the new");
        QCOMPARE(readFile(file), "old");
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }

    void aFileHasNoNameUntilItIsWhole() {
        const Scratch scratch;
        AtomicFile file(scratch / "new");
        file.write("half");
        QVERIFY(fs::is_empty(scratch.path()));
        file.commit();
        QCOMPARE(readFile(scratch / "new"), "half");
    }

    void aSavedFileKeepsItsModeAndItsLink() {
        const Scratch scratch;
        const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(scratch.write("deep/real", "old"), own);
        fs::create_symlink("deep/real", scratch / "link");
        writeFileAtomically(savingPlace(scratch / "link"), "new");
        QVERIFY(fs::is_symlink(scratch / "link") && fs::status(scratch / "link").permissions() == own);
        QCOMPARE(readFile(scratch / "deep/real"), "new");
    }

    void aChangeThatFailsIsTakenBack() {
        const Scratch scratch;
        scratch.write("kept", "old");
        {
            Rollback rollback;
            for (const char* name : {"kept", "new"}) {
                rollback.keep(scratch / name);
                writeFileAtomically(scratch / name, "changed");
            }
            rollback.rename(scratch / "kept", scratch / "moved");
        }
        QCOMPARE(readFile(scratch / "kept"), "old");
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }

    void aLargeFileHasTheSameHashInParts() {
        const Scratch scratch;
        std::string content(17'000'001, 'a');
        content.back() = 'z';
        const MappedFile file(scratch.write("large", content));
        QCOMPARE(hashMapped(file.bytes().substr(3), 2), hash64(content.substr(3), 2));
        QVERIFY(file.bytes() == content);
    }

    void refusesWhatItCannotRead() {
        const Scratch scratch;
        VERIFY_CONTAINS(inputErrorOf([&] { readFile(scratch / "absent"); }), "absent: No such file");
        VERIFY_CONTAINS(inputErrorOf([&] { readFile(scratch.path()); }), "is a folder");
        VERIFY_CONTAINS(inputErrorOf([&] { readFile(scratch.write("big", "12345"), 4); }), "above the limit");
    }

    void lockHasOneHolder() {
        const Scratch scratch;
        auto lock = FileLock::tryAcquire(scratch / "lock");
        QVERIFY(lock && FileLock::isHeld(scratch / "lock"));
        QVERIFY(!FileLock::tryAcquire(scratch / "lock"));
        lock.reset();
        QVERIFY(!FileLock::isHeld(scratch / "lock"));
    }

    void decodesTextAsPeopleSaveIt() {
        for (const std::string& bytes :
             {"\xEF\xBB\xBFn\xC3\xA9\r\n"s, "\xFF\xFEn\0\xE9\0\n\0"s, "\xFE\xFF\0n\0\xE9\0\n"s}) {
            QCOMPARE(decodeText(bytes, "file"), "né\n");
            QCOMPARE(decodeText(bytes, "file", "gbk"), "né\n");
        }
    }

    void anEncodingWithoutAMarkMustBeNamed() {
        for (const auto& [bytes, encoding] :
             {std::pair("n\xE9\r"s, "windows-1252"), {"\0n\0\xE9\0\n"s, "utf-16be"}}) {
            VERIFY_CONTAINS(inputErrorOf([&text = bytes] { decodeText(text, "file"); }), "--encoding");
            QCOMPARE(decodeText(bytes, "file", encoding), "né\n");
        }
    }

    void refusesNewerAndDamagedJson() {
        const Scratch scratch;
        const auto read = [&](const std::string& text) {
            return inputErrorOf([&] {
                readVersionedJson(scratch.write("run.json", text), 1,
                                  [](const Json& run) { return run.at("name"); });
            });
        };
        VERIFY_CONTAINS(read(R"({"format_version": 2})"), "update Crosscap");
        VERIFY_CONTAINS(read(R"({"format_version": 1})"), "'name' not found");
        VERIFY_CONTAINS(read("{\n\"format_version\": }"), "line 2");
        VERIFY_CONTAINS(read(std::string(100, '[')), "nested");
    }

    void namesStayInsideTheirFolder() {
        for (const char* name : {"", "..", "a/b", "a,b", " a"}) {
            VERIFY_CONTAINS(inputErrorOf([&] { checkName("run", name); }), "cannot name a run");
        }
        QCOMPARE(inputErrorOf([] { checkName("run", "花 <b> 2"); }), "");
    }
};

CROSSCAP_TEST(FilesTest)
#include "files_test.moc"
