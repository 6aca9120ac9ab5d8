crosscap_core_library(TORCH USES evaluation gap)
