crosscap_core_library(USES data LINK tomlplusplus::tomlplusplus)
