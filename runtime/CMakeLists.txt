bsm_add_library(runtime bsm_support Threads::Threads)
target_include_directories(bsm_runtime SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
set_source_files_properties(batch/kernels.cpp PROPERTIES COMPILE_DEFINITIONS HWY_HEADER_ONLY)

add_subdirectory(wasm)
add_subdirectory(api)
