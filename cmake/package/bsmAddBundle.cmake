# bsm_add_bundle(TARGET PROJECT folder [MODS folder...] [OUTPUT file] [DEPENDS item...] [DENY_WARNINGS])
#
# Adds a target that checks a game and builds its bundle: TARGET.bsmb in the current binary folder, unless OUTPUT
# names another file. It is built again when a file of the game changes, is added or is removed. DEPENDS names
# what must be built first, such as a mod's wasm module. The target's property BSM_BUNDLE is the bundle's path.
function(bsm_add_bundle target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DENY_WARNINGS" "PROJECT;OUTPUT" "MODS;DEPENDS")
  if(NOT DEFINED arg_PROJECT OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR
      "usage: bsm_add_bundle(TARGET PROJECT folder [MODS folder...] [OUTPUT file] [DEPENDS item...] [DENY_WARNINGS])")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${target}.bsmb)
  endif()
  cmake_path(ABSOLUTE_PATH arg_PROJECT NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)

  set(options "")
  foreach(mod IN LISTS arg_MODS)
    cmake_path(ABSOLUTE_PATH mod NORMALIZE)
    list(APPEND options --mod ${mod})
  endforeach()
  if(arg_DENY_WARNINGS)
    list(APPEND options --deny-warnings)
  endif()

  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${target}.d)
  add_custom_command(OUTPUT ${arg_OUTPUT}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND bsm::bsm build ${arg_PROJECT} ${options} -o ${arg_OUTPUT} --depfile ${depfile}
    DEPENDS bsm::bsm ${arg_DEPENDS}
    DEPFILE ${depfile}
    COMMENT "Building the bundle ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${arg_OUTPUT})
  set_target_properties(${target} PROPERTIES BSM_BUNDLE ${arg_OUTPUT})
endfunction()
