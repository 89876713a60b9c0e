#pragma once

#include <cstdint>
#include <string_view>

namespace wabt {
struct Module;
struct ReadBinaryOptions;
} // namespace wabt

/// The sizes past which a module is refused, so that reading and compiling one takes little time, memory
/// and stack. Each check throws Failure. docs/wasm.md states the limits.
namespace bsm::wasm {

/// These two come before a tree is built.
void checkBinaryBounds(std::string_view bytes, const wabt::ReadBinaryOptions& options);
void checkTextBounds(std::string_view text);

/// The tree need not be valid.
void checkBounds(wabt::Module& tree);

} // namespace bsm::wasm
