#include "harness/harness.h"
#include "harness/mock_hub.h"
#include "hub/model_files.h"
#include "support/hash.h"

#include <future>

using namespace crosscap;
using namespace crosscap::hub;
using namespace crosscap::test;

namespace {

const std::string weightsName = "model.safetensors";

std::string weights() {
    std::string bytes;
    for (int number = 0; bytes.size() < 100'000; ++number) {
        bytes += std::to_string(number);
    }
    return bytes;
}

MockHub::Behaviour usual() {
    return {.files = {{"config.json", "{}"}, {"1_Pooling/config.json", "[]"}, {weightsName, weights()}}};
}

std::string fetched(const std::string& file, const std::string& model = MockHub::model, const Job& job = {}) {
    return readFile(ModelFiles(model, "", job).require(file));
}

std::string networkErrorOf(const std::string& file) {
    try {
        fetched(file);
    } catch (const NetworkError& error) {
        return error.what();
    }
    return "";
}

/// The first byte of each download since the last call.
std::vector<std::size_t> downloads(MockHub& hub) {
    std::vector<std::size_t> starts;
    for (const MockRequest& request : hub.takeRequests()) {
        if (request.method == "GET") {
            starts.push_back(request.firstByte);
        }
    }
    return starts;
}

/// A hub, and a client that knows no other.
struct Setting {
    explicit Setting(MockHub::Behaviour behaviour = usual()) : hub(std::move(behaviour)) {
        isolateHubClient(home.path(), hub.url());
    }
    ~Setting() { isolateHubClient(home.path()); }

    Scratch home;
    MockHub hub;
};

} // namespace

class HubTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fillsTheStandardCacheAndThenAsksNothing() {
        Setting setting;
        Progress last;
        QVERIFY(fetched(weightsName, MockHub::model, {.sink = [&](const Progress& now) { last = now; }}) ==
                weights());
        QVERIFY(last.total > 0 && last.done == last.total);
        QCOMPARE(fetched("1_Pooling/config.json"), "[]");
        QVERIFY(!ModelFiles(MockHub::model, "", {}).find("absent.json"));

        const fs::path repository = setting.home / "hub/models--owner--model";
        QCOMPARE(readFile(repository / "refs/main"), MockHub::commit);
        QCOMPARE(fs::read_symlink(repository / "snapshots" / MockHub::commit / weightsName).string(),
                 "../../blobs/" + digest(weights()));

