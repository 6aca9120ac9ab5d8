crosscap_core_library(LIGHT USES workspace methods)
