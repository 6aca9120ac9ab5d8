#include "data/recipes/recipe.h"

#include "support/strings.h"

namespace crosscap {

void RecipePart::declare(SettingsBinder& settings) {
    settings.choice("gives", gives, {"captions", "split", "classes", "pictures", "regions"},
                    "What the files hold.");
    settings.text("name", name, "Of the format, or of the split.");
    settings.choice("container", container,
                    {"none", "delimited", "tokens", "xlsx", "json", "parquet", "lines", "aligned", "sidecars",
                     "shard", "cub-index"},
                    "The kind of file.");
    settings.list("files", files, "Files, or folders.");
    settings.text("encoding", encoding, "Of text without a byte order mark; UTF-8 by default.");
    settings.integer("edition", edition, {1, currentEdition},
                     "Of the rules that have changed between releases.");
    settings.text("separator", separator, "Between cells.");
    settings.text("sheet", sheet, "Of a workbook.");
    settings.integer("title_rows", grid.titleRows, {0, 1e9}, "Rows above the table that are not blank.");
    settings.flag("header", grid.header, "Whether the table's first row names its columns.");
    settings.integer("columns", grid.columns, {0, mostFields}, "Of a table without a header.");
    settings.flag("padded", grid.padded, "Whether a space follows every separator.");
    settings.flag("rest_is_caption", restIsCaption, "Whether a row's extra cells are the rest of its last.");
    settings.text("records", records, "Where the records are in a JSON document.");
    settings.choice("shape", shape, {"list", "groups", "keyed", "columns"}, "How it holds them.");
    settings.list("aligned_with", alignedWith, "Files whose lines go with those of the first.");
    settings.list("extensions", extensions, "Of the files that each hold one image's captions.");
    settings.list("except", except, "Files to leave out; of pictures, also extensions.");
    settings.flag("whole_file", wholeFile, "Whether such a file is one caption, and not one a line.");
    settings.integer("depth", depth, {0, 32}, "Levels of folders to look into.");
    settings.text("image", image, "The field that names the image.");
    settings.list("captions", captions, "The fields with its captions.");
    settings.text("embedded", embedded, "The column of a Parquet file that holds the picture itself.");
    settings.flag("join_copies", joinCopies, "Whether rows that hold the same picture are one image.");
    settings.text("folder", folder, "The field with its folder.");
    settings.text("id", id, "The field with its id; by default that is its file's stem.");
    settings.text("number", number, "The field with another number that results may call it by.");
    settings.text("split", split, "The field with its split.");
    settings.text("split_is", splitIs, "The split of all these records.");
    settings.text("class", label, "The field with its class.");
    settings.text("group", group, "The field whose equal values a drawn split keeps together.");
    settings.text("image_list", imageList, "Where COCO's list of images is, whose ids the records give.");
    settings.list("skip_if", skipIf, "Fields that, if true, leave a caption out.");
    settings.flag("names_files", namesFiles, "Whether a row whose image has no extension is no record.");
    settings.flag("bare_ids", bareIds, "Whether any first word of a line of tokens names an image.");
    settings.flag("repeats_lists", repeatsLists,
                  "Whether an image's list of captions counts once if its rows repeat it.");
    settings.choice("upload_hash", uploadHash, {"none", "in-records", "in-files-too"},
                    "Where names start with Label Studio's hash, which ids leave out.");
    settings.flag("synthetic", synthetic, "Whether the data is generated.");
}

bool pairsCaptions(const RecipePart& part) {
    const bool byPlace = part.container == Container::Sidecars || part.container == Container::Shard;
    return part.gives == Gives::Captions && (byPlace || !part.image.empty() || !part.embedded.empty());
}

std::vector<std::pair<std::string, SettingValue>> keysOf(RecipePart part) {
    static const std::vector<SettingSpec> usual = describeOptions<RecipePart>();
    SettingsBinder binder;
    part.declare(binder);
    const std::vector<SettingSpec> own = binder.specs();
    std::vector<std::pair<std::string, SettingValue>> keys;
    for (std::size_t index = 0; index < own.size(); ++index) {
        if (own[index].key == "gives" || own[index].defaultValue != usual[index].defaultValue) {
            keys.emplace_back(own[index].key, own[index].defaultValue);
        }
    }
    return keys;
}

RecipePart partFrom(const Settings& keys) {
    static const std::vector<SettingSpec> specs = describeOptions<RecipePart>();
    const std::vector<std::string> known = mapped(specs, &SettingSpec::key);
    for (const auto& [key, value] : keys) {
        if (!contains(known, key)) {
            throw InputError("a recipe has no key '" + key + '\'' + choiceHint(key, known));
        }
    }
    return readOptions<RecipePart>(keys);
}

Recipe compacted(const Recipe& recipe) {
    const auto withoutFiles = [](RecipePart part) {
        part.files.clear();
        return keysOf(std::move(part));
    };
    Recipe result;
    for (const RecipePart& part : recipe) {
        if (!result.empty() && withoutFiles(result.back()) == withoutFiles(part)) {
            append(result.back().files, part.files);
        } else {
            result.push_back(part);
        }
    }
    return result;
}

} // namespace crosscap
