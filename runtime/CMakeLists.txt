bsm_add_library(runtime bsm_support Threads::Threads)

add_subdirectory(wasm)
add_subdirectory(api)
