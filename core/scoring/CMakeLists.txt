find_package(ZLIB REQUIRED)
crosscap_core_library(USES data LINK ZLIB::ZLIB)
set_source_files_properties(bootstrap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O2;-fopenmp-simd")
crosscap_embed(crosscap_scoring meteorSynsetText language/meteor-synsets.txt)
