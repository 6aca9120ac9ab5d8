crosscap_core_library(TORCH BY_SUBFOLDER USES decoding features scoring)
