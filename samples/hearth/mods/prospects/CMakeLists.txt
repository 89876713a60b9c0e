# Compiles the module, and lays the whole mod out in the binary folder.
find_program(WASM_CLANG clang REQUIRED)
set(headers ${bsm_SOURCE_DIR}/runtime/include)

add_custom_command(OUTPUT prospects.wasm
  COMMAND ${WASM_CLANG} --target=wasm32 -std=c23 -O2 -Wall -Wextra -nostdlib -Wl,--no-entry -I ${headers}
          ${CMAKE_CURRENT_SOURCE_DIR}/src/prospects.c -o prospects.wasm
  DEPENDS src/prospects.c ${headers}/bsm/mod.h
  VERBATIM)
add_custom_target(bsm_sample_mod ALL DEPENDS prospects.wasm)
configure_file(mod.bsm mod.bsm COPYONLY)
configure_file(schema/prospects.bsm schema/prospects.bsm COPYONLY)
