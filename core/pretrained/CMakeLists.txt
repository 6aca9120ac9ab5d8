crosscap_core_library(TORCH USES data hub tensors)
if(CROSSCAP_SANITIZE)
    # Most tests send the whole sample through its loops over pixels.
    set_source_files_properties(vision/builtin_patches.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
