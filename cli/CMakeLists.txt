bsm_add_library(cli bsm_analysis bsm_backend CLI11::CLI11 nlohmann_json::nlohmann_json)
# CLI11 is compiled once, in cli11.cpp, and not in every command.
target_compile_definitions(bsm_cli PUBLIC CLI11_COMPILE BSM_VERSION="${PROJECT_VERSION}")
bsm_embed(bsm_cli cost/page.html cost/page_shares.js cost/page_view.js)

bsm_add_program(bsm main.cpp)
target_link_libraries(bsm PRIVATE bsm_cli)
set_target_properties(bsm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
