#include "backend/charges.h"

#include "frontend/rules/node_groups.h"
#include "support/overloaded.h"

namespace bsm {
namespace {

// docs/limits.md gives these figures.
constexpr int64_t kFreeInRule = 32;
constexpr int64_t kFreeInLoop = 16;
/// A block of a long body may not run, so it is counted with that body only if it is this short.
constexpr int64_t kShortBlock = 8;
/// A long body is charged for in runs, since a condition may end at any statement.
constexpr uint64_t kLongestRun = 32;
constexpr uint64_t kStepsOfAScan = 4;
constexpr uint64_t kStepsOfAFunction = 16;
constexpr uint64_t kStepsOfAMove = 16;

/// How often a part runs when the node that holds it does.
enum class Runs : uint8_t { Once, OnceOrNot, AsOneChoice, Repeatedly };

Body bodyOf(Value value) { return {value, value ? 1U : 0U}; }

void forEachPart(const Node& node, llvm::function_ref<void(Body, Runs)> visit) {
  using enum Runs;
  const auto repeats = [&](auto... parts) { (visit(parts, Repeatedly), ...); };
  const auto reads = [&](auto... values) { (visit(bodyOf(values), Once), ...); };
  const auto readsChildren = [&] { forEachChild(node, [&](const Node& value) { reads(&value); }); };
  std::visit(Overloaded{
                 [&](const node::InlineFormula& n) { visit(n.body, Once); },
                 [&](const node::Logic& n) { visit(n.body, OnceOrNot); },
                 [&](const node::InScope& n) {
                   for (const Value key : n.path->keys)
                     reads(key);
                   visit(n.body, OnceOrNot);
                 },
                 [&](const node::Chance& n) {
                   reads(n.percent);
                   visit(n.body, OnceOrNot);
                 },
                 [&](const node::Branch& n) {
                   for (const node::Branch::Arm& arm : n.arms) {
                     visit(arm.limit, OnceOrNot);
                     visit(arm.body, AsOneChoice);
                   }
                 },
                 [&](const node::RandomList& n) {
                   for (const node::RandomList::Outcome& outcome : n.outcomes) {
                     reads(outcome.weight);
                     visit(outcome.body, AsOneChoice);
                   }
                 },
                 [&](const node::Scan& n) {
                   reads(n.parts->max, n.parts->quota);
                   repeats(n.parts->limit, bodyOf(n.parts->rank), n.parts->body);
                 },
                 [&](const node::While& n) {
                   reads(n.parts->count, n.parts->max);
                   repeats(n.parts->limit, n.parts->body);
                 },
                 [&](node::AnyValue) { readsChildren(); },
                 [&](node::AnyTest) { readsChildren(); },
                 [&](node::AnyEffect) { readsChildren(); },
                 [&](node::OneOf<node::Step, node::Let, node::Call, node::CallCommand>) { readsChildren(); },
                 [](node::AnyIncomplete) {},
             },
             node.what);
}

} // namespace

void Charges::plan(RuleId id) {
  if (leftToCallers_.contains(id))
    return;
  const Rule& rule = program_.rule(id);
  for (const RuleId callee : rule.calls)
    plan(callee);
  const uint64_t left = place(rule.body, kFreeInRule);
  leftToCallers_[id] = left;
  if (!rule.entry)
    return;
  for (const Body part : {rule.entry->trigger, bodyOf(rule.entry->chance), bodyOf(rule.entry->recipient)})
    place(part, kFreeInRule);
  uint64_t options = 0;
  for (const Option& option : rule.entry->options) {
    options += 2 + place(option.trigger, kFreeInRule) + place(bodyOf(option.aiChance), kFreeInRule);
    place(option.effect, kFreeInRule);
  }
  if (options > kFreeInRule)
    forOptions_[id] = options;
}

uint64_t Charges::ownSteps(const Node& node) const {
  const Path* path = pathOf(node);
  const RuleId callee = calleeOf(node);
  const uint64_t steps = std::visit(
      Overloaded{
          [&](const node::ReadModifier& n) -> uint64_t { return termsOf_(n); },
          [](const node::Branch& n) -> uint64_t { return n.arms.size(); },
          [](const node::RandomList& n) -> uint64_t { return 1 + n.outcomes.size(); },
          [](const node::Create& n) -> uint64_t { return 1 + n.fields.size(); },
          [](const node::Let& n) -> uint64_t { return n.names.size(); },
          [](const node::CallCommand& n) -> uint64_t { return 1 + n.parameters->names.size(); },
          [](const node::ReadField& n) -> uint64_t { return n.key ? 1 : 0; },
          [](const node::Step& n) { return n.op > node::Step::Op::Abs ? kStepsOfAFunction : 1; },
          [](const node::Scan&) { return kStepsOfAScan; },
          [](const node::MovePopulation& n) -> uint64_t { return kStepsOfAMove + n.parts->traits.size(); },
          [](node::AnyValue) -> uint64_t { return 0; },
          [](node::AnyTest) -> uint64_t { return 1; },
          [](node::AnyEffect) -> uint64_t { return 1; },
          [](node::OneOf<node::InScope, node::Call>) -> uint64_t { return 1; },
          [](node::AnyIncomplete) -> uint64_t { return 0; },
      },
      node.what);
  // A link or two are part of any statement, but not a look-up by key.
  const uint64_t links = !path ? 0 : path->keys.empty() ? path->links.size() / 3 : path->links.size();
  return steps + links + (callee ? leftToCallers_.lookup(callee) : 0);
}

bool Charges::fits(Body body, int64_t& room) const {
  for (const Node* node = body.begin(); node != body.end() && room >= 0; ++node) {
    room -= ownSteps(*node);
    forEachPart(*node, [&](Body part, Runs runs) {
      if (runs != Runs::Repeatedly)
        fits(part, room);
    });
  }
  return room >= 0;
}

uint64_t Charges::place(Body body, int64_t free) {
  const bool isLong = !fits(body, free);
  const Node* run = body.begin();
  uint64_t steps = 0;
  for (const Node& node : body) {
    steps += place(node, isLong);
    if (isLong && (steps >= kLongestRun || &node + 1 == body.end()))
      charges_[std::exchange(run, &node + 1)] = std::exchange(steps, 0);
  }
  return steps;
}

uint64_t Charges::place(const Node& node, bool inLongBody) {
  uint64_t steps = ownSteps(node);
  uint64_t longestChoice = 0;
  forEachPart(node, [&](Body part, Runs runs) {
    if (runs == Runs::Repeatedly) {
      place(part, kFreeInLoop);
      return;
    }
    uint64_t left = 0;
    if (runs == Runs::Once || !inLongBody)
      for (const Node& each : part)
        left += place(each, inLongBody);
    else
      left = place(part, kShortBlock);
    if (runs == Runs::AsOneChoice)
      longestChoice = std::max(longestChoice, left);
    else
      steps += left;
  });
  return steps + longestChoice;
}

} // namespace bsm
