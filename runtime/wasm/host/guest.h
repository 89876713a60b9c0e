#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace bsm::wasm {

/// A pointer that a mod passed. It means nothing until Guest has checked it.
struct Address {
  uint32_t offset;
};

/// The running instance, as a request sees it.
struct Guest {
  std::span<std::byte> memory;
  /// Negative once it has run out, which ends the call as the request returns.
  int64_t fuel = 0;

  /// Pays for handling `bytes`. False if the fuel has run out.
  bool pay(uint64_t bytes) {
    fuel -= static_cast<int64_t>((bytes + 7) / 8);
    return fuel >= 0;
  }

  /// Nothing unless the array is aligned and inside the memory.
  template <typename T>
  std::optional<std::span<T>> array(Address address, int32_t count) const {
    if (count < 0 || address.offset % alignof(T) != 0 ||
        address.offset + uint64_t{sizeof(T)} * count > memory.size())
      return std::nullopt;
    return std::span(reinterpret_cast<T*>(memory.data() + address.offset), count);
  }

  /// `array`, paid for in full. Nothing if the fuel has run out, too.
  template <typename T>
  std::optional<std::span<T>> take(Address address, int32_t count) {
    const auto items = array<T>(address, count);
    return items && pay(items->size_bytes()) ? items : std::nullopt;
  }

  std::optional<std::string_view> text(Address address, int32_t length) {
    const auto bytes = take<char>(address, length);
    return bytes ? std::optional(std::string_view(bytes->data(), bytes->size())) : std::nullopt;
  }
};

} // namespace bsm::wasm
