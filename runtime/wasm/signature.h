#pragma once

#include "runtime/include/bsm/mod.h"

#include <array>
#include <string_view>
#include <type_traits>

namespace bsm::wasm {

/// An import's wasm type, with `i` for an i32 and `I` for an i64.
struct Signature {
  std::string_view parameters;
  char result;
};

template <typename T>
inline constexpr char kTypeLetter = std::is_same_v<T, int64_t> ? 'I' : 'i';

/// The wasm type that a C compiler gives a function of <bsm/mod.h>.
template <typename Function>
struct SignatureOf;

template <typename Result, typename... Parameters>
struct SignatureOf<Result(Parameters...)> {
  static constexpr std::array<char, sizeof...(Parameters) + 1> kLetters{kTypeLetter<Parameters>...};
  static constexpr Signature kValue{kLetters.data(), kTypeLetter<Result>};
};

} // namespace bsm::wasm
