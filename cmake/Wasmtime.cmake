# Defines the target bsm_wasmtime: Wasmtime's C API as a static library.
#
# Set WASMTIME_ROOT to use an installed copy of version 52. Otherwise Cargo builds the crate in wasmtime/, once for
# each version of that folder, into a cache that all checkouts and presets share.

function(bsm_build_wasmtime result)
  set(shim ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wasmtime)
  # Panic messages name source files, which must not tell of the builder's home.
  set(flags "--remap-path-prefix=$ENV{HOME}=~")
  set(contents "${flags}")
  foreach(name Cargo.toml Cargo.lock lib.rs)
    file(STRINGS ${shim}/${name} lines REGEX "^[^#]")
    string(APPEND contents "${lines}")
  endforeach()
  string(MD5 key "${contents}")
  set(cache "$ENV{BSM_CACHE}")
  if(NOT cache)
    set(cache ${CMAKE_BINARY_DIR})
  endif()
  set(prefix ${cache}/wasmtime-${key})
  set(${result} ${prefix} PARENT_SCOPE)

  file(MAKE_DIRECTORY ${cache})
  file(LOCK ${prefix}.lock GUARD FUNCTION)
  if(EXISTS ${prefix}/.complete)
    return()
  endif()
  find_program(CARGO cargo)
  if(NOT CARGO)
    message(FATAL_ERROR "Wasmtime needs Cargo. Install Rust, set WASMTIME_ROOT, or set BSM_WASM=OFF.")
  endif()
  message(NOTICE "Building Wasmtime in ${prefix}; this happens once and takes several minutes")
  execute_process(COMMAND ${CMAKE_COMMAND} -E env CARGO_ENCODED_RUSTFLAGS=${flags}
                          ${CARGO} build --release --locked --quiet --target-dir ${prefix}/build
                  WORKING_DIRECTORY ${shim} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB_RECURSE header ${prefix}/build/wasmtime.h)
  cmake_path(GET header PARENT_PATH headers)
  file(GLOB library ${prefix}/build/release/*wasmtime.a ${prefix}/build/release/wasmtime.lib)
  file(COPY ${headers} DESTINATION ${prefix})
  file(COPY ${library} DESTINATION ${prefix}/lib)
  file(REMOVE_RECURSE ${prefix}/build)
  file(TOUCH ${prefix}/.complete)
endfunction()

block()
  set(prefix ${WASMTIME_ROOT})
  if(NOT prefix)
    bsm_build_wasmtime(prefix)
  endif()
  find_library(library NAMES libwasmtime.a wasmtime PATHS ${prefix}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)

  add_library(bsm_wasmtime INTERFACE IMPORTED)
  target_include_directories(bsm_wasmtime INTERFACE ${prefix}/include)
  target_link_libraries(bsm_wasmtime INTERFACE ${library} Threads::Threads ${CMAKE_DL_LIBS})
  if(WIN32)
    target_compile_definitions(bsm_wasmtime INTERFACE WASM_API_EXTERN= WASI_API_EXTERN=)
    target_link_libraries(bsm_wasmtime INTERFACE ws2_32 advapi32 userenv ntdll shell32 ole32 bcrypt)
  endif()
endblock()
