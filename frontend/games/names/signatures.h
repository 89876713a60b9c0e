#pragma once

#include "frontend/games/mod.h"

namespace bsm::games {

/// What a scripted trigger, effect or value asks of its callers.
struct Signature {
  struct Parameter {
    std::string name;
    bool required = false;

    bool operator==(const Parameter&) const = default;
  };
  std::vector<Parameter> parameters;
  /// The kinds of scope in which all its statements work; any, if there is no such kind.
  Scopes scopes = kAnyScope;
  /// A statement, in it or in what it calls, that narrows them.
  std::string because;

  bool operator==(const Signature&) const = default;
};

/// The signatures of the rules that a mod calls. A rule is read again only when its file changes.
class Signatures {
public:
  /// Gives the rules whose signature has changed. `namesChanged`: some rule has come or gone.
  std::vector<DefinitionId> update(const Mod& mod, std::vector<DefinitionId> called, bool namesChanged);
  /// Null for a rule that the mod does not call.
  const Signature* find(DefinitionId id) const;

private:
  struct Rule {
    uint64_t stamp = 0;
    /// By its own statements alone.
    Signature own;
    /// What it calls in its caller's scope.
    std::vector<DefinitionId> callees;
    Signature whole;
    uint64_t finishedIn = 0;
  };

  static void read(const Mod& mod, DefinitionId id, Rule& rule);
  void finish(DefinitionId id, unsigned depth, std::vector<DefinitionId>& changed);

  llvm::DenseMap<DefinitionId, Rule> rules_;
  uint64_t updates_ = 0;
};

} // namespace bsm::games
