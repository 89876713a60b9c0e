bsm_add_library(analysis bsm_frontend)

# Each warning has a `check` of its own.
file(GLOB warnings warnings/*.cpp)
set_source_files_properties(${warnings} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
