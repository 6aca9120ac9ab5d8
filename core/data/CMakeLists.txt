# Debian keeps OpenCV's CMake files in a package that pulls in every module, so find the two that we use.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
add_library(crosscap_opencv INTERFACE)
target_include_directories(crosscap_opencv SYSTEM INTERFACE "${OPENCV_INCLUDE_DIR}")
foreach(module imgproc core)
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    target_link_libraries(crosscap_opencv INTERFACE "${OPENCV_${module}_LIBRARY}")
endforeach()

pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET vips-cpp>=8.12 libtiff-4)
# Its -pthread adds nothing on current systems, and would rule out the precompiled header.
set_property(TARGET PkgConfig::PICTURES PROPERTY INTERFACE_COMPILE_OPTIONS)
pkg_check_modules(CONTAINERS REQUIRED IMPORTED_TARGET pugixml)
# Later Arrow wheels export another version of simdjson, so ours comes first.
crosscap_core_library(USES arrays text
    LINK simdjson::simdjson PkgConfig::CONTAINERS Arrow::Parquet PkgConfig::PICTURES crosscap_opencv PkgConfig::UTF8PROC)
# Arrow's headers are slow to compile.
set_source_files_properties(containers/parquet.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
