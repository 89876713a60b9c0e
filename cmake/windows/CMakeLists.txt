# Builds bsm's libraries for Windows, from the sources that ./prepare unpacks into SOURCES. Their own build files
# would make ten times as much as bsm links.
cmake_minimum_required(VERSION 4.4)
project(bsm_windows_libraries LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1 -w -ffunction-sections -fdata-sections)
add_compile_definitions(NDEBUG)

# add_part(TARGET FOLDER NAME...) adds the C++ files of these names as one joined source, in this order.
function(add_part target folder)
  string(MAKE_C_IDENTIFIER ${ARGV2} group)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.c[cp]*")
  foreach(pattern IN LISTS ARGN)
    file(GLOB found ${pattern})
    list(APPEND files ${found})
  endforeach()
  target_sources(${target} PRIVATE ${files})
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

block()
  set(llvm ${SOURCES}/llvm/llvm)
  foreach(name LLVM_ENABLE_THREADS LLVM_HAS_ATOMICS LLVM_UNREACHABLE_OPTIMIZE LLVM_WINDOWS_PREFER_FORWARD_SLASH
               HAVE_DECL_STRERROR_S HAVE_LIBPSAPI HAVE_UNISTD_H HAVE__CHSIZE_S)
    set(${name} 1)
  endforeach()
  set(LLVM_VERSION_MAJOR 22)
  set(LLVM_VERSION_MINOR 1)
  set(LLVM_VERSION_PATCH 8)
  set(PACKAGE_NAME LLVM)
  set(PACKAGE_VERSION 22.1.8)
  foreach(name abi-breaking config llvm-config)
    configure_file(${llvm}/include/llvm/Config/${name}.h.cmake include/llvm/Config/${name}.h)
  endforeach()

  set(blake ${llvm}/lib/Support/BLAKE3)
  file(GLOB vectors ${blake}/*_windows_gnu.S)
  file(GLOB regex ${llvm}/lib/Support/reg*.c)
  add_library(LLVMSupport ${blake}/blake3.c ${blake}/blake3_dispatch.c ${blake}/blake3_portable.c ${vectors} ${regex})
  set_source_files_properties(${vectors} PROPERTIES COMPILE_OPTIONS "-include;${blake}/llvm_blake3_prefix.h")
  # If the linker misses a function of LLVM's, name its file here.
  add_part(LLVMSupport ${llvm}/lib/Support
    raw_ostream Threading Chrono Errno Error ErrorHandling MemoryBuffer MemoryBufferRef Path Process Program Signals)
  add_part(LLVMSupport ${llvm}/lib/Support
    APInt ABIBreak Allocator BuryPointer ConvertUTF ConvertUTFWrapper FormatVariadic GlobPattern LEB128 LineIterator
    ManagedStatic MathExtras MemAlloc NativeFormatting SmallPtrSet SmallVector StringExtras StringMap StringRef
    StringSaver Twine Unicode UnicodeCaseFold)
  add_part(LLVMSupport ${llvm}/lib/Support CommandLine Debug WithColor)
  add_part(LLVMSupport ${llvm}/lib/Support JSON APFloat MD5 Optional)
  # bsm uses none of these, but the files above name them.
  add_part(LLVMSupport ${llvm}/lib/Support
    VirtualFileSystem DebugCounter ExtensibleRTTI GraphWriter IntegerInclusiveInterval Regex Signposts SourceMgr
    Statistic YAMLParser Timer RandomNumberGenerator CrashRecoveryContext Jobserver)
  set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/LLVMSupport.dir/Unity/unity_VirtualFileSystem_cxx.cxx
    PROPERTIES COMPILE_OPTIONS -O0)
  add_part(LLVMSupport ${llvm}/lib/Support xxhash)
  set_source_files_properties(${llvm}/lib/Support/xxhash.cpp PROPERTIES COMPILE_OPTIONS -O2)
  target_include_directories(LLVMSupport PRIVATE ${llvm}/include ${PROJECT_BINARY_DIR}/include)
  target_link_libraries(LLVMSupport INTERFACE advapi32 ntdll ole32 psapi shell32 uuid ws2_32)
  install(TARGETS LLVMSupport EXPORT LLVMConfig INCLUDES DESTINATION include)
  install(EXPORT LLVMConfig DESTINATION lib/cmake/llvm)
  install(DIRECTORY ${llvm}/include/ TYPE INCLUDE)
  install(FILES ${llvm}/LICENSE.TXT DESTINATION licenses/llvm)
endblock()

block()
  set(wabt ${SOURCES}/wabt)
  foreach(name COMPILER_IS_CLANG HAVE_SNPRINTF HAVE_SSIZE_T HAVE_STRCASECMP HAVE_UNISTD_H)
    set(${name} 1)
  endforeach()
  set(SIZEOF_SIZE_T 8)
  set(WABT_VERSION_STRING 1.0.36)
  configure_file(${wabt}/src/config.h.in include/wabt/config.h)
  add_library(wabt ${wabt}/src/opcode-code-table.c)
  add_part(wabt ${wabt}/src
    wast-parser lexer-source lexer-source-line-finder literal resolve-names token utf8 wast-lexer)
  add_part(wabt ${wabt}/src
    binary binary-reader binary-reader-ir binary-reader-logging binary-writer binding-hash common config expr-visitor
    feature ir leb128 opcode option-parser shared-validator stream type-checker validator)
  target_include_directories(wabt PRIVATE ${wabt}/include ${wabt} ${PROJECT_BINARY_DIR}/include)
  install(TARGETS wabt)
  install(DIRECTORY ${wabt}/include/ TYPE INCLUDE)
  install(FILES ${wabt}/LICENSE DESTINATION licenses/wabt)
endblock()

block()
  set(antlr ${SOURCES}/antlr/runtime/src)
  add_library(antlr4-runtime)
  add_part(antlr4-runtime ${antlr} Parser * misc/* support/* tree/* tree/pattern/*)
  add_part(antlr4-runtime ${antlr} tree/xpath/XPath tree/xpath/*)
  add_part(antlr4-runtime ${antlr} atn/ATN atn/* dfa/*)
  target_compile_options(antlr4-runtime PRIVATE -Wno-c++11-narrowing)
  target_compile_definitions(antlr4-runtime PRIVATE ANTLR4CPP_STATIC)
  target_include_directories(antlr4-runtime PRIVATE ${antlr} ${SOURCES}/utfcpp/source)
  install(TARGETS antlr4-runtime)
  install(DIRECTORY ${antlr}/ DESTINATION include/antlr4-runtime FILES_MATCHING PATTERN *.h)
  install(DIRECTORY ${SOURCES}/utfcpp/source/ DESTINATION include/antlr4-runtime)
  install(FILES ${SOURCES}/antlr/LICENSE.txt DESTINATION licenses/antlr)
endblock()

block()
  file(GLOB files ${SOURCES}/zlib/*.c)
  list(FILTER files EXCLUDE REGEX "/gz[a-z]*\\.c$")
  add_library(z ${files})
  install(TARGETS z)
  install(FILES ${SOURCES}/zlib/zlib.h ${SOURCES}/zlib/zconf.h TYPE INCLUDE)
  install(FILES ${SOURCES}/zlib/LICENSE DESTINATION licenses/zlib)
endblock()

install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)

# The libraries that are only headers come from the toolchain.
set(toolchain $ENV{CMAKE_PREFIX_PATH})
install(DIRECTORY ${toolchain}/include/CLI ${toolchain}/include/hwy ${toolchain}/include/nlohmann TYPE INCLUDE)
install(DIRECTORY ${toolchain}/share/cmake/CLI11 ${toolchain}/share/cmake/nlohmann_json DESTINATION share/cmake)
