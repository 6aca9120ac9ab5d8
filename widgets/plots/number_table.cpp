#include "plots/number_table.h"

#include "arrays/npy.h"
#include "support/error.h"
#include "support/escaping.h"
#include "support/strings.h"

#include <QCoreApplication>

namespace crosscap {
namespace {

std::string csvField(const NumberTable::Cell& cell) {
    if (const auto* number = std::get_if<double>(&cell)) {
        return csvNumber(*number, 10);
    }
    return csvText(std::get<QString>(cell).toStdString());
}

template <class Cells>
std::string csvLine(const Cells& cells) {
    std::vector<std::string> fields;
    fields.reserve(cells.size());
    for (const auto& cell : cells) {
        fields.push_back(csvField(cell));
    }
    return joined(fields, ",") + '\n';
}

Matrix numbersOf(const NumberTable& table) {
    Matrix matrix(table.rows.size(), 0);
    for (const auto& row : table.rows) {
        for (const NumberTable::Cell& cell : row) {
            if (const auto* number = std::get_if<double>(&cell)) {
                matrix.values.push_back(static_cast<float>(*number));
            }
        }
    }
    matrix.columns = matrix.rows > 0 ? matrix.values.size() / matrix.rows : 0;
    return matrix;
}

} // namespace

void writeNumbers(const fs::path& file, const NumberTable& table) {
    const std::string extension = lowerAscii(file.extension().string());
    if (extension == ".npy") {
        writeNpy(savingPlace(file), numbersOf(table));
    } else if (extension == ".csv") {
        std::string text = csvLine(table.columns);
        for (const auto& row : table.rows) {
            text += csvLine(row);
        }
        writeFileAtomically(savingPlace(file), text);
    } else {
        throw InputError(
            file,
            QCoreApplication::translate("NumberTable", "the name must end in .csv or .npy").toStdString());
    }
}

} // namespace crosscap
