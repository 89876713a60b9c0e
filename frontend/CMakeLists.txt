bsm_add_library(frontend bsm_support)
target_link_libraries(bsm_frontend PRIVATE bsm_grammar bsm_zlib nlohmann_json::nlohmann_json)

# Each file in profile/games is built in under its name, so no C++ names a game.
file(GLOB profiles CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} profile/games/*.bsm)
bsm_embed(bsm_frontend ${profiles} profile/shared.bsm)
foreach(profile IN LISTS profiles)
  cmake_path(GET profile STEM name)
  string(APPEND rows "{\"${name}\", {\n#include \"generated/${profile}.inc\"\n}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/profiles.inc CONTENT "${rows}")
