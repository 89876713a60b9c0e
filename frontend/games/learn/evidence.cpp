#include "frontend/games/learn/lessons.h"
#include "frontend/games/resolve/resolver.h"
#include "frontend/games/resolve/uses.h"
#include "support/parallel.h"

namespace bsm::games {
namespace {

class Witness {
public:
  Witness(Evidence& evidence, const Profile& profile)
      : evidence_(evidence), profile_(profile), made_(evidence.madeWords.emplace_back()) {}

  void see(const Statement& statement, FileId file) {
    if (const std::optional<NameDefinition> defined = definitionIn(statement, profile_))
      evidence_.defined.push_back({Name(defined->word), file, statement.known});
    forEachDemand(statement, [&](const Demand& demand) { see(demand); });
    forEachNameUse(statement, [&](const NameUse& use) {
      if (!use.values)
        return;
      Evidence::Words& words = evidence_.words[use.values];
      ++words.uses;
      if (const auto [word, isNew] = words.different.try_emplace(Name(use.word)); isNew)
        word->second = use.word.copy(made_);
    });
    if (!statement.known || !statement.node->isScalar() || statement.is == Meaning::Is::Modifier)
      return;
    if (!statement.valuePath.empty() || statement.valueUnresolved)
      ++evidence_.words[&statement.known->values].paths;
    else if (isNumeric(statement.value))
      ++evidence_.words[&statement.known->values].numbers;
    else if (parseFlag(statement.value))
      ++evidence_.words[&statement.known->values].flags;
  }

private:
  void see(const Demand& demand) {
    if (demand.known.scopes.all())
      return;
    if (demand.scope.startOf)
      ++evidence_.demands[{demand.scope.startOf, &demand.known}];
    else if ((demand.scope.kinds & demand.known.scopes).none())
      evidence_.undocumentedScopes[&demand.known] |= demand.scope.kinds;
  }

  Evidence& evidence_;
  const Profile& profile_;
  llvm::BumpPtrAllocator& made_;
};

void merge(Evidence& into, Evidence& from) {
  for (const auto& [values, more] : from.words) {
    Evidence::Words& words = into.words[values];
    words.numbers += more.numbers;
    words.flags += more.flags;
    words.paths += more.paths;
    words.uses += more.uses;
    words.different.insert(more.different.begin(), more.different.end());
  }
  llvm::append_range(into.defined, from.defined);

  for (const auto& [demand, count] : from.demands)
    into.demands[demand] += count;
  for (const auto& [key, kinds] : from.undocumentedScopes)
    into.undocumentedScopes[key] |= kinds;

  into.madeWords.push_back(std::move(from.madeWords.front()));
  from = Evidence();
}

} // namespace

Evidence gatherEvidence(const Lessons& lessons, const Knowledge& knowledge) {
  // A fixed number of shares, so that nothing depends on the number of cores.
  constexpr size_t kShares = 16;
  std::vector<Evidence> shares(kShares);
  const size_t count = lessons.scripts.size();
  forEachInParallel(kShares, [&](size_t share) {
    Witness witness(shares[share], knowledge.profile);
    Resolver resolver(knowledge, lessons.shared, lessons.callees);
    for (size_t at = count * share / kShares; at < count * (share + 1) / kShares; ++at) {
      const auto& [file, parsed] = lessons.scripts[at];
      resolver.resolveFile(*file, *parsed, [&](const Statement& top) {
        forEachStatement(top, [&](const Statement& statement) { witness.see(statement, file->id); });
      });
    }
  });
  Evidence evidence;
  for (Evidence& share : shares)
    merge(evidence, share);
  return evidence;
}

} // namespace bsm::games
