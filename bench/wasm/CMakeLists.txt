set(sample ${PROJECT_SOURCE_DIR}/samples/hearth/mods/prospects)
bsm_add_program(bsm_bench_wasm EXCLUDE_FROM_ALL main.cpp native.cpp ${sample}/src/prospects.c)
target_include_directories(bsm_bench_wasm PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_definitions(bsm_bench_wasm PRIVATE
  BSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BSM_SAMPLE_MOD="${PROJECT_BINARY_DIR}/samples/prospects")
target_link_libraries(bsm_bench_wasm PRIVATE bsm_backend)
add_dependencies(bsm_bench_wasm bsm_sample_mod)
