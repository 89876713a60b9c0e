#pragma once

#include "frontend/games/resolve/meanings.h"

namespace bsm::games {

/// The kinds of scope that a caller gives.
struct CallerScopes {
  Scopes self = kAnyScope;
  Scopes root = kAnyScope;
  Scopes prev = kAnyScope;
};

/// Says what each entry of a definition means. It only reads what it is given, so each thread can have its
/// own. A statement lasts until the resolver's next call.
class Resolver {
public:
  Resolver(const Knowledge& knowledge, const SharedText& shared, Callees callees)
      : knowledge_(knowledge), expander_(shared), callees_(std::move(callees)) {}

  /// Visits the entries at the top of a file, those of its inline scripts too. `wanted` may pass some over.
  void resolveFile(const ProjectFile& file, const ParsedFile& parsed,
                   llvm::function_ref<void(const Statement&)> visit,
                   llvm::function_ref<bool(const Entry&)> wanted = nullptr);
  /// A scripted trigger, effect or value, for one set of arguments.
  const Statement& resolveCall(Content content, const ParsedFile& parsed, const SyntaxNode& definition,
                               const std::vector<Argument>& arguments, const CallerScopes& caller = {});

  /// The scopes of the on_actions that only other on_actions fire; see findFiredScopes().
  const NameMap<Scopes>* firedScopes = nullptr;

private:
  void begin();
  void resolveNamedRule(Statement& statement, Content content, const CallerScopes& caller);
  void resolveEntry(Statement& statement, unsigned depth);
  void resolveChildren(Statement& block, unsigned depth);
  void resolveValue(Statement& statement);
  const Scope* scopeInside(const Statement& block, unsigned depth);
  const Scope* scopeOfScript(const Statement& block, unsigned depth);
  const Scope* declaredScope(const Statement& definition, unsigned depth);
  void noteSave(const Statement& statement);

  // steps.cpp
  std::span<const Step> followPath(llvm::StringRef path, SourceRange range, const Scope* from);
  Step readStep(llvm::StringRef text, bool first, bool last) const;
  const Scope* scopeAfter(const Step& step, SourceRange range);

  const Scope* store(const Scope& scope) { return new (arena_) Scope(scope); }

  const Knowledge& knowledge_;
  Expander expander_;
  Callees callees_;
  /// Its first slab is kept, and holds most definitions.
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 64 << 10> arena_;

  // Of the definition that is being resolved.
  Place place_;
  const Scope* root_ = nullptr;
  NameMap<const Scope*> saved_;
};

} // namespace bsm::games
