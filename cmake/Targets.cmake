# Everything that must exist before the sources can be compiled or linted.
add_custom_target(bsm_generated)

# The language standard, include root and warnings that all of bsm's own code shares.
function(bsm_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Any library may end up inside the shared runtime, which exports only the C API.
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -ffunction-sections -fdata-sections)
  endif()
endfunction()

# bsm_add_library(NAME [DEPENDENCY]...) makes bsm_NAME from the sources under the current folder, but
# for those of a subfolder with its own CMakeLists.txt.
function(bsm_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  file(GLOB parts */CMakeLists.txt)
  foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    file(GLOB_RECURSE others ${folder}/*.cpp)
    list(REMOVE_ITEM sources ${others})
  endforeach()
  add_library(bsm_${name} STATIC ${sources})
  bsm_configure_target(bsm_${name})
  set_target_properties(bsm_${name} PROPERTIES UNITY_BUILD ${BSM_JOIN_SOURCES} UNITY_BUILD_BATCH_SIZE 20)
  # GCC takes a joined source for a header, whose file-local types would then be a fault. It also takes the
  # unions in LLVM's containers to be uninitialised.
  target_compile_options(bsm_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-maybe-uninitialized>)
  target_link_libraries(bsm_${name} PUBLIC ${ARGN})
endfunction()

# Makes a program or a shared library need only the system's own libraries.
function(bsm_link_alone target)
  if(LINUX)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed)
  elseif(MINGW)
    target_link_options(${target} PRIVATE -static LINKER:--gc-sections,--no-insert-timestamp)
  endif()
endfunction()

# bsm_add_program(TARGET SOURCE...)
function(bsm_add_program target)
  add_executable(${target} ${ARGN})
  bsm_configure_target(${target})
  bsm_link_alone(${target})
  # As on Linux. Windows gives 1 MB, to the main thread and to each that asks for no size.
  target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:LINKER:--stack,0x800000>)
endfunction()

# bsm_embed(TARGET FILE...) lets TARGET's sources write
#   constexpr unsigned char text[] = {
#   #include "generated/FILE.inc"
#   };
# where FILE is relative to the current folder.
function(bsm_embed target)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(CONFIGURE OUTPUT generated/${file}.inc CONTENT "${bytes}\n")
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
