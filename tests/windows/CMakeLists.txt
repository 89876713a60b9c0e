# The programs of test_windows.py.
cmake_minimum_required(VERSION 4.4)
project(windows_tests LANGUAGES C)
find_package(bsm REQUIRED)
set(CMAKE_C_STANDARD 23)

link_libraries(bsm::runtime)
add_executable(engine ../../samples/engine/engine.c)
add_executable(hold_open hold_open.c)
add_executable(rounding_host rounding_host.c)
