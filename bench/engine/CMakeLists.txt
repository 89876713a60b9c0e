bsm_add_program(bsm_bench_engine EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(bsm_bench_engine PRIVATE bsm::runtime)