        setting.hub.takeRequests();
        QVERIFY(fetched(weightsName) == weights());
        QVERIFY(!ModelFiles(MockHub::model, "", {}).find("absent.json"));
        QVERIFY(setting.hub.takeRequests().empty());
    }

    void followsARenamedModel() {
        const Setting setting;
        QVERIFY(fetched(weightsName, "old-name") == weights());
    }

    void asksForTheNamedRevision() {
        Setting setting;
        QCOMPARE(fetched("config.json", "owner/model@v2"), "{}");
        QCOMPARE(setting.hub.takeRequests().at(0).target, "/owner/model/resolve/v2/config.json");
    }

    void asksForAPullRequest() {
        Setting setting;
        QCOMPARE(fetched("config.json", "owner/model@refs/pr/1"), "{}");
        QCOMPARE(setting.hub.takeRequests().at(0).target, "/owner/model/resolve/refs%2Fpr%2F1/config.json");
        QCOMPARE(readFile(setting.home / "hub/models--owner--model/refs/refs/pr/1"), MockHub::commit);
        VERIFY_CONTAINS(inputErrorOf([] { fetched("config.json", "owner/model@refs/../x"); }), "neither");
    }

    void neverGoesOnWithoutAFileThatMayExist() {
        Setting setting;
        fetched("config.json");
        const auto pooling = [] { return ModelFiles(MockHub::model, "", {}).find("1_Pooling/config.json"); };
        setting.hub.change([](auto& behaviour) { behaviour.hangsUp = true; });
        QVERIFY_THROWS_EXCEPTION(NetworkError, pooling());
        qputenv("HF_HUB_OFFLINE", "1");
        VERIFY_CONTAINS(inputErrorOf(pooling), "HF_HUB_OFFLINE");
    }

    void asksABusyServerAgain() {
        Setting setting({.files = usual().files, .failures = {408, 503, 0, 429, 500}});
        QVERIFY(fetched(weightsName) == weights());
        QCOMPARE(setting.hub.takeRequests().size(), 6);

        setting.hub.change([](auto& behaviour) { behaviour.failures.assign(100, 502); });
        VERIFY_CONTAINS(networkErrorOf("config.json"), "status 502");
        QCOMPARE(setting.hub.takeRequests().size(), 5);
    }

    void waitsAsLongAsTheServerAsks() {
        Setting setting({.files = usual().files, .failures = {429}, .retryAfter = 1});
        const auto start = std::chrono::steady_clock::now();
        QCOMPARE(fetched("config.json"), "{}");
        QVERIFY(std::chrono::steady_clock::now() - start >= std::chrono::seconds(1));

        setting.hub.change([](auto& behaviour) {
            behaviour.failures = {429};
            behaviour.retryAfter = 3600;
        });
        VERIFY_CONTAINS(networkErrorOf(weightsName), "asks to wait 3600 s");
    }

    void marksAFileAbsentForPythonOnlyOnTheHubsWord() {
        Setting setting({.files = usual().files, .statesAbsence = false});
        fetched("config.json");
        const auto has = [](const char* file) {
            return ModelFiles(MockHub::model, "", {}).find(file).has_value();
        };
        const fs::path markers = setting.home / "hub/models--owner--model/.no_exist" / MockHub::commit;
        QVERIFY(!has("late.json") && !has("absent.json"));
        QVERIFY(!fs::exists(markers));

        qputenv("HF_HUB_OFFLINE", "1");
        QVERIFY(!has("late.json"));
        qputenv("HF_HUB_OFFLINE", "0");
        setting.hub.change([](auto& behaviour) {
            behaviour.files["late.json"] = "{}";
            behaviour.statesAbsence = true;
        });
        QVERIFY(has("late.json") && !has("absent.json"));
        QVERIFY(fs::exists(markers / "absent.json"));
    }

    void worksWithACacheThatCannotBeWritten() {
        Setting setting;
        fetched("config.json");
        // Files in the place of folders stop even root from writing.
        fs::remove_all(setting.home / "hub/.locks");
        setting.home.write("hub/.locks", "");
        setting.home.write("hub/models--owner--model/.no_exist", "");
        const QByteArray usualCache = qgetenv("XDG_CACHE_HOME");
        const auto restore = qScopeGuard([&] { qputenv("XDG_CACHE_HOME", usualCache); });
        qputenv("XDG_CACHE_HOME", (setting.home / "own").c_str());
        for (const char* offline : {"0", "1"}) {
            qputenv("HF_HUB_OFFLINE", offline);
            QVERIFY(fetched(weightsName) == weights());
            QVERIFY(!ModelFiles(MockHub::model, "", {}).find("absent.json"));
        }
    }

    void sendsTheTokenToTheHubAlone() {
        MockHub storage(usual());
        Setting setting({.files = usual().files, .token = "made-up", .storage = storage.url()});
        VERIFY_CONTAINS(inputErrorOf([] { fetched(weightsName); }), "set HF_TOKEN");

        qputenv("HF_TOKEN", "made-up");
        QVERIFY(fetched(weightsName) == weights());
        qunsetenv("HF_TOKEN");
        setting.home.write("token", "made-up\n");
        QCOMPARE(fetched("config.json"), "{}");

        const std::vector<MockRequest> requests = storage.takeRequests();
        QCOMPARE(requests.size(), 2);
        QCOMPARE(requests[0].authorization + requests[1].authorization, "");
    }

    void aPublicModelNeedsNoValidToken() {
        const Setting setting({.files = usual().files, .refusesTokens = true});
        qputenv("HF_TOKEN", "expired");
        QVERIFY(fetched(weightsName) == weights());
    }

    void goesOnWhenTheConnectionBreaks() {
        Setting setting({.files = usual().files, .cutAfter = 40'000});
        QVERIFY(fetched(weightsName) == weights());
        QCOMPARE(downloads(setting.hub), (std::vector<std::size_t>{0, 40'000, 80'000}));
    }

    void goesOnInALaterRun_data() {
        QTest::addColumn<bool>("takesRanges");
        QTest::newRow("with ranges") << true;
        QTest::newRow("without") << false;
    }

    void goesOnInALaterRun() {
        QFETCH(bool, takesRanges);
        Setting setting({.files = usual().files, .takesRanges = takesRanges, .stopAtByte = 30'000});
        VERIFY_CONTAINS(networkErrorOf(weightsName), "Run this again");
        setting.hub.change([](auto& behaviour) { behaviour.stopAtByte = std::string::npos; });
        setting.hub.takeRequests();
        QVERIFY(fetched(weightsName) == weights());
        QCOMPARE(downloads(setting.hub), std::vector<std::size_t>{30'000});
    }

    void keepsWhatCameBeforeItWasStopped() {
        Setting setting({.files = usual().files, .cutAfter = 40'000});
        std::stop_source source;
        const Job job{source.get_token(), [&](const Progress& now) {
                          if (now.done > 0) {
                              source.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetched(weightsName, MockHub::model, job));
        setting.hub.takeRequests();
        QVERIFY(fetched(weightsName) == weights());
        QVERIFY(downloads(setting.hub).at(0) > 0);
    }

    void checksTheSha256() {
        // The sum of "abc", from FIPS 180-2.
        Setting setting({.files = {{weightsName, "abd"}},
                         .etag = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"});
        VERIFY_CONTAINS(networkErrorOf(weightsName), "does not match its checksum");
        setting.hub.change([](auto& behaviour) { behaviour.files[weightsName] = "abc"; });
        QCOMPARE(fetched(weightsName), "abc");
    }

    void refusesAnEtagThatIsNoFileName() {
        const Setting setting({.files = usual().files, .etag = "../elsewhere"});
        VERIFY_CONTAINS(networkErrorOf(weightsName), "no valid commit and ETag");
    }

    void twoUsersDownloadOnce() {
        Setting setting;
        auto other = std::async(std::launch::async, [] { return fetched(weightsName); });
        QVERIFY(fetched(weightsName) == weights());
        QVERIFY(other.get() == weights());
        QCOMPARE(downloads(setting.hub).size(), 1);
    }

    void offlineUsesTheCacheAlone() {
        Setting setting;
        fetched("config.json");
        setting.hub.takeRequests();
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(fetched("config.json"), "{}");
        VERIFY_CONTAINS(inputErrorOf([] { fetched(weightsName); }), "HF_HUB_OFFLINE");
        QVERIFY(setting.hub.takeRequests().empty());
    }

    void goesThroughAProxy() {
        Setting setting;
        MockHub proxy(usual());
        qputenv("http_proxy", proxy.url().c_str());
        QCOMPARE(fetched("config.json"), "{}");
        QVERIFY(proxy.takeRequests().at(0).target.starts_with(setting.hub.url()));
        QVERIFY(setting.hub.takeRequests().empty());
    }

    void explainsWhatItCannotFind() {
        Setting setting;
        VERIFY_CONTAINS(inputErrorOf([] { fetched("config.json", "owner/other"); }),
                        "neither a folder nor a model");
        VERIFY_CONTAINS(inputErrorOf([] { fetched("config.json", "./no/such/folder"); }),
                        "neither a folder nor a name");
        VERIFY_CONTAINS(inputErrorOf([&] { fetched(weightsName, setting.home.path().string()); }),
                        "has no model.safetensors");
        setting.hub.change([](auto& behaviour) { behaviour.hangsUp = true; });
        VERIFY_CONTAINS(networkErrorOf("config.json"), "could not be fetched from " + setting.hub.url());
    }
};

CROSSCAP_TEST(HubTest)
#include "hub_test.moc"
