bsm_add_library(support bsm_llvm Threads::Threads)

# The macros of <windows.h> must not reach other sources.
if(WIN32)
  set_source_files_properties(platform.cpp thread.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
