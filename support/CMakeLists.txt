bsm_add_library(support bsm_llvm Threads::Threads)
