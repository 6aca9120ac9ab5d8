crosscap_core_library(TORCH LIGHT USES evaluation gap)
