#include "tests/fuzz/targets.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  bsm::fuzz::BSM_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
