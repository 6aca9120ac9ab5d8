crosscap_core_library(TORCH USES arrays)

# These must be vectorised, which takes the options.
file(GLOB loops CONFIGURE_DEPENDS loops/*.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O2;-fopenmp-simd;-fno-trapping-math;-fno-math-errno;-ffp-contract=fast")
