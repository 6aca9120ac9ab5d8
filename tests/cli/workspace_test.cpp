#include "core/data/helpers.h"
#include "training/experiment.h"
#include "workspace/workspace.h"

#include <thread>

using namespace crosscap;
using namespace crosscap::test;

namespace {

using Names = std::vector<std::string>;

fs::path writeData(const Scratch& scratch, const std::string& folder) {
    writePictures(scratch, {folder + "/a.jpg", folder + "/b.jpg"});
    return scratch.write(folder + "/c.csv", "image,caption\na.jpg,A cat\nb.jpg,A dog\n").parent_path();
}

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void opensAfterItOrItsDataHasMoved() {
        const Scratch scratch;
        const Workspace first = Workspace::create(scratch / "ws");
        first.add("in \"quotes\" 数", {.path = writeData(scratch, "ws/my data")});
        first.add("outside", {.path = writeData(scratch, "old")});
        fs::rename(scratch / "ws", scratch / "moved");
        fs::rename(scratch / "old", scratch / "new");

        const Workspace moved = Workspace::open(scratch / "moved");
        QCOMPARE(moved.domain("in \"quotes\" 数")->items[0].file, scratch / "moved/my data/a.jpg");
        VERIFY_CONTAINS(inputErrorOf([&] { moved.domain("outside"); }), "--replace");
        moved.repoint("outside", {.path = scratch / "new"});
        QCOMPARE(Workspace::open(scratch / "moved").domain("outside")->items.size(), 2U);
    }

    void changesKeepComments() {
        const Scratch scratch;
        writeData(scratch, "one");
        const fs::path file = scratch.write(
            "crosscap.toml",
            "\xEF\xBB\xBF# mine\r\n[[domain]]\r\nName = 'a' # keep\r\n# why\r\npath = 'gone'\r\n"
            "[[domain]]\r\nname = 'b'\r\npath = 'one'\r\n[Settings]\r\nseed = 3");
        const Workspace workspace = Workspace::open(scratch.path());
        workspace.repoint("a", {.path = scratch / "one", .split = seededSplit});
        workspace.remove("b");
        workspace.addSelection("c", "a", {"b"});
        const std::string text = readFile(file);
        VERIFY_CONTAINS(
            text, "# mine\n[[domain]]\nName = 'a' # keep\nsplit = \"seeded\"\n# why\npath = \"one\"\nrecipe");
        VERIFY_CONTAINS(
            text, "]\n[Settings]\nseed = 3\n\n[[domain]]\nname = \"c\"\nparent = \"a\"\nids = [\"b\"]\n");
        QVERIFY(text.starts_with("format_version = 2\n") && text.find("'b'") == std::string::npos);
        QVERIFY(workspace.defaults(allSettings()) == (Settings{{"seed", std::int64_t{3}}}));
        QCOMPARE(Workspace::open(scratch.path()).domain("c")->items.at(0).captions, Names{"A dog"});
    }

    void refusalsChangeNothing() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch / "ws");
        const DataSource source{.path = writeData(scratch, "data")};
        workspace.add("birds", source);
        workspace.addSelection("some", "birds", {"a"});
        const std::string before = readFile(scratch / "ws/crosscap.toml");
        VERIFY_CONTAINS(inputErrorOf([&] { Workspace::create(scratch / "ws"); }), "already holds");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.add("birds", source); }), "already has");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.add("../up", source); }), "cannot name a domain");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.add("x", {.path = writeData(scratch, "caf\xE9")}); }),
                        "not UTF-8");
        fs::remove_all(scratch / "caf\xE9"); // Qt cannot
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.repoint("birds", {.path = scratch / "no"}); }),
                        "not exist");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.remove("birds"); }), "'some' is a selection");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.addSelection("x", "birds", {"z"}); }), "lacks 1 of");
        VERIFY_CONTAINS(inputErrorOf([&] { workspace.domain("brids"); }), "did you mean 'birds'");
        QCOMPARE(readFile(scratch / "ws/crosscap.toml"), before);
    }

    void faultsInTheFileHaveTheirLine() {
        const auto faultOf = [](std::string_view text) {
            const Scratch scratch;
            scratch.write("crosscap.toml", text);
            return inputErrorOf([&] { Workspace::open(scratch.path()).defaults(allSettings()); });
        };
        VERIFY_CONTAINS(faultOf("[[domain]]\nname = 'a'\npaht = 'x'"),
                        "line 3: unknown key 'paht'; did you mean 'path'");
        VERIFY_CONTAINS(faultOf("[[domain]]\nname = 'a'\nparent = 'a'"), "no domain above");
        VERIFY_CONTAINS(faultOf("[settings]\n\ntrain.stpes = 5"), "line 3");
        VERIFY_CONTAINS(faultOf("\n[settings"), "line 2");
        VERIFY_CONTAINS(faultOf("format_version = 99\nnew = 1"), "update Crosscap");
    }

    void writersDoNotLoseEachOthersDomains() {
        const Scratch scratch;
        Workspace::create(scratch / "ws");
        const DataSource source{.path = writeData(scratch, "data")};
        std::vector<std::jthread> writers;
        for (const char* name : {"a", "b", "c", "d"}) {
            writers.emplace_back([&, name] { Workspace::open(scratch / "ws").add(name, source); });
        }
        writers.clear();
        QCOMPARE(Workspace::open(scratch / "ws").domainNames().size(), 4U);
    }

    void commandsGoFromAFolderToAnAudit() {
        const Scratch scratch;
        const std::string folder = scratch / "ws";
        const std::string data = writeData(scratch, "data");
        const Json listed = runCli({"--json", "inspect", data, "--list"}).json();
        QVERIFY(listed.at("items").at(1) == Json({{"image", "b.jpg"}, {"captions", {"A dog"}}}));
        QCOMPARE(runCli({"init", folder}).status, 0);
        QVERIFY(runCli({"-C", folder, "--json", "add", "pets", data}).json().at("captions") == 2);
        QCOMPARE(runCli({"-C", folder, "add", "pets", data}).status, 2);
        QVERIFY(runCli({"-C", folder, "--json", "domains"}).json().at("domains").at(0).at("images") == 2);
        QCOMPARE(runCli({"-C", folder, "--json", "leaks"}).json().at("leaks").size(), 1U);

        const CliResult broken = runCli({"inspect", scratch.write("broken.json", "{\"images\":\n[")});
        QCOMPARE(broken.status, 2);
        VERIFY_CONTAINS(broken.err, "broken.json, line 2");
    }
};

CROSSCAP_TEST(WorkspaceTest)
#include "workspace_test.moc"
