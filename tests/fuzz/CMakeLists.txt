# The subword tokenizers are compiled again here, so that a fuzzer needs no LibTorch.
add_library(fuzzed_parsers STATIC parsers.cpp ../../core/encoders/wordpiece.cpp ../../core/encoders/unigram.cpp)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
target_link_libraries(fuzzed_parsers PUBLIC crosscap_data crosscap_scoring PRIVATE PkgConfig::UTF8PROC)
target_include_directories(fuzzed_parsers PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(fuzzed_parsers PRIVATE "CROSSCAP_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

if(CROSSCAP_SANITIZE MATCHES fuzzer)
    add_executable(fuzzer fuzzer.cpp)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzzer OBJECT fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE fuzzed_parsers)
