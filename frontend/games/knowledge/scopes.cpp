#include "frontend/games/knowledge/scopes.h"

#include "support/format.h"

namespace bsm::games {

Scopes ScopeKinds::add(llvm::StringRef name) {
  if (const Scopes known = find(name); known.any())
    return known;
  if (names_.size() == Scopes().size())
    return kAnyScope;
  names_.push_back(name.str());
  return Scopes().set(names_.size() - 1);
}

Scopes ScopeKinds::addAll(llvm::ArrayRef<std::string> names) {
  Scopes kinds;
  for (const std::string& name : names)
    kinds |= add(name);
  return names.empty() ? kAnyScope : kinds;
}

Scopes ScopeKinds::find(llvm::StringRef name) const {
  for (const auto [bit, known] : llvm::enumerate(names_))
    if (name.equals_insensitive(known))
      return Scopes().set(bit);
  return {};
}

std::string ScopeKinds::describe(Scopes kinds) const {
  constexpr size_t kMostNamed = 4;
  if (kinds.count() > names_.size() / 2 && kinds.count() > kMostNamed)
    return kinds.all() ? "any scope" : "a scope";
  std::vector<std::string> named;
  for (const auto [bit, name] : llvm::enumerate(names_))
    if (kinds[bit])
      named.push_back(bit == 0 ? "no scope"
                               : (llvm::StringRef("aeiou").contains(name[0]) ? "an " : "a ") + name);
  if (named.size() > kMostNamed) {
    named[kMostNamed - 1] = formatted("one of {} other kinds", named.size() - kMostNamed + 1);
    named.resize(kMostNamed);
  }
  std::string text;
  for (const auto [position, name] : llvm::enumerate(named))
    text += (position == 0 ? "" : position + 1 == named.size() ? " or " : ", ") + name;
  return text;
}

} // namespace bsm::games
