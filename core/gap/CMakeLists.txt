pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f)
crosscap_core_library(TORCH USES arrays text tensors LINK PkgConfig::FFTW)

# Only linear_algebra.cpp sees LibTorch. The others hold loops that must be vectorised, which takes these options.
file(GLOB loops CONFIGURE_DEPENDS *.cpp)
list(FILTER loops EXCLUDE REGEX "linear_algebra|projection_cache")
set_source_files_properties(${loops} PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O2;-fopenmp-simd;-fno-trapping-math;-fno-math-errno")
