bsm_add_library(fuzz_targets bsm_analysis bsm_api bsm_backend)
target_compile_definitions(bsm_fuzz_targets PUBLIC BSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Only the fuzz preset can link these. They are defined in every build so that their source is linted.
set(names parser checker script_docs bundle save names api)
set(functions parser checker scriptDocs bundle save names api)
foreach(name function IN ZIP_LISTS names functions)
  bsm_add_program(fuzz_${name} EXCLUDE_FROM_ALL main.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE BSM_FUZZ_TARGET=${function})
  target_link_libraries(fuzz_${name} PRIVATE bsm_fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
