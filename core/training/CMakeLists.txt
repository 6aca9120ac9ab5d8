crosscap_core_library(TORCH USES methods runs)
