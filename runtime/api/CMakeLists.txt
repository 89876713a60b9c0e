bsm_add_library(api bsm_runtime)
target_compile_definitions(bsm_api PRIVATE BSM_BUILDING_RUNTIME BSM_VERSION="${PROJECT_VERSION}")

# bsm_add_shared_runtime(SUFFIX [SOURCE]...) makes bsm::runtimeSUFFIX, which exports the C API and nothing else.
function(bsm_add_shared_runtime suffix)
  set(target bsm_shared${suffix})
  add_library(${target} SHARED $<TARGET_OBJECTS:bsm_api> ${ARGN})
  add_library(bsm::runtime${suffix} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME bsm${suffix} EXPORT_NAME runtime${suffix}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINKER_LANGUAGE CXX
    CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
  target_link_libraries(${target} PRIVATE bsm_runtime)
  bsm_link_alone(${target})
  if(LINUX)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  elseif(MINGW)
    # As Visual Studio names them, whose linker reads this import library too.
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  endif()
endfunction()

bsm_add_shared_runtime("")
# The linker takes this makeHost() in place of the one in bsm_runtime, and so nothing of Wasmtime or wabt.
bsm_add_shared_runtime(_no_wasm ../wasm/host/no_host.cpp)
