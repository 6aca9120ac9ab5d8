// Captioning folders, saving the captions, and chat servers.
#include "cli_workspace.h"
#include "harness/mock_chat.h"
#include "hub/chat_keys.h"
#include "support/strings.h"

namespace crosscap::test {

class CaptionTest : public QObject {
    Q_OBJECT

    CliWorkspace study_;
    std::optional<Scratch> scratch_;
    std::optional<MockChat> chat_;
    fs::path pictures_;

    void addPicture(const std::string& name, std::size_t index) const {
        scratch_->write("pictures/" + name, readFile(study_.workspace.domain("a")->items.at(index).file));
    }

    /// With no workspace.
    CliResult caption(std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"--json", "caption", "--server", chat_->url(), "pictures", "--set",
                                     "server.parallel=1"});
        return runCli(flags, "", scratch_->path());
    }

    /// As Crosscap reads them, by the name of the picture that it finds for each.
    std::map<std::string, std::string> readBack(const fs::path& path) const {
        std::map<std::string, std::string> captions;
        for (const Item& item : importData({.path = *scratch_ / path}).domain.items) {
            captions[item.file.lexically_relative(pictures_)] = joined(item.captions, "|");
        }
        return captions;
    }

    static bool anyFileHolds(const fs::path& folder, const std::string& text) {
        return std::ranges::any_of(
            fs::recursive_directory_iterator(folder), [&](const fs::directory_entry& entry) {
                return entry.is_regular_file() && readFile(entry.path()).find(text) != std::string::npos;
            });
    }

