#include "inference/internal/sources.h"

namespace crosscap {
namespace {

class ImportSource final : public CaptionSource {
public:
    ImportSource(Workspace workspace, const Run& run)
        : CaptionSource(run.settings(), {}), workspace_(std::move(workspace)) {
        readVersionedJson(run.folder() / importedCaptionsName, importedVersion,
                          [&](const Json& stored) { stored.at("captions").get_to(captions_); });
    }

    void compose(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t /*count*/,
                 const Taker& take, const Job& /*job*/) override {
        if (!contains(workspace_.domainNames(), domain.name) ||
            workspace_.originOf(domain.name) != workspace_.originOf(settingText(settings().at("target")))) {
            return;
        }
        for (std::size_t place = 0; place < pictures.size(); ++place) {
            if (const auto found = captions_.find(domain.items[pictures[place]].id);
                found != captions_.end()) {
                take(place, {{.text = found->second, .flaw = flawIn(found->second)}});
            }
        }
    }

private:
    Workspace workspace_;
    std::map<std::string, std::string> captions_; ///< by item id
};

} // namespace

std::unique_ptr<CaptionSource> openImport(const Workspace& workspace, const Run& run,
                                          const Settings& overrides) {
    if (overrides.size() > overrides.count("device")) {
        throw InputError("run '" + run.name() + "' is imported captions, so it has no checkpoint or decoder");
    }
    return std::make_unique<ImportSource>(workspace, run);
}

} // namespace crosscap
