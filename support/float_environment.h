#pragma once

#include <cfenv>

namespace bsm {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever a host has
/// chosen. Then the host has its own modes and exception flags back.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&hosts_); }

private:
  std::fenv_t hosts_;
};

} // namespace bsm
