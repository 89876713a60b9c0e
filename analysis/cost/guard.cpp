#include "analysis/cost/guard.h"

#include "analysis/cost/summary.h"

#include <llvm/Support/xxhash.h>

namespace bsm::cost {
namespace {

using Origin = Path::Origin;

/// Keeps summaries small, however many flags a rule's calls add up to.
constexpr size_t kMostFlags = 16;

const Guard kNever{.rows = 0, .rootRows = 0, .matches = 0, .share = 0, .odds = 0};

uint64_t keyOf(FieldId field, bool on) { return uint64_t{field.index} << 2 | on; }
uint64_t keyOf(ModifierId modifier, bool on) { return uint64_t{modifier.index} << 2 | 2 | on; }
uint64_t keyOf(std::string_view flag, bool on) { return llvm::xxh3_64bits(flag) << 1 | on; }

/// Alternatives mostly hold together, or not at all.
double eitherOf(double a, double b) { return std::min(std::max(a, b) + std::min(a, b) / 4, 1.0); }

/// Many ways to something that seldom holds are mostly one case, spelt out for each state or country.
double eitherOdds(double a, double b, const CostPolicy::Odds& guessed) {
  return std::max(a, b) < guessed.test ? std::max(a, b) : eitherOf(a, b);
}

Guard naming(double rows) { return {.rows = rows}; }
Guard knowing(FlagState state) { return {.flags = {state}}; }

void remember(FlagStates& states, FlagState state) {
  llvm::erase_if(states, [&](const FlagState& known) { return (known.key | 1) == (state.key | 1); });
  if (states.size() < kMostFlags)
    states.push_back(state);
}

/// A guard on the row at the end of `path`, as the row at its start sees it.
Guard throughPath(const Program& program, const Path& path, Guard inner) {
  if (path.isJust(Origin::This))
    return inner;
  llvm::erase_if(inner.flags, [](const FlagState& state) { return !state.global; });
  const double rows = std::exchange(inner.rows, kEndless);
  const double matches = std::exchange(inner.matches, kEndless);
  // That one named row is among the few that pass, or has what few have, says nothing of who asks.
  const CostPolicy::Odds& guessed = program.policy.odds;
  if (path.origin == Origin::Row && (rows < kEndless || inner.gate < 1))
    inner.odds = std::min(inner.odds, guessed.flag * (inner.gate < 1 ? guessed.flag : guessed.test));
  if (path.origin == Origin::Root || path.origin == Origin::Row) {
    inner.gate = 1;
    inner.gateFlag = 0;
  }
  if (path.isJust(Origin::Root))
    inner.rootRows = std::min(inner.rootRows, rows);
  else if (program.policy.spreadsRowsEvenly && path.origin != Origin::Row)
    inner.share = std::min(inner.share, std::min(rows, matches) / rowsToName(program, path.table));
  return inner;
}

/// An unknown test that holds known ones is most often a scope block.
Guard onUnknownRow(const CostPolicy::Odds& guessed, const Guard& inner) {
  const double odds = inner.rows < kEndless ? std::min(inner.odds, guessed.flag) : inner.odds;
  return {.rootRows = inner.rootRows,
          .share = inner.share,
          .gate = inner.gate,
          .gateFlag = inner.gateFlag,
          .odds = std::min(odds, guessed.test)};
}

Guard sameRow(const Program& program, const Path& subject, const Path& other) {
  if (other.isJust(Origin::Row))
    return throughPath(program, subject, naming(1));
  if (subject.origin == Origin::This && other.origin != Origin::This && other.keys.empty())
    return throughPath(program, subject, {.matches = 1});
  return {};
}

Guard comparing(const Program& program, const node::Compare& test, bool outcome) {
  if (test.comparison != Comparison::Equal && test.comparison != Comparison::NotEqual)
    return {};
  const bool equal = (test.comparison == Comparison::Equal) == outcome;
  const auto* number = test.left->as<node::Number>();
  const auto* other = test.right->as<node::Number>();
  if (number && other && program.policy.foldsConstantTests)
    return (number->value == other->value) == equal ? Guard{} : kNever;
  const auto* field = test.left->as<node::ReadField>();
  const auto* choice = test.right->as<node::Choice>();
  if (field && !field->key && choice && test.type.kind == Type::Kind::Bool) {
    const FlagState state{keyOf(field->field, (choice->value != 0) == equal), field->path->table == kWorld};
    return throughPath(program, *field->path, knowing(state));
  }
  const auto* left = test.left->as<node::Row>();
  const auto* right = test.right->as<node::Row>();
  if (!left || !right || !equal)
    return {};
  Guard guard = sameRow(program, *left->path, *right->path);
  guard.intersect(sameRow(program, *right->path, *left->path), program.policy);
  return guard;
}

Guard passing(const CostPolicy& policy, const node::NamesRows& test) {
  if (test.sort == node::NamesRows::Sort::Rare)
    return {.gate = policy.rareShare, .odds = policy.odds.flag};
  Guard guard{.rows = std::min(test.rows, kEndless), .share = test.share};
  guard.odds = guard.narrows() ? 1 : policy.odds.test;
  return guard;
}

/// Some member of a scan passed its tests.
Guard havingMember(const Summaries& summaries, const node::Scan& scan) {
  const Program& program = summaries.program();
  const CostPolicy& policy = program.policy;
  Guard guard{.odds = policy.odds.test};
  if (!policy.spreadsRowsEvenly || scan.mode != node::Scan::Mode::Any || scan.test != node::Scan::Test::One)
    return guard;
  const Guard member = guardOf(summaries, scan.parts->body, true);
  const Collection& collection = program.schema.collections[scan.collection];
  guard.rootRows = member.rootRows;
  if (member.gate < 1)
    guard.odds = policy.odds.flag;
  // Of a whole table, the answer is the same for all who ask, unless the member must be theirs.
  if (collection.kind == Collection::Kind::Table && member.share == 1)
    return guard;
  guard.gate = member.gate;
  guard.gateFlag = member.gateFlag;
  guard.share = std::min(
      averageSize(program.schema, collection) * member.rows / rowsToName(program, collection.members), 1.0);
  return guard;
}

Guard testingFlag(const CostPolicy& policy, const node::Flag& flag, bool on) {
  Guard guard = knowing({keyOf(flag.name, on), flag.global, 0, true});
  if (on)
    guard.odds = flag.global ? policy.odds.globalFlag : policy.odds.flag;
  if (on && !flag.global) {
    guard.gate = policy.rareShare;
    guard.gateFlag = guard.flags.front().key;
  }
  return guard;
}

/// Each of the conditions gave `outcome`, or if not `all`, at least one did.
Guard combined(const Summaries& summaries, Body conditions, bool outcome, bool all) {
  if (conditions.empty())
    return {};
  const CostPolicy& policy = summaries.program().policy;
  Guard guard = guardOf(summaries, conditions[0], outcome);
  for (size_t i = 1; i < conditions.size(); ++i) {
    const Guard next = guardOf(summaries, conditions[i], outcome);
    all ? guard.intersect(next, policy) : guard.unite(next, policy);
  }
  return guard;
}

} // namespace

void Guard::intersect(const Guard& other, const CostPolicy& policy) {
  rows = std::min(rows, other.rows);
  rootRows = std::min(rootRows, other.rootRows);
  matches = std::min(matches, other.matches);
  share = std::min(share, other.share);
  if (other.gate < 1 && (gate == 1 || !other.gateFlag))
    gateFlag = other.gateFlag;
  gate = std::min(gate, other.gate);
  odds = std::max(odds * other.odds, policy.odds.least);
  for (const FlagState& state : other.flags)
    remember(flags, state);
}

void Guard::unite(const Guard& other, const CostPolicy& policy) {
  const auto partOf = [&](const Guard& guard) {
    return std::min({guard.share, guard.gate,
                     std::min({guard.rows, guard.rootRows, guard.matches}) / policy.typicalRows});
  };
  const double part = partOf(*this) + partOf(other);
  // A long list of rare things, such as ranks or traits, is still rare.
  constexpr double kMostRareWays = 3;
  const double mostGated = std::max({partOf(*this), partOf(other), kMostRareWays * policy.rareShare});
  const bool gated = gate < 1 || other.gate < 1;
  matches = std::min(rows, matches) + std::min(other.rows, other.matches);
  rows += other.rows;
  rootRows += other.rootRows;
  share = std::min(share + other.share, 1.0);
  gate = eitherOf(gate, other.gate);
  gateFlag = gateFlag ? gateFlag : other.gateFlag;
  // Alternatives that narrow in different ways: `OR = { tag = GER  is_subject_of = GER }`.
  if (policy.spreadsRowsEvenly && part < 1 && !narrows()) {
    if (gated)
      gate = std::min(part, mostGated);
    else
      rows = part * policy.typicalRows;
  }
  if (gate == 1)
    gateFlag = 0;
  odds = eitherOdds(odds, other.odds, policy.odds);
  // "Not yet set, or set long enough ago" is how a mod makes the first of many rows do a job for the whole
  // world.
  flags.append(other.flags);
  llvm::erase_if(flags,
                 [](const FlagState& state) { return !state.global || !state.named || state.key % 2 == 1; });
  flags.truncate(std::min(flags.size(), kMostFlags));
  for (FlagState& state : flags)
    state.days = policy.daysBetweenJobs;
}

Guard guardOf(const Summaries& summaries, const Node& condition, bool outcome) {
  const Program& program = summaries.program();
  const CostPolicy& policy = program.policy;
  if (const auto* test = condition.as<node::Compare>()) {
    Guard guard = comparing(program, *test, outcome);
    if (outcome && !guard.narrows() && !test->left->as<node::Number>())
      guard.odds = policy.odds.test;
    return guard;
  }
  if (const auto* logic = condition.as<node::Logic>()) {
    const bool inner = outcome != logic->negated;
    Guard guard = combined(summaries, logic->body, inner, inner != logic->any);
    // What is denied is mostly the exception.
    if (logic->negated && outcome && logic->body.size() == 1 && logic->body[0].as<node::Unknown>())
      guard.odds = (1 + policy.odds.test) / 2;
    return guard;
  }
  if (const auto* block = condition.as<node::InScope>())
    return throughPath(program, *block->path, guardOf(summaries, block->body, outcome));
  if (const auto* call = condition.as<node::Call>())
    return summaries[call->rule].guard(outcome != call->negated);
  if (const auto* named = condition.as<node::NamesRows>(); named && outcome)
    return passing(policy, *named);
  if (const auto* isAi = condition.as<node::IsAi>(); isAi && isAi->expected != outcome)
    return naming(policy.players);
  if (const auto* always = condition.as<node::Always>();
      always && policy.foldsConstantTests && always->value != outcome)
    return kNever;
  if (const auto* has = condition.as<node::HasModifier>())
    return knowing({keyOf(has->modifier, outcome)});
  if (const auto* flag = condition.as<node::Flag>(); flag && flag->use == node::Flag::Use::Test)
    return testingFlag(policy, *flag, outcome);
  if (const auto* scan = condition.as<node::Scan>(); scan && outcome)
    return havingMember(summaries, *scan);
  if (const auto* unknown = condition.as<node::Unknown>(); unknown && outcome && !unknown->inside.empty())
    return onUnknownRow(policy.odds, guardOf(summaries, unknown->inside, true));
  return {.odds = condition.as<node::Unknown>() && outcome ? policy.odds.test : 1};
}

Guard guardOf(const Summaries& summaries, Body conditions, bool outcome) {
  return combined(summaries, conditions, outcome, outcome);
}

std::optional<FlagState> flagSetBy(const Summaries& summaries, const Node& effect) {
  if (const auto* change = effect.as<node::ChangeField>(); change && !change->key) {
    const Field& field = summaries.program().schema.fields[change->field];
    if (const auto* choice = change->value->as<node::Choice>(); choice && field.type.kind == Type::Kind::Bool)
      return FlagState{keyOf(change->field, choice->value != 0), field.table == kWorld};
  }
  if (const auto* add = effect.as<node::AddModifier>()) {
    if (const std::optional<double> days = add->days ? summaries.constantOf(add->days) : 0)
      return FlagState{keyOf(add->modifier, true), false, *days};
  }
  if (const auto* remove = effect.as<node::RemoveModifier>())
    return FlagState{keyOf(remove->modifier, false)};
  if (const auto* flag = effect.as<node::Flag>(); flag && flag->use != node::Flag::Use::Test)
    return FlagState{keyOf(flag->name, flag->use == node::Flag::Use::Set), flag->global,
                     static_cast<double>(flag->days)};
  return std::nullopt;
}

void addFlagsSet(const Summaries& summaries, Body effects, FlagStates& states) {
  for (const Node& effect : effects) {
    if (const std::optional<FlagState> state = flagSetBy(summaries, effect)) {
      remember(states, *state);
    } else if (const auto* call = effect.as<node::Call>()) {
      for (const FlagState& called : summaries[call->rule].flagsSet)
        remember(states, called);
    } else if (const auto* unknown = effect.as<node::Unknown>()) {
      addFlagsSet(summaries, unknown->inside, states);
    } else if (const auto* group = effect.as<node::Branch>(); group && group->arms.front().limit.empty()) {
      addFlagsSet(summaries, group->arms.front().body, states);
    } else if (const auto* block = effect.as<node::InScope>()) {
      Guard inner;
      addFlagsSet(summaries, block->body, inner.flags);
      for (const FlagState& kept : throughPath(summaries.program(), *block->path, std::move(inner)).flags)
        remember(states, kept);
    }
  }
}

} // namespace bsm::cost
