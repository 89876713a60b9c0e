bsm_add_library(runtime bsm_support Threads::Threads)
