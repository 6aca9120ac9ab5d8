crosscap_core_library(LIGHT USES review analysis LINK tomlplusplus::tomlplusplus)

# Each file of resources/sweeps/ is compiled in under its name.
file(GLOB sweeps CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/sweeps/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sweeps})
foreach(sweep IN LISTS sweeps)
    cmake_path(GET sweep STEM name)
    file(READ "${sweep}" text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_sweeps.cpp @ONLY CONTENT [[
#include "sweeps/design.h"
const std::map<std::string, std::string_view>& crosscap::shippedSweeps() {
    static const std::map<std::string, std::string_view> sweeps{@entries@};
    return sweeps;
}
]])
target_sources(crosscap_sweeps PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/shipped_sweeps.cpp")
