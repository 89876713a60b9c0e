bsm_add_program(bsm_bench_peer EXCLUDE_FROM_ALL rules/peer.cpp)
bsm_add_program(bsm_bench_realm EXCLUDE_FROM_ALL realm/twin.cpp)
add_dependencies(bsm_bench_peer bsm_bench_realm)

if(BSM_WASM)
  add_subdirectory(wasm)
endif()

add_subdirectory(engine)
