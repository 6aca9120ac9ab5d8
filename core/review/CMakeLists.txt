crosscap_core_library(LIGHT USES evaluation gap LINK PkgConfig::RE2)
