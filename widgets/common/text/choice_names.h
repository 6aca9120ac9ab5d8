#pragma once

#include <QString>

#include <string>

// What the forms call the methods and the models. One that is not known here goes by its code.
namespace crosscap {

/// Such as "Plain training (xe)", with the code that commands and files take.
QString methodTitle(const std::string& code);
QString modelTitle(const std::string& code);

/// One line.
QString methodHelp(const std::string& code);
QString modelHelp(const std::string& code);

} // namespace crosscap
