#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <bitset>
#include <string>
#include <vector>

namespace bsm::games {

/// The kinds that a scope may be, a bit for each of ScopeKinds.
using Scopes = std::bitset<128>;

inline const Scopes kAnyScope = ~Scopes();

/// Names the kinds of scope. The first are a profile's tables, so a table's id is its kind's bit.
class ScopeKinds {
public:
  /// Past the last bit, a kind may be any.
  Scopes add(llvm::StringRef name);
  /// No names stand for any scope.
  Scopes addAll(llvm::ArrayRef<std::string> names);
  /// None if there is no such kind.
  Scopes find(llvm::StringRef name) const;

  /// "a country", "a state or a building", "no scope".
  std::string describe(Scopes kinds) const;
  llvm::ArrayRef<std::string> names() const { return names_; }

private:
  std::vector<std::string> names_;
};

} // namespace bsm::games
