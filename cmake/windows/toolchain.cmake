# Makes the toolchain's Clang and LLD build for Windows. $BSM_WINDOWS is the folder that ./prepare prints.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

block(PROPAGATE CMAKE_SYSROOT CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES CMAKE_EXE_LINKER_FLAGS_INIT
                CMAKE_SHARED_LINKER_FLAGS_INIT)
  set(CMAKE_SYSROOT $ENV{BSM_WINDOWS}/x86_64-w64-mingw32/sysroot/usr)
  file(GLOB gcc $ENV{BSM_WINDOWS}/lib/gcc/x86_64-w64-mingw32/*)
  set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${gcc}/include/c++ ${gcc}/include/c++/x86_64-w64-mingw32)
  set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -pthread -L${gcc}")
  set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
endblock()

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_RC_COMPILER llvm-windres)
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET x86_64-w64-mingw32)
endforeach()
# GCC built the C++ library, and its thread-local variables are emulated.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)

# Nothing that was built for Linux may be found.
set(CMAKE_FIND_ROOT_PATH $ENV{BSM_WINDOWS}/windows)
set(CMAKE_SYSTEM_PREFIX_PATH /)
set(CMAKE_PROGRAM_PATH $ENV{BSM_WINDOWS}/bin)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
