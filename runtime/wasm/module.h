#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wabt {
struct Module;
} // namespace wabt

namespace bsm::wasm {

inline constexpr uint32_t kMaxTables = 4;
inline constexpr uint32_t kMaxTableElements = 65'536;
inline constexpr uint64_t kPageBytes = 65'536;

/// A module that is valid, within the stated sizes, and imports only what the host gives.
/// Reading one throws Failure, with the cause.
class Module {
public:
  static Module fromBinary(std::string_view bytes);
  static Module fromText(std::string_view text);

  Module(Module&&) noexcept;
  ~Module();

  /// Throws Failure unless `name` is an exported function that takes and returns nothing.
  void requireEntry(std::string_view name) const;
  std::vector<std::string> exportedFunctions() const;
  uint64_t initialPages() const;

  /// The binary form, without custom sections, which hold only names and the paths of a build.
  std::string encode() const;

  wabt::Module& tree() { return *tree_; }

private:
  explicit Module(std::unique_ptr<wabt::Module> tree);

  std::unique_ptr<wabt::Module> tree_;
};

} // namespace bsm::wasm
