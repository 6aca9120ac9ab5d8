crosscap_core_library(USES inference)
