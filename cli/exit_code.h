#pragma once

#include <cstdint>

namespace bsm {

enum class ExitCode : uint8_t { Done = 0, ContentAtFault = 1, WrongUsage = 2 };

} // namespace bsm
