# Finds Apache Arrow and its Parquet library under ARROW_ROOT: the `pyarrow` folder of a wheel, or a prefix.
# Defines Arrow::Parquet, and lists the libraries in ArrowParquet_LIBRARIES.
#
# A wheel has no CMake files, and names its libraries by version only.
set(ARROW_ROOT "$ENV{ARROW_ROOT}" CACHE PATH "Folder that holds Apache Arrow's include/ and libraries")

set(ArrowParquet_LIBRARIES)
foreach(name parquet arrow)
    file(GLOB versions "${ARROW_ROOT}/lib${name}.so.*" "${ARROW_ROOT}/lib/lib${name}.so.*"
        "${ARROW_ROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lib${name}.so.*")
    list(POP_FRONT versions ArrowParquet_${name})
    list(APPEND ArrowParquet_LIBRARIES ${ArrowParquet_${name}})
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ArrowParquet REQUIRED_VARS ArrowParquet_parquet ArrowParquet_arrow
    REASON_FAILURE_MESSAGE "Set ARROW_ROOT to Apache Arrow 25, or run packaging/bootstrap.sh.")

if(ArrowParquet_FOUND AND NOT TARGET Arrow::Parquet)
    add_library(Arrow::Parquet INTERFACE IMPORTED GLOBAL)
    target_include_directories(Arrow::Parquet INTERFACE "${ARROW_ROOT}/include")
    target_link_libraries(Arrow::Parquet INTERFACE ${ArrowParquet_LIBRARIES})
    # The wheel exports its own copy of OpenSSL. The system's goes first, so that downloads use that one alone.
    find_library(ArrowParquet_CRYPTO crypto REQUIRED)
    target_link_options(Arrow::Parquet INTERFACE "LINKER:--push-state,--no-as-needed,${ArrowParquet_CRYPTO},--pop-state")
endif()
