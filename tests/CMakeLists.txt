find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
bsm_add_program(bsm_unit_tests ${sources})
target_link_libraries(bsm_unit_tests PRIVATE bsm_cli doctest::doctest)
add_test(NAME unit COMMAND bsm_unit_tests)

add_test(NAME files
  COMMAND Python3::Interpreter -m pytest tests -q --bsm=$<TARGET_FILE:bsm>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
