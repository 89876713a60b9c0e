# find_package(bsm) gives the program bsm::bsm, the libraries bsm::runtime and bsm::runtime_no_wasm, and
# bsm_add_bundle().
include(${CMAKE_CURRENT_LIST_DIR}/bsmTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/bsmAddBundle.cmake)
