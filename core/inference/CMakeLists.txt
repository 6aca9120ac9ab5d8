crosscap_core_library(TORCH LIGHT USES training)
