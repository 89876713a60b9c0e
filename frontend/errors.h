#pragma once

#include "support/diagnostic.h"

#include <span>

namespace bsm {

namespace error {
#define BSM_ERROR(constant, name, summary, help) extern const DiagnosticKind constant;
#include "frontend/errors.def"
#undef BSM_ERROR
} // namespace error

std::span<const DiagnosticKind* const> allErrors();

} // namespace bsm