private Q_SLOTS:
    void init() {
        pictures_ = scratch_.emplace() / "pictures";
        chat_.emplace();
        qputenv("XDG_CACHE_HOME", (*scratch_ / "cache").c_str());
        qputenv("XDG_CONFIG_HOME", (*scratch_ / "config").c_str());
        qunsetenv("CROSSCAP_API_KEY");
        qunsetenv("http_proxy");
        addPicture("-a.png", 0);
        addPicture("b, \"ü\".png", 1);
        addPicture("sub/c.png", 2);
    }

    void thePretrainedModelNeedsNoWorkspaceAndSaysWhatItsRunSays() {
        const std::vector<std::string> model{"--set", "vlm.model=" + tinyTalker(*scratch_).string(), "--set",
                                             "decode.max_words=12"};
        const CliResult result =
            runCli({"--json", "caption", "--pretrained", pictures_, model[0], model[1], model[2], model[3]},
                   "", scratch_->path());
        QVERIFY2(result.status == 0, result.err.c_str());
        QCOMPARE(result.json().at("captions").size(), 3U);
        QVERIFY(fs::is_empty(*scratch_ / "cache/crosscap/captioning") &&
                !fs::exists(*scratch_ / "crosscap.toml"));
        study_.json({"train", "--name", "as-it-is", "--method", "zero-shot", model[0], model[1]});
        COMPARE_JSON(study_.json({"caption", "as-it-is", pictures_}).at("captions"),
                     result.json().at("captions"));
        VERIFY_CONTAINS(runCli({"caption", "--pretrained", pictures_, "--set", "train.steps=3"}).err,
                        "does not apply");
    }

    void theModelAndTheLengthHaveFlags() {
        study_.json({"train", "--name", "florence", "--method", "zero-shot", "--set",
                     "vlm.model=" + tinyModel("florence2").string(), "--set", "decode.max_words=3"});
        const auto captions = [&](const std::string& flag) {
            return study_.json({"caption", "florence", pictures_, flag}).at("captions");
        };
        COMPARE_JSON(captions("--length=short"), captions("--set=vlm.prompt=What does the image describe?"));
        COMPARE_JSON(captions("--length=detailed"), captions("--set=vlm.prompt=<MORE_DETAILED_CAPTION>"));
        QVERIFY(captions("--length=short") != captions("--length=detailed"));
        VERIFY_CONTAINS(runCli({"caption", "--pretrained", pictures_, "--length=long"}).err,
                        "short or detailed");
        VERIFY_CONTAINS(
            runCli({"caption", "--pretrained", pictures_, "--length=short", "--set=vlm.prompt=Hi"}).err,
            "not both");
        VERIFY_CONTAINS(runCli({"caption", "--pretrained", pictures_, "--model", tinyTalker(*scratch_)}).out,
                        "\tred ");

        const Json first = runCli({"--json", "models"}).json().at("models").at(0);
        COMPARE_JSON(first.at("family"), "SmolVLM");
        QVERIFY(first.at("bytes") > 1e8 && first.at("cached").is_boolean() &&
                first.at("licence") == "Apache-2.0");
    }

    void aCaptionThatIsCutOffIsNotSaved() {
        const CliResult result =
            runCli({"caption", "--pretrained", pictures_, "--beside", "--set", "decode.max_words=1", "--set",
                    "vlm.model=" + tinyModel("smolvlm").string()});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "c.png: got no caption; the answer was cut off (decode.max_words)");
        QVERIFY(!fs::exists(pictures_ / "sub/c.txt"));
    }

    void whatIsSavedReadsBackTheSame_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {"pictures/captions.csv", "pictures/metadata.jsonl", "pictures/coco.json",
                                 "out/captions.csv", "out/captions.jsonl", "out/captions.json", ""}) {
            QTest::newRow(*file == 0 ? "beside" : file) << file;
        }
    }
    void whatIsSavedReadsBackTheSame() {
        QFETCH(QString, file);
        const std::map<std::string, std::string> written{{"-a.png", "=SUM(1; 2), \"quoted\" <b>"},
                                                         {"b, \"ü\".png", "'+一只猫 \\n 🐈"},
                                                         {"sub/c.png", R"(["two lines", "joined"])"}};
        scratch_->write("out/c.png", readFile(pictures_ / "-a.png")); // a namesake
        chat_->expect({{.text = written.at("-a.png")},
                       {.text = written.at("b, \"ü\".png")},
                       {.text = " [\"two lines\",\r\n\n\"joined\"]\n"}});
        const CliResult result = caption({file.isEmpty() ? "--beside" : "--output=" + file.toStdString()});
        QVERIFY2(result.status == 0, result.err.c_str());
        QCOMPARE(readBack(file.isEmpty() ? "pictures" : file.toStdString()), written);
        if (file.endsWith(".csv")) {
            VERIFY_CONTAINS(readFile(*scratch_ / file.toStdString()), ",\"'=SUM(");
        }
    }

    void aSavedFileIsAddedToAndKeepsItsEdits_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"all.csv", "all.jsonl", "all.json"}) {
            QTest::newRow(name) << name;
        }
    }
    void aSavedFileIsAddedToAndKeepsItsEdits() {
        QFETCH(QString, name);
        const std::string file = name.toStdString();
        QCOMPARE(caption({"-o", file}).status, 0);
        scratch_->write(file, QByteArray::fromStdString(readFile(*scratch_ / file))
                                  .replace("caption 1", "my own words")
                                  .toStdString());
        addPicture("d.png", 3);
        COMPARE_JSON(caption({"-o", file}).json().at("skipped"), 3);
        QCOMPARE(chat_->takeRequests().size(), 4U);
        QCOMPARE(readBack(file).at("-a.png"), "my own words");
        QCOMPARE(readBack(file).at("d.png"), "caption 4");
        VERIFY_CONTAINS(caption({"-o", file, "--set", "server.prompt=Another"}).err, "holds captions by");

        const std::string own = "image,caption\na.png,mine\n";
        scratch_->write(file, own);
        QCOMPARE(caption({"-o", file}).status, 2);
        QCOMPARE(readFile(*scratch_ / file), own);
        QVERIFY(chat_->takeRequests().empty());
        QCOMPARE(caption({"-o", file, "--overwrite"}).status, 0);
        QCOMPARE(readBack(file).size(), 4U);
    }

    void jobsAtOnceAllAddTheirRows_data() { aSavedFileIsAddedToAndKeepsItsEdits_data(); }
    void jobsAtOnceAllAddTheirRows() {
        QFETCH(QString, name);
        std::deque<BackgroundCli> jobs;
        for (std::size_t index = 0; index < 6; ++index) {
            addPicture("part-" + std::to_string(index) + "/p.png", index + 3);
        }
        for (std::size_t index = 0; index < 8; ++index) { // two of them twice
            jobs.emplace_back(std::vector<std::string>{"caption", "--server", chat_->url(),
                                                       pictures_ / ("part-" + std::to_string(index % 6)),
                                                       "-o", *scratch_ / name.toStdString()});
        }
        for (BackgroundCli& job : jobs) {
            QVERIFY2(job.waitForFinished(longWait) && job.exitCode() == 0, job.readAllStandardError());
        }
        QCOMPARE(importData({*scratch_ / name.toStdString()}).report.captions, 6U);
    }

    void aRowStaysWithItsPicture_data() { aSavedFileIsAddedToAndKeepsItsEdits_data(); }
    void aRowStaysWithItsPicture() {
        QFETCH(QString, name);
        const std::string file = name.toStdString();
        caption({"-o", file});
        const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(scratch_->write("real", QByteArray::fromStdString(readFile(*scratch_ / file))
                                                    .replace("caption 2", "mine")
                                                    .toStdString()),
                        own);
        fs::remove(*scratch_ / file);
        fs::create_symlink("real", *scratch_ / file);
        fs::rename(pictures_ / "sub/c.png", pictures_ / "renamed.png");
        addPicture("-a.png", 4);
        addPicture("b, \"ü\".png", 5);
        VERIFY_CONTAINS(caption({"-o", file}).err, "ü\".png: has changed since");
        QCOMPARE(readBack(file),
                 (std::map<std::string, std::string>{
                     {"-a.png", "caption 4"}, {"b, \"ü\".png", "mine"}, {"renamed.png", "caption 3"}}));
        QVERIFY(fs::is_symlink(*scratch_ / file) && fs::status(*scratch_ / file).permissions() == own);

        const MockChat other("small");
        VERIFY_CONTAINS(runCli({"caption", "--server", other.url(), pictures_, "-o", *scratch_ / file}).err,
                        "holds captions by 'big'");
    }

    void overwritingKeepsTheCaptionOfAPictureThatFails() {
        scratch_->write("theirs.csv",
                        "image,caption\npictures/-a.png,caption 1\npictures/sub/c.png,caption 3\n");
        caption({"-o", "ours.csv", "--beside"});
        scratch_->write("pictures/sub/c.png", "no picture");
        for (const char* file : {"ours.csv", "theirs.csv"}) {
            chat_->expect({{.text = "I cannot help with that."}, {.text = "new"}});
            QCOMPARE(caption({"-o", file, "--beside", "--overwrite"}).status, 0);
            QCOMPARE(readBack(file),
                     (std::map<std::string, std::string>{{"-a.png", "caption 1"}, {"b, \"ü\".png", "new"}}));
        }
        VERIFY_CONTAINS(readFile(*scratch_ / "ours.csv"), "caption 3");
        QCOMPARE(readFile(pictures_ / "-a.txt"), "caption 1\n");
    }

    void aFileThatHuggingFaceCannotLoadSaysWhy() {
        const auto warnings = [&](const char* file) {
            return caption({"-o", file}).json().at("warnings").dump();
        };
        QCOMPARE(warnings("pictures/metadata.jsonl"), "[]");
        VERIFY_CONTAINS(warnings("pictures/captions.jsonl"), "named metadata.jsonl");
        VERIFY_CONTAINS(warnings("out/metadata.jsonl"), "in or below the file's folder");
        addPicture("val2014/d.png", 3);
        VERIFY_CONTAINS(warnings("pictures/metadata.jsonl"), "takes val2014 for the folder of a split");
    }

    void whatIsNoPictureOfTheUsersIsLeftOutOrNamed() {
        for (const char* name :
             {"@eaDir/-a.png/THUMB.png", "#recycle/old.png", "-a.NEF", "alone.CR3", "scan.jp2", "film.mp4"}) {
            addPicture(name, 3);
        }
        const Json result = caption({}).json();
        QCOMPARE(chat_->takeRequests().size(), 3U);
        COMPARE_JSON(result.at("skipped"), 3);
        VERIFY_CONTAINS(result.at("warnings").at(0).dump(), "alone.CR3: is in a format");
    }

    void picturesThatTheServerFailsOnDoNotBlockTheRest() {
        for (const char* name : {"!1.jpg", "!2.jpg", "!3.jpg", "!4.jpg", "!5.jpg"}) {
            scratch_->write(fs::path("pictures") / name,
                            readFile(sourceFolder() / "tests/fixtures/data/tiny.png"));
        }
        for (const int status : {400, 500}) {
            chat_->follow([status](const Json&, int width) {
                return width == 10 ? std::optional(MockChat::Reply{status, "too small"}) : std::nullopt;
            });
            const CliResult result = caption({"--beside", "--set", "server.retries=0"});
            QVERIFY2(result.status == 0, result.err.c_str());
            QCOMPARE(result.json().at("warnings").size(), 5U);
            VERIFY_CONTAINS(result.err, "too small");
            QCOMPARE(readBack("pictures").size(), 3U);
        }
    }

    void aReasoningModelIsAskedInItsOwnWay() {
        chat_->follow([](const Json& request, int) -> std::optional<MockChat::Reply> {
            for (const char* parameter : {"max_tokens", "temperature"}) {
                if (request.contains(parameter)) {
                    return MockChat::Reply{.status = 400, .text = "Unsupported.", .param = parameter};
                }
            }
            return std::nullopt;
        });
        QCOMPARE(caption({}).json().at("captions").size(), 3U);
        const std::vector<MockRequest> requests = chat_->takeRequests();
        QCOMPARE(requests.size(), 5U);
        COMPARE_JSON(parseJson(requests.back().body).at("max_completion_tokens"), 4096);
    }

    void whatIsNoCaptionIsScoredCountedAndAskedAgain() {
        study_.json({"add-server", "moody", chat_->url(), "--target", "target"});
        chat_->expect({{.text = "I can't help with that."}, {.text = "A red", .finishReason = "length"}});
        const Json scored = study_.json({"evaluate", "moody"});
        COMPARE_JSON(scored.at("flaws"), (Json{{"cut_off", 1}, {"refusal", 1}}));
        COMPARE_JSON(scored.at("images"), chat_->takeRequests().size());
        QVERIFY(study_.json({"evaluate", "moody"}).at("flaws").empty());
        QCOMPARE(chat_->takeRequests().size(), 2U);
        study_.json({"delete", "run", "moody", "--yes"});
    }

    void aKeyGoesOnlyToItsServer() {
        qputenv("CROSSCAP_API_KEY", "made-up");
        MockChat other;
        const auto keyAt = [&](MockChat& chat) {
            runCli({"caption", "--server", chat.url(), pictures_ / "-a.png"});
            return chat.takeRequests().back().authorization;
        };
        QCOMPARE(keyAt(*chat_), "Bearer made-up");
        QCOMPARE(keyAt(other), "");
        other.expect({{.status = 401}});
        VERIFY_CONTAINS(runCli({"caption", "--server", other.url(), pictures_ / "-a.png"}).err,
                        "it belongs to " + chat_->url());
        qputenv("CROSSCAP_API_KEY_URL", other.url().c_str());
        QCOMPARE(keyAt(other), "Bearer made-up");
        QCOMPARE(keyAt(*chat_), "");
        qunsetenv("CROSSCAP_API_KEY_URL");

        // These calls send nothing.
        qputenv("CROSSCAP_API_KEY", "another");
        for (const auto& [address, key] : {std::pair{"http://gpu.invalid/v1", ""},
                                           {"http://127.0.0.1.invalid/v1", ""},
                                           {"https://gpu.invalid/v1", "another"}}) {
            hub::offerChatKey(address);
            QCOMPARE(hub::chatKeyFor(address), key);
        }
    }

    void noCaptionDrivesTheTerminal() {
        const std::string text = "a\u009b2J \u202ecat";
        chat_->expect({{.text = text}, {.text = text}});
        VERIFY_CONTAINS(runCli({"caption", "--server", chat_->url(), pictures_ / "-a.png"}).out, "a 2J  cat");
        const CliResult json = caption({});
        VERIFY_CONTAINS(json.out, R"(a\u009b2J \u202ecat)");
        COMPARE_JSON(json.json().at("captions").at(0).at("caption"), text);
    }

    void aTextFileOfTheUsersStays() {
        scratch_->write("pictures/-a.txt", "mine");
        addPicture("sub/c.jpg", 3);
        const CliResult result = caption({"--beside"});
        QCOMPARE(readFile(pictures_ / "-a.txt"), "mine");
        QCOMPARE(chat_->takeRequests().size(), 1U);
        VERIFY_CONTAINS(result.err, "would share c.txt");
        QVERIFY(!fs::exists(pictures_ / "sub/c.txt"));
        QCOMPARE(caption({"--beside", "--overwrite"}).status, 0);
        QCOMPARE(readFile(pictures_ / "-a.txt"), "caption 2\n");
        VERIFY_CONTAINS(caption({"-o", "captions.xlsx"}).err, "must end in");
    }

    void aKilledJobGoesOn() {
        for (std::size_t index = 3; index < 10; ++index) {
            addPicture("more-" + std::to_string(index) + ".png", index);
        }
        const std::string file = *scratch_ / "all.csv";
        const std::vector<std::string> command{"caption", "--server",          chat_->url(), pictures_,
                                               "--set",   "server.parallel=1", "-o",         file};
        std::vector<MockChat::Reply> replies(4, {.text = "early"});
        replies.push_back({.status = 429, .headers = "Retry-After: 100\r\n"});
        chat_->expect(replies);
        BackgroundCli first(command);
        std::size_t asked = 0;
        const auto askedSoFar = [&] { return asked += chat_->takeRequests().size(); };
        QTRY_VERIFY_WITH_TIMEOUT(askedSoFar() == 5, longWait);
        first.kill();
        first.waitForFinished();
        QVERIFY(!fs::exists(file));
        QCOMPARE(runCli(command).status, 0);
        QCOMPARE(chat_->takeRequests().size(), 6U);
        QCOMPARE(std::ranges::count(readBack(file) | std::views::values, "early"), 4);
        QCOMPARE(readBack(file).size(), 10U);
    }

    void aBusySlowOrSilentServerIsAskedAgain() {
        chat_->expect({{.status = 429, .headers = "Retry-After: 1\r\n"},
                       {.text = ""},
                       {.text = "<think>hm</think> first"},
                       {.text = "too late", .delay = std::chrono::milliseconds(2500)},
                       {.text = "second"},
                       {.text = ""},
                       {.text = " "},
                       {.text = "\n"}});
        const CliResult result = caption({"--beside", "--set", "server.timeout=2"});
        QVERIFY2(result.status == 0, result.err.c_str());
        QCOMPARE(readBack("pictures"),
                 (std::map<std::string, std::string>{{"-a.png", "first"}, {"b, \"ü\".png", "second"}}));
        VERIFY_CONTAINS(result.err, "c.png: got no caption; the answer was empty");
        QVERIFY(!fs::exists(pictures_ / "sub/c.txt"));

        chat_->expect({{.status = 503}, {.status = 429}});
        VERIFY_CONTAINS(caption({"--set", "server.retries=1"}).err, "no answer in 2 tries");
        chat_->expect(std::vector<MockChat::Reply>(2, {.status = 400, .text = "no vision here"}));
        const CliResult refused = caption({});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.out, "no vision here");
    }

    void picturesGoNowhereElse() {
        MockChat elsewhere;
        qputenv("http_proxy", elsewhere.url().c_str());
        qunsetenv("no_proxy");
        qunsetenv("NO_PROXY");
        QCOMPARE(caption({}).status, 0);
        chat_->expect(
            {{.status = 307, .headers = "Location: " + elsewhere.url() + "/v1/chat/completions\r\n"}});
        VERIFY_CONTAINS(caption({}).err, "redirects");
        QVERIFY(elsewhere.takeRequests().empty());

        study_.json({"add-server", "theirs", chat_->url()});
        fs::remove_all(*scratch_ / "config"); // as on the machine of someone who was sent the workspace
        chat_->takeRequests();
        VERIFY_CONTAINS(study_.run({"caption", "theirs", pictures_}).err,
                        "an address that you have not given");
        QCOMPARE(study_.run({"evaluate", "theirs", "--domain", "a"}).status, 2);
        QVERIFY(chat_->takeRequests().empty());
        study_.json({"add-server", "theirs", chat_->url()});
        QCOMPARE(study_.json({"caption", "theirs", pictures_}).at("captions").size(), 3U);
    }

    void aServerStandsInTheTableAndItsKeyIsKeptNowhere() {
        const std::string key = "sk-made-up-for-this-test";
        qputenv("CROSSCAP_API_KEY", key.c_str());
        COMPARE_JSON(
            study_.json({"add-server", "large", chat_->url() + "/v1/", "--target", "target"}).at("model"),
            "big");
        chat_->expect({{.status = 500, .text = "your key " + key + " broke us"}});
        const CliResult scored = study_.run({"evaluate", "large", "--json"});
        QVERIFY2(scored.status == 0, scored.err.c_str());
        VERIFY_CONTAINS(scored.err, "your key [key] broke us");
        const MockRequest request = chat_->takeRequests().back();
        QCOMPARE(request.authorization, "Bearer " + key);
        VERIFY_CONTAINS(request.body, "data:image/jpeg;base64,/9j/");
        QVERIFY(!anyFileHolds(study_.workspace.folder(), key) && !anyFileHolds(scratch_->path(), key));

        COMPARE_JSON(study_.json({"evaluate", "large"}).at("corpus"), scored.json().at("corpus"));
        QVERIFY(chat_->takeRequests().empty());
        const Json row = study_.json({"report"}).at("rows").at(0);
        COMPARE_JSON(row.at("label"), "large");
        COMPARE_JSON(row.at("pretrained").at(0), "big");

        const CliResult refused = study_.run({"add-server", "leaky", "http://me:" + key + "@127.0.0.1:1/v1"});
        QVERIFY(refused.status == 2 && refused.err.find(key) == std::string::npos);
    }
};

CROSSCAP_TEST(CaptionTest)

} // namespace crosscap::test

#include "caption_test.moc"
