#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bsm {

/// Which rows of a table its setup names. In a new game a row's serial is its position in the setup. In a
/// migrated one, rows have kept their serials while the setup has changed.
class SetupRows {
public:
  /// No row has this serial, and no setup this position.
  static constexpr uint64_t kNone = INT64_MAX;

  SetupRows() = default;
  /// With a serial for each position, or with none as in a new game.
  SetupRows(std::vector<uint64_t> serials, std::vector<std::string> gone);

  uint64_t serialAt(uint64_t position) const;
  /// For a row that a script made, a position past the setup's end.
  uint64_t positionOf(uint64_t serial) const;
  /// Whether no serial is at two positions.
  bool areDistinct() const;

  /// By position. Empty while each is its position.
  const std::vector<uint64_t>& serials() const { return serials_; }
  /// The names of rows that were destroyed and have since left the setup. They stay gone if they return to
  /// it.
  const std::vector<std::string>& gone() const { return gone_; }
  /// 0 in a new game.
  uint64_t hash() const { return hash_; }

private:
  std::vector<uint64_t> serials_;
  std::vector<uint32_t> positionsBySerial_;
  std::vector<std::string> gone_;
  uint64_t hash_ = 0;
};

} // namespace bsm
