crosscap_core_library(TORCH USES decoding features scoring)
