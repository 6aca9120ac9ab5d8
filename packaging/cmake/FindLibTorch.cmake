# Finds LibTorch 2.x under LIBTORCH_ROOT: the official archive, the `torch` folder of a wheel, or a conda prefix.
# Defines LibTorch::LibTorch.
#
# LibTorch's own TorchConfig.cmake is not used: conda's demands protobuf, and would put a prefix that holds a
# newer fmt than the system's spdlog needs on the search path.
set(LIBTORCH_ROOT "$ENV{LIBTORCH_ROOT}" CACHE PATH "Folder that holds LibTorch's include/ and lib/")

if(NOT "${LIBTORCH_ROOT}" STREQUAL "${LibTorch_SEARCHED_ROOT}")
    foreach(cached INCLUDE_DIR CPU C10 CUDA C10_CUDA)
        unset(LibTorch_${cached} CACHE)
    endforeach()
    set(LibTorch_SEARCHED_ROOT "${LIBTORCH_ROOT}" CACHE INTERNAL "")
endif()

find_path(LibTorch_INCLUDE_DIR ATen/ATen.h PATHS "${LIBTORCH_ROOT}/include" NO_DEFAULT_PATH)
find_library(LibTorch_CPU torch_cpu PATHS "${LIBTORCH_ROOT}/lib" NO_DEFAULT_PATH)
find_library(LibTorch_C10 c10 PATHS "${LIBTORCH_ROOT}/lib" NO_DEFAULT_PATH)
find_library(LibTorch_CUDA torch_cuda PATHS "${LIBTORCH_ROOT}/lib" NO_DEFAULT_PATH)
find_library(LibTorch_C10_CUDA c10_cuda PATHS "${LIBTORCH_ROOT}/lib" NO_DEFAULT_PATH)

foreach(header torch/headeronly/version.h torch/csrc/api/include/torch/version.h)
    if(NOT LibTorch_VERSION AND EXISTS "${LibTorch_INCLUDE_DIR}/${header}")
        file(STRINGS "${LibTorch_INCLUDE_DIR}/${header}" parts REGEX "#define TORCH_VERSION_(MAJOR|MINOR) ")
        string(REGEX MATCHALL "[0-9]+" parts "${parts}")
        list(JOIN parts "." LibTorch_VERSION)
    endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
    REQUIRED_VARS LibTorch_CPU LibTorch_C10 LibTorch_INCLUDE_DIR
    VERSION_VAR LibTorch_VERSION
    REASON_FAILURE_MESSAGE "Set LIBTORCH_ROOT to a LibTorch 2.x folder, or run packaging/bootstrap.sh.")

if(LibTorch_FOUND AND NOT TARGET LibTorch::LibTorch)
    # Links to LibTorch's own header folders only, which hides the rest of a conda prefix.
    set(headers "${PROJECT_BINARY_DIR}/libtorch-include")
    file(MAKE_DIRECTORY "${headers}")
    foreach(folder ATen c10 caffe2 torch)
        file(CREATE_LINK "${LibTorch_INCLUDE_DIR}/${folder}" "${headers}/${folder}" SYMBOLIC)
    endforeach()

    add_library(LibTorch::LibTorch INTERFACE IMPORTED GLOBAL)
    target_include_directories(LibTorch::LibTorch INTERFACE "${headers}" "${headers}/torch/csrc/api/include")
    # at::parallel_for is inline, and runs on one thread without OpenMP.
    target_compile_options(LibTorch::LibTorch INTERFACE -fopenmp)
    # First on the link line, so that LibTorch binds to its own BLAS and not to the one that OpenCV loads.
    # The CUDA library only registers kernels, so the linker would drop it.
    set(first "${LibTorch_CPU}" "${LibTorch_C10}")
    if(LibTorch_CUDA)
        list(APPEND first "${LibTorch_CUDA}" "${LibTorch_C10_CUDA}")
    endif()
    list(JOIN first "," first)
    target_link_options(LibTorch::LibTorch INTERFACE -fopenmp
        "LINKER:--push-state,--no-as-needed,${first},--pop-state"
        "LINKER:--allow-shlib-undefined")
    # Not as an option of the linker, which installing would leave in the programs.
    list(APPEND CMAKE_BUILD_RPATH "${LIBTORCH_ROOT}/lib")
endif()
