#include "support/format.h"

namespace bsm {

std::string formattedFrom(std::string_view text, std::format_args args) { return std::vformat(text, args); }

} // namespace bsm
