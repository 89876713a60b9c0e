bsm_add_library(runtime bsm_support Threads::Threads)
target_include_directories(bsm_runtime SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
# The compiler's own vectors would take the place of the quicker code that is written there, so it makes them only
# where a pragma asks, and if it can.
set_source_files_properties(batch/kernels.cpp PROPERTIES COMPILE_DEFINITIONS HWY_HEADER_ONLY
  COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize;-fopenmp-simd;$<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>")

add_subdirectory(wasm)
add_subdirectory(api)
