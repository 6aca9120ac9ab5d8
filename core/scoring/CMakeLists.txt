find_package(ZLIB REQUIRED)
crosscap_core_library(USES data LINK ZLIB::ZLIB)
crosscap_embed(crosscap_scoring meteorSynsetText language/meteor-synsets.txt)
