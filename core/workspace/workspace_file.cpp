#include "workspace/workspace_file.h"

#include "data/paths.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace crosscap {
namespace {

constexpr int formatVersion = 2;
constexpr std::uintmax_t largest = 64U << 20U;

using Strings = std::vector<std::string>;
using Field = std::variant<std::string*, fs::path*, bool*, Strings*, Recipe*>;

/// The keys of a [[domain]] table, in the order in which they are written.
std::vector<std::pair<std::string, Field>> fieldsOf(ListedDomain& domain) {
    DataSource& source = domain.entry.source;
    return {{"name", &domain.entry.name},
            {"path", &source.path},
            {"images", &source.images},
            {"image_column", &source.imageColumn},
            {"caption_column", &source.captionColumn},
            {"group_column", &source.groupColumn},
            {"split", &source.split},
            {"split_file", &source.splitFile},
            {"regions", &source.regions},
            {"keep_flagged", &source.keepFlagged},
            {"encoding", &source.encoding},
            {"merge", &source.merge},
            {"synthetic", &domain.entry.synthetic},
            {"damaged", &domain.damaged},
            {"parent", &domain.entry.parent},
            {"ids", &domain.ids},
            {"from_release", &domain.fromRelease},
            {"recipe_for", &domain.recipeFor},
            {"recipe", &domain.recipe}};
}

/// JSON's strings and lists are valid TOML.
std::string tomlText(const Json& value, const std::string& key) {
    const std::string text = toJsonText(value);
    if (parseJson(text) != value) {
        throw InputError(fmt::format("the {} {} is not UTF-8, so {} cannot hold it; rename it", key, text,
                                     WorkspaceFile::name));
    }
    return text;
}

template <class Value>
std::string fieldText(const Value& value, const std::string& key) {
    return tomlText(Json(value), key);
}

std::string fieldText(const Recipe& recipe, const std::string& /*key*/) {
    std::string text;
    for (const RecipePart& part : recipe) {
        Strings pairs;
        for (const auto& [key, value] : keysOf(part)) {
            pairs.push_back(key + " = " + tomlText(Json({{key, value}}).at(key), key));
        }
        text += fmt::format("\n  {{ {} }},", joined(pairs, ", "));
    }
    return text.empty() ? "[]" : '[' + text + "\n]";
}

/// The line for each key that has a value. A path inside the workspace is relative, so that it moves with it.
std::vector<std::pair<std::string, std::string>> linesOf(ListedDomain domain, const fs::path& folder) {
    std::vector<std::pair<std::string, std::string>> lines;
    for (const auto& [key, field] : fieldsOf(domain)) {
        if (fs::path* const* path = std::get_if<fs::path*>(&field); path != nullptr && !(*path)->empty()) {
            const fs::path inside = (*path)->lexically_relative(folder);
            **path = *inside.begin() == ".." ? **path : inside;
        }
        const std::string text =
            std::visit([&name = key](const auto* held) { return fieldText(*held, name); }, field);
        if (text != "\"\"" && text != "false" && text != "[]") {
            lines.emplace_back(key, fmt::format("{} = {}\n", key, text));
        }
    }
    return lines;
}

[[noreturn]] void refuse(const fs::path& file, const toml::node& node, const std::string& cause) {
    throw InputError(file, node.source().begin.line, cause);
}

[[noreturn]] void refuseKey(const fs::path& file, const toml::node& node, const std::string& key,
                            const Strings& known) {
    refuse(file, node, fmt::format("unknown key '{}'{}", key, choiceHint(key, known)));
}

SettingValue valueOf(const toml::node& node, const std::string& key, const fs::path& file) {
    if (const auto* array = node.as_array()) {
        Strings items;
        for (const toml::node& item : *array) {
            items.push_back(settingText(valueOf(item, key, file)));
        }
        return items;
    }
    if (!node.is_boolean() && !node.is_number() && !node.is_string()) {
        refuse(file, node, key + " must be a number, text in quotes, true, false or a list of those");
    }
    return node.is_boolean()   ? SettingValue(node.as_boolean()->get())
           : node.is_integer() ? SettingValue(node.as_integer()->get())
           : node.is_string()  ? SettingValue(node.as_string()->get())
                               : SettingValue(node.as_floating_point()->get());
}

Recipe readRecipe(const toml::node& node, const fs::path& file) {
    if (!node.is_array_of_tables() || !node.as_array()->front().as_table()->is_inline()) {
        refuse(file, node, "recipe must be a list of { key = value, ... }");
    }
    Recipe recipe;
    for (const toml::node& part : *node.as_array()) {
        Settings keys;
        for (const auto& [key, value] : *part.as_table()) {
            keys[lowerAscii(key.str())] = valueOf(value, std::string(key.str()), file);
        }
        try {
            recipe.push_back(partFrom(keys));
        } catch (const InputError& error) {
            refuse(file, part, error.what());
        }
    }
    return recipe;
}

void readField(const Field& field, const toml::node& node, const std::string& key, const fs::path& file) {
    if (Recipe* const* recipe = std::get_if<Recipe*>(&field)) {
        **recipe = readRecipe(node, file);
        return;
    }
    const SettingValue value = valueOf(node, key, file);
    const bool wantsFlag = std::holds_alternative<bool*>(field);
    const bool wantsList = std::holds_alternative<Strings*>(field);
    if (wantsFlag != node.is_boolean() || wantsList != node.is_array()) {
        refuse(file, node,
               key + (wantsFlag   ? " must be true or false"
                      : wantsList ? " must be a list"
                                  : " must be text"));
    }
    if (wantsFlag) {
        *std::get<bool*>(field) = std::get<bool>(value);
    } else if (wantsList) {
        *std::get<Strings*>(field) = std::get<Strings>(value);
    } else if (std::holds_alternative<std::string*>(field)) {
        *std::get<std::string*>(field) = settingText(value);
    } else if (!settingText(value).empty()) {
        *std::get<fs::path*>(field) = absolutePath(file.parent_path() / settingText(value));
    }
}

ListedDomain readDomain(const toml::table& table, const fs::path& file) {
    ListedDomain domain;
    const auto fields = fieldsOf(domain);
    Strings keys;
    std::ranges::transform(fields, std::back_inserter(keys), [](const auto& field) { return field.first; });
    for (const auto& [written, node] : table) {
        const std::string key = lowerAscii(written.str());
        const auto known = std::ranges::find(keys, key);
        if (known == keys.end()) {
            refuseKey(file, node, key, keys);
        }
        readField(fields[known - keys.begin()].second, node, key, file);
    }
    try {
        checkName("domain", domain.entry.name);
    } catch (const InputError& error) {
        refuse(file, table, error.what());
    }
    if (domain.entry.source.path.empty() == domain.entry.parent.empty()) {
        refuse(file, table,
               fmt::format("the domain '{}' needs either a path or a parent", domain.entry.name));
    }
    return domain;
}

void readSettings(const toml::table& table, const std::string& prefix, const fs::path& file,
                  Settings& settings, std::map<std::string, std::size_t>& lines) {
    for (const auto& [written, node] : table) {
        const std::string key = prefix + lowerAscii(written.str());
        if (const toml::table* section = node.as_table()) {
            readSettings(*section, key + '.', file, settings, lines);
        } else if (settings.emplace(key, valueOf(node, key, file)).second) {
            lines[key] = node.source().begin.line;
        } else {
            refuse(file, node, key + " is set twice");
        }
    }
}

toml::table parseToml(const std::string& text, const fs::path& file) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw InputError(file, error.source().begin.line, std::string(error.description()));
    }
}

} // namespace

