bsm_add_program(bsm_bench_peer EXCLUDE_FROM_ALL rules/peer.cpp)

if(BSM_WASM)
  add_subdirectory(wasm)
endif()
