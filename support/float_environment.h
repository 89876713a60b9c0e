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
    // MinGW resets only the x87 unit.
    _mm_setcsr(_MM_MASK_MASK);
#endif
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&hosts_); }

private:
  std::fenv_t hosts_;
};

} // namespace bsm