WorkspaceFile::WorkspaceFile(fs::path folder, std::string text)
    : folder_(std::move(folder)), text_(std::move(text)) {
    const fs::path file = folder_ / name;
    const toml::table root = parseToml(text_, file);
    checkFormatVersion(file, root["format_version"].value_or(std::int64_t{1}), formatVersion);
    const toml::node* version = root.get("format_version");
    versionLine_ = version != nullptr ? version->source().begin.line : 0;
    isOfRelease_ = root["format_version"].value_or(std::int64_t{1}) < formatVersion;
    std::string usualVlm;
    for (const auto& [written, node] : root) {
        const std::string key = lowerAscii(written.str());
        if (key == "settings" && node.is_table()) {
            readSettings(*node.as_table(), "", file, settings_, settingLines_);
        } else if (key == "domain" && node.is_array_of_tables() &&
                   !node.as_array()->front().as_table()->is_inline()) {
            for (const toml::node& table : *node.as_array()) {
                ListedDomain domain = readDomain(*table.as_table(), file);
                const DomainEntry& entry = domain.entry;
                if (find(entry.name) != nullptr) {
                    refuse(file, table, fmt::format("a second domain is named '{}'", entry.name));
                }
                if (!entry.parent.empty() && find(entry.parent) == nullptr) {
                    refuse(file, table, fmt::format("no domain above this one is named '{}'", entry.parent));
                }
                domains_.push_back(std::move(domain));
                Layout& layout = layouts_.emplace_back();
                layout[""] = {table.source().begin.line, table.source().begin.line};
                for (const auto& [field, value] : *table.as_table()) {
                    layout[lowerAscii(field.str())] = {value.source().begin.line, value.source().end.line};
                }
            }
        } else if (key == "usual_encoder") {
            readField(&usualEncoder_, node, key, file);
        } else if (key == "usual_model") {
            readField(&usualModel_, node, key, file);
        } else if (key == "usual_vlm") {
            readField(&usualVlm, node, key, file);
        } else if (key == "settings" || key == "domain") {
            refuse(file, node, "write the settings under [settings], and each domain under [[domain]]");
        } else if (key != "format_version") {
            refuseKey(file, node, key,
                      {"format_version", "usual_encoder", "usual_model", "usual_vlm", "settings", "domain"});
        }
    }
    if (!usualVlm.empty()) {
        settings_.try_emplace("vlm.model", usualVlm);
        settingLines_.try_emplace("vlm.model", versionLine_);
    }
}

