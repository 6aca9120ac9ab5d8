crosscap_core_library(LIGHT USES evaluation)
