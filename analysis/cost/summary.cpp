#include "analysis/cost/summary.h"

#include "frontend/rules/touch.h"
#include "support/parallel.h"

#include <cmath>

namespace bsm::cost {
namespace {

using Op = node::Step::Op;

bool isNamedRow(Value value) {
  const auto* row = value->as<node::Row>();
  return row && (row->path->isJust(Path::Origin::Row) || row->path->isJust(Path::Origin::This));
}

/// Whether what is inside the node may not run.
bool isConditional(const Node& node) {
  if (const auto* block = node.as<node::InScope>())
    return !block->path->links.empty() || block->path->origin == Path::Origin::Saved ||
           block->path->origin == Path::Origin::Unknown;
  // A profile's groups, such as `hidden_effect`, are branches with no limit.
  if (const auto* branch = node.as<node::Branch>())
    return !branch->arms.front().limit.empty();
  return true;
}

bool namesOuterRow(const Node& node) {
  if (const Path* path = pathOf(node))
    return path->origin != Path::Origin::This && path->origin != Path::Origin::World &&
           path->origin != Path::Origin::Row;
  if (const auto* scan = node.as<node::Scan>())
    return scan->parts->namesOuterRow;
  if (const auto* unknown = node.as<node::Unknown>())
    return unknown->namesOuterRow || unknown->hidesScans;
  return node.as<node::Fire>() || node.as<node::ReadSaved>();
}

uint64_t linkBits(const Schema& schema, FieldId field) {
  return schema.fields[field].type.isLink() ? linkBit(field) : 0;
}

/// A move can make a group that has any of the links of a population table.
uint64_t populationLinkBits(const Schema& schema) {
  uint64_t bits = 0;
  for (const Table& table : schema.tables)
    if (table.population)
      for (const FieldId field : table.fields)
        bits |= linkBits(schema, field);
  return bits;
}

void addTouch(const Schema& schema, Touch touch, Traits& traits) {
  using enum Touch::Part;
  switch (touch.part) {
  case Field: traits.relinks |= touch.changes() ? linkBits(schema, FieldId(touch.index)) : 0; break;
  case Members: traits.scans |= !touch.changes(); break;
  case Controller: traits.guarded = true; break;
  case SavedName: traits.savesNames |= touch.changes(); break;
  case People:
    traits.moves = true;
    traits.relinks |= populationLinkBits(schema);
    break;
  case Fired: traits.fires = true; break;
  case Errors: traits.mayFault = true; break;
  case Unknown: traits.unknown = true; break;
  case Membership:
  case Modifier:
  case ModifierKey:
  case Liveness:
  case Growth:
  case Draws:
  case Unmodelled: break;
  }
}

} // namespace

void Traits::add(const Traits& other) {
  scans |= other.scans;
  moves |= other.moves;
  fires |= other.fires;
  unknown |= other.unknown;
  hiddenScans |= other.hiddenScans;
  mayFault |= other.mayFault;
  savesNames |= other.savesNames;
  guarded |= other.guarded;
  latched |= other.latched;
  outer |= other.outer;
  relinks |= other.relinks;
}

void Summaries::update(const Program& program, const Sources& sources) {
  program_ = &program;
  sources_ = &sources;
  ++round_;
  summaries_.resize(program.rules.size());
  versions_.resize(program.rules.size());
  // A summary reads only those of lower rules.
  constexpr size_t kRulesInBatch = 64;
  for (const llvm::ArrayRef<RuleId> level : findOutdated()) {
    forEachInParallel(llvm::divideCeil(level.size(), kRulesInBatch), [&](size_t batch) {
      const llvm::ArrayRef<RuleId> rules = level.drop_front(batch * kRulesInBatch).take_front(kRulesInBatch);
      for (const RuleId id : rules)
        prefetch(program.rule(id));
      for (const RuleId id : rules)
        summaries_[id] = summarise(program.rule(id));
    });
  }
}

std::vector<std::vector<RuleId>> Summaries::findOutdated() {
  std::vector<std::vector<RuleId>> levels;
  for (const RuleId id : program_->allRules()) {
    const Rule& rule = program_->rule(id);
    Version& version = versions_[id];
    const auto isNewer = [&](RuleId callee) { return versions_[callee].round > version.round; };
    if (version.stamp == rule.stamp && llvm::none_of(rule.calls, isNewer))
      continue;
    version = {rule.stamp, round_};
    for (const RuleId callee : rule.calls)
      version.height = std::max(version.height, versions_[callee].height + 1);
    levels.resize(std::max<size_t>(levels.size(), version.height + 1));
    levels[version.height].push_back(id);
  }
  return levels;
}

Summary Summaries::summarise(const Rule& rule) const {
  Summary summary;
  const std::span<const Option> options = rule.entry ? rule.entry->options : std::span<const Option>();
  const bool chosen =
      program_->policy.optionsWait || options.size() > 1 || (!options.empty() && !options[0].trigger.empty());
  const auto inOption = [&](const Node& node) {
    return llvm::any_of(options, [&](const Option& option) {
      return option.effect.begin() <= &node && &node < option.effect.end();
    });
  };
  forEachChild(rule, [&](const Node& node) {
    const size_t earlier = summary.links.size();
    add(node, chosen && inOption(node), summary);
    for (Link& link : llvm::drop_begin(summary.links, earlier))
      link.waits = program_->policy.optionsWait && inOption(node);
  });
  summary.traits.outer |= rule.namesOuterRow;

  summary.traits.latched |= (summary.testedBits & summary.setBits) != 0 ||
                            !(*sources_)[rule.range.file].directives.runs.empty() ||
                            (rule.entry && (rule.entry->cooldown > 0 || rule.entry->fireOnce));
  if (program_->policy.rareShare < 1 && (summary.traits.guarded || summary.traits.fires) &&
      rule.kind != RuleKind::Condition && rule.kind != RuleKind::Formula)
    summary.spread = spreadOf(*this, rule);
  if (rule.kind == RuleKind::Formula)
    summary.constant = constantOf(rule.body);
  if (rule.kind == RuleKind::Effect)
    addFlagsSet(*this, rule.body, summary.flagsSet);
  if (rule.kind == RuleKind::Condition) {
    summary.lasting =
        !rule.body.empty() && llvm::all_of(rule.body, [&](const Node& test) { return isLasting(test); });
    std::array guards{guardOf(*this, rule.body, false), guardOf(*this, rule.body, true)};
    if (llvm::any_of(guards, [](const Guard& guard) {
          return guard.narrows() || guard.gate < 1 || guard.odds < 1 || !guard.flags.empty();
        }))
      summary.guards = std::make_unique<std::array<Guard, 2>>(std::move(guards));
  }
  return summary;
}

void Summaries::add(const Node& node, bool conditional, Summary& summary) const {
  const Traits traits = ownTraits(node);
  summary.traits.add(traits);
  summary.traits.outer |= namesOuterRow(node);
  summary.traits.guarded |= node.as<node::Flag>() != nullptr;
  if (traits.fires) {
    Link& link = summary.links.emplace_back(
        node.as<node::Fire>() ? linkOf(node) : Link{&node, calleeOf(node), Link::Kind::Call});
    link.conditional |= conditional;
  }
  if (node.as<node::Scan>())
    summary.scans.push_back(&node);
  if (const auto* loop = node.as<node::While>())
    summary.hasOpenLoop |= !loop->parts->count && !loop->parts->max;
  addFlags(node, summary);
  forEachChild(node, [&](const Node& child) { add(child, conditional || isConditional(node), summary); });
}

void Summaries::addFlags(const Node& node, Summary& summary) const {
  const auto bitOf = [](const FlagState& state) { return uint64_t{1} << (state.key >> 1) % 64; };
  if (const auto* call = node.as<node::Call>()) {
    const Summary& callee = summaries_[call->rule];
    for (const FlagState& state : callee.flagsSet)
      summary.setBits |= bitOf(state);
    summary.testedBits |= callee.guards ? callee.testedBits : 0;
  } else if (const std::optional<FlagState> state = flagSetBy(*this, node)) {
    summary.setBits |= bitOf(*state);
    if (program_->policy.seesAllScripts)
      summary.flagsWritten.push_back(state->key);
  } else if (node.as<node::Flag>() || node.as<node::HasModifier>() || node.as<node::Compare>()) {
    for (const FlagState& tested : guardOf(*this, node, true).flags)
      summary.testedBits |= bitOf(tested);
  }
}

Traits Summaries::ownTraits(const Node& node) const {
  const RuleId callee = calleeOf(node);
  Traits traits = callee ? summaries_[callee].traits : Traits();
  forEachTouch(program_->schema, node, {}, [&](Touch touch) { addTouch(program_->schema, touch, traits); });
  const auto* unknown = node.as<node::Unknown>();
  const auto* compare = node.as<node::Compare>();
  traits.hiddenScans |= unknown && unknown->hidesScans;
  traits.guarded |=
      node.as<node::NamesRows>() || (compare && (isNamedRow(compare->left) || isNamedRow(compare->right)));
  return traits;
}

Traits Summaries::allTraits(const Node& node) const {
  Traits traits;
  forEachNode(node, [&](const Node& inner) {
    traits.add(ownTraits(inner));
    traits.outer |= namesOuterRow(inner);
  });
  return traits;
}

std::optional<double> Summaries::constantOf(Value value) const {
  if (!value)
    return std::nullopt;
  if (const auto* number = value->as<node::Number>())
    return number->value.toDouble();
  if (const auto* formula = value->as<node::InlineFormula>())
    return constantOf(formula->body);
  if (const auto* call = value->as<node::CallFormula>(); call && call->path->isJust(Path::Origin::This))
    return summaries_[call->rule].constant;
  return std::nullopt;
}

std::optional<double> Summaries::constantOf(Body formula) const {
  const auto* step = formula.size() == 1 ? formula[0].as<node::Step>() : nullptr;
  return step && (step->op == Op::Set || step->op == Op::Add) ? constantOf(step->operand) : std::nullopt;
}

bool Summaries::isLasting(const Node& test) const {
  if (const auto* logic = test.as<node::Logic>())
    return !logic->body.empty() &&
           llvm::all_of(logic->body, [&](const Node& inner) { return isLasting(inner); });
  if (const auto* call = test.as<node::Call>())
    return summaries_[call->rule].lasting;
  const auto* named = test.as<node::NamesRows>();
  return named && named->sort == node::NamesRows::Sort::Lasting;
}

Link Summaries::linkOf(const Node& fire) const {
  const auto& [target, days, share] = *fire.as<node::Fire>();
  Link link{&fire, target, Link::Kind::AtOnce, share < 1};
  if (!days)
    return link;
  const auto* draw = days->as<node::Draw>();
  const std::optional<double> soonest = constantOf(draw ? draw->low : days);
  const std::optional<double> latest = constantOf(draw ? draw->high : days);
  if (!soonest || !latest || (*soonest < 1) != (*latest < 1)) {
    link.kind = Link::Kind::MaybeTimer;
  } else if (*soonest >= 1) {
    link.kind = Link::Kind::Timer;
    link.days = !draw || program_->policy.averagesDelays ? std::trunc((*soonest + *latest) / 2) : 0;
  }
  return link;
}

const Directives::Runs* Summaries::runsOf(const Rule& rule) const {
  const SourceFile& file = (*sources_)[rule.range.file];
  if (file.directives.runs.empty())
    return nullptr;
  if (const Directives::Runs* onBlock =
          rule.kind == RuleKind::Polled ? runsAt(rule.entry->triggerKey) : nullptr)
    return onBlock;
  const auto after =
      std::ranges::upper_bound(file.directives.runs, rule.range.begin, {}, &Directives::Runs::entryBegin);
  if (after == file.directives.runs.begin())
    return nullptr;
  // In `country_event = { id = name }`, the definition starts before its name.
  const llvm::StringRef between =
      file.text({rule.range.file, std::prev(after)->entryBegin, rule.range.begin});
  const bool anotherEnded = between.contains('}') || (between.contains('=') && !between.contains('{'));
  return anotherEnded ? nullptr : &*std::prev(after);
}

const Directives::Runs* Summaries::runsAt(SourceRange start) const {
  if (!start.file)
    return nullptr;
  const std::vector<Directives::Runs>& all = (*sources_)[start.file].directives.runs;
  const auto found = std::ranges::lower_bound(all, start.begin, {}, &Directives::Runs::entryBegin);
  return found != all.end() && found->entryBegin == start.begin ? &*found : nullptr;
}

} // namespace bsm::cost