WorkspaceFile WorkspaceFile::read(const fs::path& folder) {
    const WorkspaceFile stored(folder, readTextFile(folder / name, releaseEncoding, largest));
    return stored.isOfRelease_ ? stored.upgraded() : stored;
}

WorkspaceFile WorkspaceFile::upgraded() const {
    const std::vector<std::string_view> views = splitAt(text_, '\n');
    Strings lines(views.begin(), views.end());
    for (std::size_t index = 0; index < domains_.size(); ++index) {
        if (domains_[index].entry.parent.empty() && !domains_[index].fromRelease) {
            lines[layouts_[index].at("name").last - 1] += "\nfrom_release = true";
        }
    }
    const std::string version = fmt::format("format_version = {}", formatVersion);
    const std::string encoder = usualEncoder_.empty() ? "\nusual_encoder = \"microsoft/resnet-50\"" : "";
    if (versionLine_ > 0) {
        std::string& line = lines[versionLine_ - 1];
        line = version + (line.find('#') == std::string::npos ? "" : ' ' + line.substr(line.find('#'))) +
               encoder;
    } else {
        lines.insert(lines.begin(), version + encoder);
    }
    WorkspaceFile result(folder_, joined(lines, "\n"));
    result.settingLines_ = settingLines_; // errors name the lines that the user sees
    return result;
}

std::string optionsDigest(const DataSource& source) {
    const auto given = [](bool option) { return std::string(option ? "yes" : ""); };
    Strings options{source.imageColumn,
                    source.captionColumn,
                    source.split,
                    source.encoding,
                    source.splitFile.filename(),
                    given(!source.images.empty()),
                    given(!source.regions.empty()),
                    given(source.keepFlagged),
                    given(source.merge)};
    if (!source.groupColumn.empty()) { // only then, so that stored digests hold
        options.push_back(source.groupColumn);
    }
    return std::ranges::all_of(options, &std::string::empty) ? "" : Digest().add(options).text().substr(0, 8);
}

