crosscap_core_library(USES workspace tensors)
