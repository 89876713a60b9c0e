# The pinned toolchain. ./dev creates it outside the checkout.
name: bsm
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Libraries
  - antlr=4.13.2
  - antlr-cpp-runtime=4.13.1
  - cli11=2.7
  - doctest=2.5
  - libhwy=1.4
  - llvmdev=22.1
  - nlohmann_json=3.12
  - wabt=1.0.40
  - zlib=1.3
  # Compilers and build tools
  - ccache=4
  - clang=22.1
  - clang-tools=22.1
  - clangxx=22.1
  - cmake=4.4
  - compiler-rt=22.1
  - gxx=16
  - lld=22.1
  - ninja=1
  - openjdk=25
  # Tests and linters
  - jq=1
  - pip
  - pytest
  - python=3.15
  - ruff
  # Benchmark peers and the VS Code extension
  - lua=5.4
  - luajit=2.1
  - nodejs=26
  # The type checker, and the language server's test client
  - pip:
      - mypy==2.5.0
      - pytest-lsp==1.0.1