WorkspaceFile WorkspaceFile::fresh(const fs::path& folder, const std::string& usualModel,
                                   const Settings& defaults) {
    // The setting's own default is an earlier model, with which older workspaces have made their runs and
    // drafts.
    constexpr const char* usualVlm = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct";
    std::string text =
        fmt::format("# A Crosscap workspace. Relative paths start at this folder.\nformat_version = {}\n"
                    "usual_model = {}\nusual_vlm = \"{}\"\n\n# What experiments here use unless they say "
                    "otherwise.\n[settings]\n",
                    formatVersion, toJsonText(usualModel), usualVlm);
    const Json values = defaults;
    for (const auto& [key, value] : values.items()) {
        text += fmt::format("{} = {}\n", key, toJsonText(value));
    }
    return {folder, text};
}

const ListedDomain* WorkspaceFile::find(const std::string& domain) const {
    const auto found =
        std::ranges::find_if(domains_, [&](const ListedDomain& one) { return one.entry.name == domain; });
    return found == domains_.end() ? nullptr : &*found;
}

Settings WorkspaceFile::checkedSettings(const std::vector<SettingSpec>& specs) const {
    Settings checked;
    for (const auto& [key, value] : settings_) {
        try {
            checked[key] = findSetting(specs, key).checked(value);
        } catch (const InputError& error) {
            throw InputError(folder_ / name, settingLines_.at(key), error.what());
        }
    }
    return checked;
}

WorkspaceFile WorkspaceFile::with(const ListedDomain& domain) const {
    if (const ListedDomain* old = find(domain.entry.name)) {
        return rewritten(*old, &domain);
    }
    std::string text = text_ +
                       (text_.ends_with("\n\n") ? ""
                        : text_.ends_with('\n') ? "\n"
                                                : "\n\n") +
                       "[[domain]]\n";
    for (const auto& [key, line] : linesOf(domain, folder_)) {
        text += line;
    }
    return {folder_, text};
}

WorkspaceFile WorkspaceFile::without(const std::string& domain) const {
    const ListedDomain* old = find(domain);
    return old == nullptr ? *this : rewritten(*old, nullptr);
}

WorkspaceFile WorkspaceFile::rewritten(const ListedDomain& old, const ListedDomain* replacement) const {
    const Layout& layout = layouts_.at(&old - domains_.data());
    Strings lines{""}; // so that they count from 1
    for (const std::string_view line : splitAt(text_, '\n')) {
        lines.push_back(std::string(line) + '\n');
    }
    lines.back().pop_back();

    const std::string lastKey =
        std::ranges::max_element(layout, {}, [](const auto& entry) { return entry.second.last; })->first;
    std::set<std::string> keptKeys;
    std::map<std::string, std::string> changes;
    if (replacement != nullptr) {
        keptKeys.emplace();
        const auto before = linesOf(old, folder_);
        for (const auto& now : linesOf(*replacement, folder_)) {
            if (contains(before, now)) {
                keptKeys.insert(now.first);
            } else {
                changes[layout.contains(now.first)        ? now.first
                        : now.first.starts_with("recipe") ? lastKey
                                                          : "name"] += now.second;
            }
        }
    }
    for (const auto& [key, place] : layout) {
        if (!keptKeys.contains(key)) {
            std::fill(lines.begin() + place.first, lines.begin() + place.last + 1, "");
        }
        std::string& last = lines[place.last];
        last += (last.empty() || last.ends_with('\n') ? "" : "\n") + changes[key];
    }
    return {folder_, joined(lines, "")};
}

void WorkspaceFile::write() const {
    writeFileAtomically(savingPlace(folder_ / name), text_);
}

} // namespace crosscap
