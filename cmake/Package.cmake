# What other projects get, through find_package() or FetchContent alike.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/package/bsmAddBundle.cmake)

add_executable(bsm::bsm ALIAS bsm)
if(NOT PROJECT_IS_TOP_LEVEL)
  install(TARGETS bsm_shared bsm_shared_no_wasm)
  return()
endif()

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/bsm)
install(TARGETS bsm bsm_shared bsm_shared_no_wasm EXPORT bsmTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT bsmTargets NAMESPACE bsm:: DESTINATION ${config})
install(DIRECTORY runtime/include/bsm TYPE INCLUDE)
write_basic_package_version_file(bsmConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/package/bsmConfig.cmake cmake/package/bsmAddBundle.cmake
              ${PROJECT_BINARY_DIR}/bsmConfigVersion.cmake DESTINATION ${config})
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# conda's compilers write the toolchain's folder into all that they link, without CMake's knowledge.
if(LINUX)
  set(root "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}")
  install(CODE "
    file(RPATH_REMOVE FILE \"${root}/${CMAKE_INSTALL_BINDIR}/bsm\")
    file(RPATH_REMOVE FILE \"${root}/${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:bsm_shared>\")
    file(RPATH_REMOVE FILE \"${root}/${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:bsm_shared_no_wasm>\")")
endif()
