pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive)
find_package(tomlplusplus REQUIRED GLOBAL)
find_package(simdjson REQUIRED GLOBAL)
# glibc has iconv, but a conda prefix hides its header behind that of a library of its own.
find_library(ICONV_LIBRARY iconv PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)
crosscap_core_library(LINK PkgConfig::XXHASH PkgConfig::LIBARCHIVE tomlplusplus::tomlplusplus simdjson::simdjson
    $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "CROSSCAP_VERSION=\"${PROJECT_VERSION}\"")
