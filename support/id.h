#pragma once

#include <llvm/ADT/DenseMapInfo.h>

#include <compare>
#include <cstdint>
#include <ranges>
#include <vector>

namespace bsm {

/// An index that cannot be mistaken for an index of another kind. By default it names nothing.
template <typename Tag>
struct Id {
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index = kNone;

  constexpr Id() = default;
  constexpr explicit Id(size_t position) : index(static_cast<uint32_t>(position)) {}
  constexpr explicit operator bool() const { return index != kNone; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

/// A vector that is addressed by one kind of id.
template <typename Key, typename T>
struct IdVector : std::vector<T> {
  using std::vector<T>::vector;

  T& operator[](Key id) { return std::vector<T>::operator[](id.index); }
  const T& operator[](Key id) const { return std::vector<T>::operator[](id.index); }
  bool has(Key id) const { return id.index < this->size(); }

  Key add(T item) {
    this->push_back(std::move(item));
    return Key(this->size() - 1);
  }

  auto ids() const {
    return std::views::iota(size_t{0}, this->size()) | std::views::transform([](size_t i) { return Key(i); });
  }
};

} // namespace bsm

template <typename Tag>
struct llvm::DenseMapInfo<bsm::Id<Tag>> {
  using Key = bsm::Id<Tag>;
  static Key getEmptyKey() { return Key(Key::kNone - 1); }
  static Key getTombstoneKey() { return Key(Key::kNone - 2); }
  static unsigned getHashValue(Key id) { return DenseMapInfo<uint32_t>::getHashValue(id.index); }
  static bool isEqual(Key a, Key b) { return a == b; }
};
