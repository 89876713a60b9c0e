find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_subdirectory(fuzz)
if(BSM_WASM)
  add_subdirectory(${PROJECT_SOURCE_DIR}/samples/hearth/mods/prospects ${PROJECT_BINARY_DIR}/samples/prospects)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
bsm_add_program(bsm_unit_tests ${sources})
target_link_libraries(bsm_unit_tests PRIVATE bsm_cli bsm_api bsm_fuzz_targets doctest::doctest)
add_test(NAME unit COMMAND bsm_unit_tests)

add_test(NAME files
  COMMAND Python3::Interpreter -m pytest tests -q --bsm=$<TARGET_FILE:bsm>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
