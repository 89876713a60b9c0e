#pragma once

// The encoding that bundles, saves and names files share: a magic number, a format version, values in a fixed
// order with integers as LEB128, and a checksum. A struct takes part through one `transfer(archive, value)`
// that lists its members, and serves for both reading and writing.

#include "support/fixed.h"
#include "support/id.h"

#include <llvm/Support/LEB128.h>

#include <array>
#include <map>
#include <string>
#include <utility>

namespace bsm {

struct FileFormat {
  /// What messages call such a file.
  std::string_view noun;
  std::string_view magic;
  /// The one that is written. Those from `oldest` on are read.
  uint32_t version;
  uint32_t oldest = version;
};

inline constexpr FileFormat kBundleFormat{"bundle", "BSMB", 2, 1};
inline constexpr FileFormat kSaveFormat{"save", "BSMS", 2, 1};
inline constexpr FileFormat kNamesFormat{"names file", "BSMN", 1};

/// Bytes of LEB128.
inline constexpr size_t kLongestInteger = 10;

/// Puts a header before the payload and a checksum after it.
std::string seal(const FileFormat& format, std::string_view payload);
/// The payload. Throws Failure unless the bytes are a whole file of this format, in a version that is read.
std::string_view unseal(const FileFormat& format, std::string_view bytes);
/// Of bytes that unseal() has taken.
uint32_t versionOf(std::string_view bytes);

/// Takes values apart, down to integers and strings, for a reader or a writer.
template <typename Self>
class Archive {
public:
  void operator()(auto&... values) { (item(values), ...); }
  /// Values that a file has from this version on. Reading an older one leaves them as they are.
  void since(uint32_t version, auto&... values) {
    if (self().version() >= version)
      (item(values), ...);
  }

private:
  friend Self;
  Archive() = default;

  Self& self() { return static_cast<Self&>(*this); }

  template <typename T>
  void item(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      self().integer(value);
    else
      transfer(self(), value);
  }
  void item(std::string& text) { self().string(text); }
  void item(Fixed& number) { item(number.raw); }
  template <typename Tag>
  void item(Id<Tag>& id) {
    item(id.index);
  }
  template <typename A, typename B>
  void item(std::pair<A, B>& pair) {
    (*this)(pair.first, pair.second);
  }
  template <typename T, size_t Size>
  void item(std::array<T, Size>& items) {
    for (T& each : items)
      item(each);
  }
  template <typename T>
  void item(std::optional<T>& optional) {
    bool present = optional.has_value();
    item(present);
    if (present)
      item(optional ? *optional : optional.emplace());
  }
  template <typename T>
  void item(std::vector<T>& items) {
    items.resize(self().length(items.size()));
    for (T& each : items)
      item(each);
  }
  template <typename Key, typename T, typename Order>
  void item(std::map<Key, T, Order>& items) {
    self().map(items);
  }
  template <typename Key, typename T>
  void item(IdVector<Key, T>& items) {
    item(static_cast<std::vector<T>&>(items));
  }
};

class ArchiveWriter : public Archive<ArchiveWriter> {
public:
  /// The payload that holds `value`, which is not changed, and then an `appendix` unless that is empty.
  template <typename T, typename Appendix = std::string>
  static std::string encode(const T& value, const Appendix& appendix = {}) {
    ArchiveWriter writer;
    writer(const_cast<T&>(value));
    if (!appendix.empty())
      writer(const_cast<Appendix&>(appendix));
    return std::move(writer).finish();
  }
  /// All that has been written.
  std::string finish() && {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

  static uint32_t version() { return UINT32_MAX; }
  template <typename T>
  void integer(T value) {
    used_ +=
        llvm::encodeSLEB128(static_cast<int64_t>(value), reinterpret_cast<uint8_t*>(room(kLongestInteger)));
  }
  void integers(auto... values) { (integer(values), ...); }
  size_t length(size_t count) {
    integer(count);
    return count;
  }
  void string(const std::string& text) {
    length(text.size());
    used_ += text.copy(room(text.size()), text.size());
  }
  template <typename Map>
  void map(Map& items) {
    length(items.size());
    for (auto& [key, value] : items)
      (*this)(const_cast<Map::key_type&>(key), value);
  }

private:
  char* room(size_t bytes) {
    if (bytes_.size() - used_ < bytes)
      bytes_.resize(2 * used_ + bytes);
    return bytes_.data() + used_;
  }

  std::string bytes_;
  size_t used_ = 0;
};

/// Throws Failure where the bytes run out. Whether the values make sense is for the caller to check.
class ArchiveReader : public Archive<ArchiveReader> {
public:
  /// Reads the payload of a whole file. Throws as unseal() does.
  ArchiveReader(const FileFormat& format, std::string_view file)
      : format_(format), rest_(unseal(format, file)), version_(versionOf(file)) {}
  /// Reads a payload that a file holds as a string.
  static ArchiveReader ofPart(const FileFormat& format, std::string_view part) {
    return {format, part, format.version};
  }

  bool atEnd() const { return rest_.empty(); }
  uint32_t version() const { return version_; }
  template <typename T>
  void integer(T& value) {
    const auto* first = reinterpret_cast<const uint8_t*>(rest_.data());
    unsigned size = 0;
    const char* error = nullptr;
    value = static_cast<T>(
        llvm::decodeSLEB128(first, &size, first + std::min(rest_.size(), kLongestInteger), &error));
    if (error)
      fail();
    rest_.remove_prefix(size);
  }
  /// Each item takes a byte at least, so a false length cannot ask for much memory.
  size_t length(size_t count) {
    integer(count);
    if (count > rest_.size())
      fail();
    return count;
  }
  void string(std::string& text) {
    const size_t size = length(0);
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  template <typename Map>
  void map(Map& items) {
    items.clear();
    for (size_t left = length(0); left > 0; --left) {
      typename Map::key_type key{};
      (*this)(key);
      (*this)(items[key]);
    }
  }
  /// Reads the appendix, if there is one, after which the bytes must end.
  void finish(auto& appendix) {
    if (!rest_.empty())
      (*this)(appendix);
    finish();
  }
  void finish() const {
    if (!rest_.empty())
      fail();
  }
  [[noreturn]] void fail() const;

private:
  ArchiveReader(const FileFormat& format, std::string_view payload, uint32_t version)
      : format_(format), rest_(payload), version_(version) {}

  const FileFormat& format_;
  std::string_view rest_;
  uint32_t version_;
};

} // namespace bsm
