pkg_check_modules(HUB_LIBRARIES REQUIRED IMPORTED_TARGET libcurl libcrypto)
crosscap_core_library(LIGHT USES text LINK PkgConfig::HUB_LIBRARIES)
