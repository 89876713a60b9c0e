#include "frontend/games/names/signatures.h"

#include "frontend/games/resolve/calls.h"
#include "frontend/games/resolve/uses.h"
#include "support/parallel.h"

namespace bsm::games {
namespace {

void addParameters(const SyntaxTree& tree, const SyntaxNode& node, bool optional, Signature& signature) {
  const auto add = [&](llvm::StringRef name, bool hasDefault) {
    auto known = std::ranges::find(signature.parameters, std::string_view(name), &Signature::Parameter::name);
    if (known == signature.parameters.end())
      known = signature.parameters.insert(known, {name.str()});
    known->required |= !hasDefault && !optional;
  };
  forEachParameter(tree.key(node), add);
  if (node.isScalar())
    forEachParameter(tree.value(node), add);
  if (node.kind == SyntaxKind::Optional)
    add(llvm::StringRef(tree.value(node)).ltrim("[! ").split(']').first.trim(), /*hasDefault=*/true);
  for (const SyntaxNode& child : node.children())
    addParameters(tree, child, optional || node.kind == SyntaxKind::Optional, signature);
}

/// A rule that is meant for several kinds of scope tells them apart by a branch.
bool alwaysRuns(const Statement& statement) {
  for (const Statement* outer = statement.parent; outer; outer = outer->parent)
    if (outer->is == Meaning::Is::Case ||
        (outer->is == Meaning::Is::Control &&
         !llvm::is_contained({Keyword::And, Keyword::Group, Keyword::Not}, *outer->keyword())))
      return false;
  return true;
}

void narrow(Signature& signature, Scopes scopes, llvm::StringRef because) {
  if ((signature.scopes & scopes) != signature.scopes)
    signature.because = because;
  signature.scopes &= scopes;
}

} // namespace

std::vector<DefinitionId> Signatures::update(const Mod& mod, std::vector<DefinitionId> called,
                                             bool namesChanged) {
  ++updates_;
  std::ranges::sort(called);
  llvm::DenseSet<DefinitionId> seen(llvm::from_range, called);
  for (std::vector<DefinitionId> round = called; !round.empty();) {
    std::vector<DefinitionId> stale;
    for (const DefinitionId id : round)
      if (const uint64_t stamp = mod.definitions[id].stamp;
          std::exchange(rules_[id].stamp, stamp) != stamp || namesChanged)
        stale.push_back(id);
    forEachInParallel(stale.size(), [&](size_t at) { read(mod, stale[at], rules_.find(stale[at])->second); });
    for (const DefinitionId id : std::exchange(round, {}))
      for (const DefinitionId callee : rules_.at(id).callees)
        if (seen.insert(callee).second)
          round.push_back(callee);
  }
  for (auto rule = rules_.begin(); rule != rules_.end(); ++rule)
    if (!seen.contains(rule->first))
      rules_.erase(rule);
  std::ranges::sort(called, {}, [&](DefinitionId id) { return mod.definitions[id].name; });
  std::vector<DefinitionId> changed;
  for (const DefinitionId id : called)
    finish(id, 0, changed);
  return changed;
}

const Signature* Signatures::find(DefinitionId id) const {
  const auto found = rules_.find(id);
  return found == rules_.end() ? nullptr : &found->second.whole;
}

void Signatures::read(const Mod& mod, DefinitionId id, Rule& rule) {
  const Definition& definition = mod.definitions[id];
  rule.own = {};
  rule.callees.clear();
  Resolver resolver = mod.resolver();
  for (const Declaration* part : definition.parts) {
    const ParsedFile& file = mod.store[part->file];
    if (part->hasParameters)
      addParameters(file.tree, *part->node, /*optional=*/false, rule.own);
    const std::vector<Argument> given = part->argumentsWith({});
    std::erase_if(rule.own.parameters, [&](const Signature::Parameter& parameter) {
      return std::ranges::binary_search(given, parameter.name, {}, &Argument::name);
    });
    if (const Knowledge::OutlinedRule* outlined =
            mod.knowledge.outlinedRule(part->origin->id, definition.name)) {
      narrow(rule.own, outlined->scopes, outlined->because);
      continue;
    }
    forEachStatement(resolver.resolveCall(definition.content, file, *part->node, given),
                     [&](const Statement& statement) {
                       if (!alwaysRuns(statement))
                         return;
                       forEachDemand(statement, [&](const Demand& demand) {
                         if (demand.scope.reason == Scope::Reason::Caller)
                           narrow(rule.own, demand.known.scopes, demand.word);
                       });
                       forEachCall(statement, [&](DefinitionId callee, const Scope& scope, SourceRange) {
                         if (scope.reason == Scope::Reason::Caller)
                           rule.callees.push_back(callee);
                       });
                     });
  }
}

void Signatures::finish(DefinitionId id, unsigned depth, std::vector<DefinitionId>& changed) {
  constexpr unsigned kDeepest = 256;
  Rule& rule = rules_.find(id)->second;
  if (std::exchange(rule.finishedIn, updates_) == updates_)
    return;
  const Signature before = std::exchange(rule.whole, rule.own);
  for (const DefinitionId callee : depth < kDeepest ? rule.callees : std::vector<DefinitionId>()) {
    finish(callee, depth + 1, changed);
    const Signature& called = rules_.at(callee).whole;
    narrow(rule.whole, called.scopes, called.because);
  }
  // It is either meant for several kinds, or wrong in itself. Neither is its caller's fault.
  if (rule.whole.scopes.none())
    rule.whole.scopes = kAnyScope;
  if (rule.whole != before)
    changed.push_back(id);
}

} // namespace bsm::games
