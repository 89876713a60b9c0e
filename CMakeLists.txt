cmake_minimum_required(VERSION 4.4)
project(bsm VERSION 0.1.0 LANGUAGES C CXX)

option(BSM_BUILD_TESTS "Build bsm's tests" ${PROJECT_IS_TOP_LEVEL})
option(BSM_JOIN_SOURCES "Compile each library's sources several at a time" ON)
option(BSM_WASM "Run wasm mods, which needs Wasmtime" ON)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(support)
add_subdirectory(grammar)
add_subdirectory(frontend)
add_subdirectory(analysis)
add_subdirectory(runtime)
add_subdirectory(backend)
add_subdirectory(cli)

include(cmake/Package.cmake)

if(BSM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
