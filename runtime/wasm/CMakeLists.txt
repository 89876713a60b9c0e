bsm_add_library(wasm_module bsm_support bsm_wabt)
add_subdirectory(host)
