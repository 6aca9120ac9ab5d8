pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
# Its -pthread adds nothing on current systems, and would rule out the precompiled header.
set_property(TARGET PkgConfig::RE2 PROPERTY INTERFACE_COMPILE_OPTIONS)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
crosscap_core_library(USES support
    LINK PkgConfig::ICU PkgConfig::RE2 PkgConfig::PCRE2 PkgConfig::UTF8PROC PkgConfig::CRYPTO SentencePiece::SentencePiece)
crosscap_embed(crosscap_text lexiconText language/lexicon.txt)
crosscap_embed(crosscap_text tagSequenceText language/tag-sequences.txt)
