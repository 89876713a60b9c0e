bsm_add_library(frontend bsm_support)
