# Build against an unpacked package with -DCMAKE_PREFIX_PATH=FOLDER, or from source with -DBSM_GIT_URL=URL.
cmake_minimum_required(VERSION 4.4)
project(engine LANGUAGES C)

if(BSM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(bsm GIT_REPOSITORY ${BSM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(bsm)
else()
  find_package(bsm 0.1 REQUIRED)
endif()

set(GAME ${CMAKE_CURRENT_SOURCE_DIR}/../realm CACHE PATH "The game to build a bundle of")
bsm_add_bundle(content PROJECT ${GAME})

add_executable(engine engine.c)
target_compile_features(engine PRIVATE c_std_23)
target_link_libraries(engine PRIVATE bsm::runtime)
