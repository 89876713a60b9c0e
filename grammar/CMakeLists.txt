set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/Script.cpp ${generated}/Script.h
  COMMAND ${ANTLR4_TOOL} -Dlanguage=Cpp -Werror -no-listener -package bsm::grammar -o ${generated} Script.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Script.g4
  COMMENT "Generating the parser")

add_library(bsm_grammar STATIC ${generated}/Script.cpp)
bsm_configure_target(bsm_grammar)
target_include_directories(bsm_grammar SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bsm_grammar PUBLIC bsm_antlr)
add_dependencies(bsm_generated bsm_grammar)
