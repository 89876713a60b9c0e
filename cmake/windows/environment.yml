# What the toolchain's Clang needs to build for Windows. ./dev creates it outside the checkout.
name: bsm-windows
channels:
  - conda-forge
  - nodefaults
dependencies:
  # MinGW-w64's headers and import libraries, and GCC's C++ library
  - m2w64-sysroot_win-64=12.0.0
  - libgcc-devel_win-64=15.2
  - libstdcxx-devel_win-64=15.2
  # The parser generator that matches the runtime which can be had as source
  - antlr=4.9.3
