crosscap_core_library(LIGHT USES data LINK tomlplusplus::tomlplusplus)
