crosscap_core_library(TORCH USES pretrained)
