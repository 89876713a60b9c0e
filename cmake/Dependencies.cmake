find_package(Threads REQUIRED)
find_package(LLVM REQUIRED CONFIG)
find_package(nlohmann_json 3.12 REQUIRED)
find_package(CLI11 2.7 REQUIRED)

# LLVMSupport does not name its own headers.
add_library(bsm_llvm INTERFACE IMPORTED)
target_include_directories(bsm_llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(bsm_llvm INTERFACE LLVMSupport)

# LLVM names the shared zlib, which a packaged bsm cannot count on.
find_path(BSM_ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_library(BSM_ZLIB_LIBRARY NAMES libz.a zlibstatic z REQUIRED)
add_library(bsm_zlib INTERFACE IMPORTED)
target_include_directories(bsm_zlib INTERFACE ${BSM_ZLIB_INCLUDE_DIR})
target_link_libraries(bsm_zlib INTERFACE ${BSM_ZLIB_LIBRARY})

# Only Highway's headers are used.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# ANTLR ships no CMake package.
find_program(ANTLR4_TOOL antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime-static antlr4-runtime REQUIRED)
add_library(bsm_antlr INTERFACE IMPORTED)
target_include_directories(bsm_antlr INTERFACE ${ANTLR4_INCLUDE_DIR})
target_compile_definitions(bsm_antlr INTERFACE ANTLR4CPP_STATIC)
target_link_libraries(bsm_antlr INTERFACE ${ANTLR4_LIBRARY} Threads::Threads)

# wabt's own package asks for OpenSSL, which only a part that bsm does not link needs.
find_path(WABT_INCLUDE_DIR wabt/ir.h REQUIRED)
find_library(WABT_LIBRARY wabt REQUIRED)
add_library(bsm_wabt INTERFACE IMPORTED)
target_include_directories(bsm_wabt INTERFACE ${WABT_INCLUDE_DIR})
target_link_libraries(bsm_wabt INTERFACE ${WABT_LIBRARY})

if(BSM_WASM)
  include(${CMAKE_CURRENT_LIST_DIR}/Wasmtime.cmake)
endif()
