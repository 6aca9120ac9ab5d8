#include "captions/board/column_list.h"

#include "support/settings_file.h"

namespace crosscap::captions {

ColumnList::ColumnList(Session& session) : session_(session) {
    connect(&session, &Session::workspaceChanged, this, &ColumnList::recall);
    connect(&session, &Session::currentRunChanged, this, &ColumnList::followRun);
    connect(&session, &Session::captionsRequested, this, &ColumnList::putFirst);
    connect(&session, &Session::runRenamed, this,
            [this](const std::string& name, const std::string& newName) {
                std::vector<ColumnChoice> columns = columns_;
                for (ColumnChoice& column : columns) {
                    column.run = column.run == name ? newName : column.run;
                }
                set(std::move(columns));
            });
    followRun();
}

std::vector<ColumnChoice> ColumnList::shown() const {
    std::vector<ColumnChoice> columns = columns_;
    std::erase_if(columns,
                  [this](const ColumnChoice& column) { return session_.findRun(column.run) == nullptr; });
    return columns;
}

void ColumnList::set(std::vector<ColumnChoice> columns) {
    columns_ = std::move(columns);
    Json list = Json::array();
    for (const auto& [run, step, decoding] : columns_) {
        list.push_back({{"run", run}, {"step", step ? Json(*step) : Json()}, {"decoding", decoding}});
    }
    session_.memory().keep("columns", std::move(list));
    Q_EMIT changed();
}

void ColumnList::recall() {
    columns_.clear();
    session_.memory().recall("columns", [this](const Json& list) {
        for (const Json& column : list) {
            const Json& step = column.at("step");
            columns_.push_back({column.at("run"),
                                step.is_null() ? std::nullopt : std::optional(step.get<std::int64_t>()),
                                column.at("decoding").get<Settings>()});
        }
    });
}

void ColumnList::add(const std::vector<ColumnChoice>& columns) {
    std::vector<ColumnChoice> all = shown();
    if (followsRun() && !all.empty() && !session_.findRun(all.front().run)->hasCaptions()) {
        all.clear();
    }
    std::ranges::copy_if(columns, std::back_inserter(all),
                         [&](const ColumnChoice& column) { return std::ranges::count(all, column) == 0; });
    set(std::move(all));
}

void ColumnList::replaceFirst(const std::string& run) {
    std::vector<ColumnChoice> columns = shown();
    columns.resize(std::max<std::size_t>(columns.size(), 1));
    if (const auto known = std::ranges::find(columns, run, &ColumnChoice::run); known != columns.end()) {
        std::swap(columns.front(), *known);
    } else {
        columns.front() = {run};
    }
    set(std::move(columns));
}

void ColumnList::putFirst(const std::string& run) {
    std::vector<ColumnChoice> columns = followsRun() ? std::vector<ColumnChoice>() : shown();
    if (const auto known = std::ranges::find(columns, run, &ColumnChoice::run); known != columns.end()) {
        std::rotate(columns.begin(), known, known + 1);
    } else {
        columns.insert(columns.begin(), {run});
    }
    set(std::move(columns));
}

bool ColumnList::followsRun() const {
    const std::vector<ColumnChoice> columns = shown();
    return columns.empty() || (columns_.size() == 1 && columns.front() == ColumnChoice{columns.front().run});
}

void ColumnList::followRun() {
    const RunInfo* current = session_.currentRun();
    if (current != nullptr && followsRun() && (current->hasCaptions() || shown().empty())) {
        set({{current->run.name()}});
    }
}

} // namespace crosscap::captions
