# Defines SentencePiece::SentencePiece, with its trainer, and their files as SentencePiece_LIBRARIES.
#
# Debian's build exports its own copy of protobuf, which cannot share a process with the one that conda's
# LibTorch loads. So a conda prefix has to bring its own SentencePiece too.
file(GLOB ofConda "${LIBTORCH_ROOT}/lib/libprotobuf.so*")
set(places)
if(ofConda)
    set(places PATHS "${LIBTORCH_ROOT}" PATH_SUFFIXES lib include NO_DEFAULT_PATH)
endif()
find_library(SentencePiece_LIBRARY sentencepiece ${places} NO_CACHE)
find_library(SentencePiece_TRAINER sentencepiece_train ${places} NO_CACHE)
find_file(SentencePiece_HEADER sentencepiece_processor.h ${places} NO_CACHE)
find_file(SentencePiece_TRAINER_HEADER sentencepiece_trainer.h ${places} NO_CACHE)
set(SentencePiece_LIBRARIES "${SentencePiece_TRAINER}" "${SentencePiece_LIBRARY}")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(SentencePiece
    REQUIRED_VARS SentencePiece_LIBRARY SentencePiece_TRAINER SentencePiece_HEADER SentencePiece_TRAINER_HEADER
    REASON_FAILURE_MESSAGE "Install libsentencepiece-dev or, beside conda's LibTorch, conda's libsentencepiece.")

if(SentencePiece_FOUND AND NOT TARGET SentencePiece::SentencePiece)
    # Links to the two headers hide the rest of a conda prefix.
    set(headers "${PROJECT_BINARY_DIR}/sentencepiece-include")
    file(MAKE_DIRECTORY "${headers}")
    file(CREATE_LINK "${SentencePiece_HEADER}" "${headers}/sentencepiece_processor.h" SYMBOLIC)
    file(CREATE_LINK "${SentencePiece_TRAINER_HEADER}" "${headers}/sentencepiece_trainer.h" SYMBOLIC)
    add_library(SentencePiece::SentencePiece INTERFACE IMPORTED GLOBAL)
    target_include_directories(SentencePiece::SentencePiece INTERFACE "${headers}")
    # As options, like LibTorch: of a library in that prefix, CMake would warn that its zlib hides the system's.
    target_link_options(SentencePiece::SentencePiece INTERFACE
        "LINKER:--push-state,--no-as-needed,${SentencePiece_TRAINER},${SentencePiece_LIBRARY},--pop-state")
endif()
