#include "frontend/errors.h"

#include <array>

namespace bsm {

#define BSM_ERROR(constant, name, summary, help)                                                             \
  const DiagnosticKind error::constant{name, Severity::Error, summary, help};
#include "frontend/errors.def"
#undef BSM_ERROR

std::span<const DiagnosticKind* const> allErrors() {
  static constexpr std::array kAll{
#define BSM_ERROR(constant, name, summary, help) &error::constant,
#include "frontend/errors.def"
#undef BSM_ERROR
  };
  return kAll;
}

} // namespace bsm
