crosscap_core_library(TORCH USES arrays)

# These must be vectorised, which takes the options.
set(options -O2 -fopenmp-simd -fno-trapping-math -fno-math-errno -ffp-contract=fast)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Without the last, GCC keeps the sums of an integer product in memory, at half the speed.
    list(APPEND options -fvect-cost-model=dynamic -fno-tree-ter)
endif()
file(GLOB loops CONFIGURE_DEPENDS loops/*.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${options}")
