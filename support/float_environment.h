#pragma once

#include <cfenv>

#ifdef __MINGW64__
#include <xmmintrin.h>
#endif

namespace bsm {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever a host has
/// chosen. Then the host has its own modes and exception flags back.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
#ifdef __MINGW64__
    _mm_setcsr(_MM_MASK_MASK);
#endif
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() {
    std::fesetenv(&hosts_);
#ifdef __MINGW64__
    _mm_setcsr(hostsVectorModes_);
#endif
  }

private:
#ifdef __MINGW64__
  /// MinGW's functions know only the x87 unit.
  unsigned hostsVectorModes_ = _mm_getcsr();
#endif
  std::fenv_t hosts_;
};

} // namespace bsm
