find_package(HDF5 REQUIRED COMPONENTS C)
crosscap_core_library(USES support LINK HDF5::HDF5)
