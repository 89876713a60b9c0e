#include "analysis/cost/outline.h"

#include "analysis/cost/place.h"
#include "frontend/rules/node_groups.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace bsm::cost {
namespace {

using Kind = Step::Kind;
using Mode = node::Scan::Mode;
using Asked = Question::Kind;

double orCampaign(double days) { return days > 0 ? days : kCampaignDays; }

class Outliner {
public:
  Outliner(const Summaries& summaries, Ask ask, OutlineOf outlineOf, IdVector<StepId, Step>& steps)
      : summaries_(summaries), program_(summaries_.program()), policy_(program_.policy), ask_(ask),
        outlineOf_(outlineOf), steps_(steps) {}

  void outline(RuleId id, const Context& context) {
    const Rule& rule = program_.rule(id);
    relinksOrSaves_ = summaries_[id].traits.relinks != 0 || summaries_[id].traits.savesNames;
    const auto binding = [&](Anchor::Kind kind, double rows, TableId table) {
      return Binding{{kind}, rows > 0 ? rows : rowsToName(program_, table)};
    };
    Place place{.runsPerDay = context.runsPerDay,
                .self = binding(Anchor::Kind::This, context.rows, rule.scope)};
    place.self.gate = context.gate;
    place.prev = binding(Anchor::Kind::Prev, 0, rule.prev);
    place.root = rule.entry ? place.self : binding(Anchor::Kind::Root, context.rootRows, rule.root);
    place.parentRow = place.self.anchor;
    place.inCondition = rule.kind == RuleKind::Condition;
    const StepId whole = open(Kind::Rule, nullptr, place);
    place = place.inside(whole);
    if (const Directives::Runs* stated = summaries_.runsOf(rule))
      place.limitRate(*stated);
    if (rule.entry)
      entry(rule, context, place);
    else
      sequence(rule.body, place);
    steps_[whole].end = StepId(steps_.size());
  }

private:
  StepId open(Kind kind, const Node* node, const Place& place) {
    const bool hasRow = kind == Kind::Scan || kind == Kind::Call || kind == Kind::Fire;
    return steps_.add({.kind = kind,
                       .onParentRow = !hasRow || place.self.anchor.isSameRow(place.parentRow),
                       .parent = place.parent,
                       .end = StepId(steps_.size() + 1),
                       .node = node,
                       .times = place.times,
                       .self = place.self.anchor,
                       .prev = place.prev.anchor});
  }

  /// Makes a step of what `fill` adds, if it adds anything.
  StepId group(Kind kind, const Node* node, const Place& place, llvm::function_ref<void(Place&)> fill) {
    const StepId id = open(kind, node, place);
    Place inner = place.inside(id);
    fill(inner);
    if (steps_[id].end.index == steps_.size()) {
      count(steps_[id].statements, place);
      steps_.pop_back();
      return {};
    }
    steps_[id].end = StepId(steps_.size());
    return id;
  }

  void count(double statements, const Place& place) {
    double& sum = steps_[place.parent].statements;
    sum = std::min(sum + product(statements, place.times.expected * place.times.odds), kEndless);
  }

  void count(const Node& statement, const Place& place) {
    const auto* unknown = statement.as<node::Unknown>();
    count(unknown ? unknown->statements : 1, place);
  }

  void entry(const Rule& rule, const Context& context, Place place) {
    const Entry& entry = *rule.entry;
    place.pass(guardOf(summaries_, entry.allowed, true), policy_);
    group(Kind::Trigger, nullptr, place, [&](Place& inner) {
      const llvm::SaveAndRestore waiting(inPolledEvent_,
                                         rule.kind == RuleKind::Event && entry.schedule.every > 0);
      conditions(entry.trigger, inner);
    });
    const Guard guard = guardOf(summaries_, entry.trigger, true);
    place.pass(guard, policy_);
    value(entry.chance, place);
    place.scale(context.pastTrigger * shareOfPercent(entry.chance));
    if (entry.cooldown > 0)
      place.limitRate(place.self.rows, entry.cooldown);
    if (entry.fireOnce)
      place.limitRate(1, kCampaignDays);
    llvm::copy_if(guard.flags, std::back_inserter(triggerFlags_), std::mem_fn(&FlagState::global));
    latch(guard, rule.body, place);
    if (!entry.options.empty())
      latch(guard, entry.options[0].effect, place);

    sequence(rule.body, place);
    value(entry.recipient, place);
    for (const Option& option : entry.options) {
      conditions(option.trigger, place);
      value(option.aiChance, place);
    }
    group(Kind::Choice, nullptr, place, [&](Place& inner) {
      if (policy_.odds.evenChoices && !entry.options.empty())
        inner.times.odds /= static_cast<double>(entry.options.size());
      for (const Option& option : entry.options)
        arm(guardOf(summaries_, option.trigger, true), option.effect, inner);
    });
  }

  /// Statements in order. Each condition among them must give `goOn` for the rest to run.
  void sequence(Body body, Place place, bool goOn = true) {
    for (const Node& statement : body) {
      if (const Directives::Runs* stated = summaries_.runsAt(statement.range)) {
        Place limited = place;
        limited.limitRate(*stated);
        count(statement, limited);
        add(statement, limited);
      } else {
        count(statement, place);
        add(statement, place);
      }
      if (!place.inCondition || &statement + 1 == body.end())
        continue;
      Guard guard = guardOf(summaries_, statement, goOn);
      // The global flag that a polled event waits for is a stage of some story, which most games never reach.
      if (const auto* flag = statement.as<node::Flag>(); inPolledEvent_ && goOn && flag && flag->global)
        guard.odds = policy_.rareShare;
      place.pass(guard, policy_);
    }
  }

  void conditions(Body body, const Place& place) { sequence(body, place.forRole(Role::Condition)); }

  void value(Value node, const Place& place) {
    if (node)
      add(*node, place);
  }

  void add(const Node& node, const Place& place) {
    if (relinksOrSaves_) {
      const Traits traits = summaries_.ownTraits(node);
      relinks_ |= traits.relinks;
      saved_.more |= traits.savesNames && !node.as<node::Save>() && !node.as<node::Let>();
    }
    std::visit([&](const auto& what) { add(node, what, place); }, node.what);
  }

  /// These cost only what is inside them.
  using Plain = node::OneOf<node::Number, node::Choice, node::Empty, node::Day, node::Row, node::ReadField,
                            node::ReadModifier, node::ReadSaved, node::Draw, node::Always, node::Compare,
                            node::Exists, node::HasModifier, node::HasMember, node::IsAi, node::NamesRows,
                            node::Flag, node::Step, node::ChangeField, node::ChangeList, node::Create,
                            node::Destroy, node::AddModifier, node::RemoveModifier, node::Log>;
  void add(const Node& node, Plain, const Place& place) { children(node, place); }
  void add(const Node&, const node::Logic& logic, const Place& place) {
    sequence(logic.body, place.forRole(Role::Condition), !logic.any);
  }
  void add(const Node&, const node::InScope& block, const Place& place) {
    sequence(block.body, place.through(program_, *block.path, saved_));
  }
  void add(const Node& node, const node::Call& call, const Place& place) {
    run(Kind::Call, node, call.rule, place);
  }
  void add(const Node& node, const node::CallFormula& call, const Place& place) {
    run(Kind::Call, node, call.rule,
        call.path->isJust(Path::Origin::This) ? place : place.through(program_, *call.path, saved_));
  }

  void add(const Node& node, const node::CallCommand& call, const Place& place) {
    children(node, place);
    run(Kind::Call, node, call.rule, place.through(program_, *call.path, saved_));
  }

  void add(const Node&, const node::InlineFormula& formula, const Place& place) {
    sequence(formula.body, place.forRole(Role::Formula));
  }

  /// An unknown block may be a scope block, unless it only holds a value.
  void add(const Node&, const node::Unknown& unknown, const Place& place) {
    for (const Node& inner : unknown.inside) {
      const bool isValue =
          inner.as<node::Step>() || inner.as<node::CallFormula>() || inner.as<node::Unknown>();
      count(inner, place);
      add(inner, isValue ? place : place.through(program_, {Path::Origin::Unknown}, saved_));
    }
  }

  void add(const Node& node, const node::Let& let, const Place& place) {
    for (const node::Binding& binding : let.names)
      add(node, binding, place);
  }

  void add(const Node&, const node::Binding& save, const Place& place) {
    value(save.value, place);
    if (const auto* row = save.value->as<node::Row>())
      saved_.own[save.name] = place.through(program_, *row->path, saved_).self;
  }

  void add(const Node& node, const node::MovePopulation&, const Place& place) {
    children(node, place);
    open(Kind::Move, &node, place);
  }

  void add(const Node& node, const node::Fire& fire, Place place) {
    value(fire.days, place);
    if (ask_({Asked::RunsOnWorld, fire.rule.index}))
      place.self = {{Anchor::Kind::Fixed}, 1};
    const Link::Kind kind = summaries_.linkOf(node).kind;
    if (kind == Link::Kind::AtOnce)
      return run(Kind::Fire, node, fire.rule, place, fire.share);
    if (!ask_({Asked::IsSelfArming, fire.rule.index}))
      run(Kind::Timer, node, fire.rule, place, fire.share);
    if (kind == Link::Kind::MaybeTimer) {
      // Only the bound takes it to run at once.
      place.times.estimate = place.times.expected = 0;
      run(Kind::Fire, node, fire.rule, place, fire.share);
    }
  }

  void add(const Node&, const node::Chance& chance, Place place) {
    value(chance.percent, place);
    place.scale(shareOfPercent(chance.percent));
    sequence(chance.body, place);
  }

  void add(const Node& node, const node::RandomList& list, const Place& place) {
    double total = 0;
    bool constant = true;
    for (const node::RandomList::Outcome& outcome : list.outcomes) {
      value(outcome.weight, place);
      const std::optional<double> weight = summaries_.constantOf(outcome.weight);
      constant &= weight.has_value();
      total += std::max(weight.value_or(0), 0.0);
    }
    group(Kind::Choice, &node, place, [&](Place& inner) {
      for (const node::RandomList::Outcome& outcome : list.outcomes) {
        Place taken = inner;
        if (constant)
          taken.scale(total > 0 ? std::max(*summaries_.constantOf(outcome.weight), 0.0) / total : 0);
        else if (policy_.odds.evenChoices)
          taken.times.odds /= static_cast<double>(list.outcomes.size());
        group(constant ? Kind::Outcome : Kind::Arm, nullptr, taken,
              [&](Place& at) { sequence(outcome.body, at); });
      }
    });
  }

  void add(const Node& node, const node::Branch& branch, const Place& place) {
    group(Kind::Choice, &node, place, [&](Place& inner) {
      FlagStates passedOver;
      for (const node::Branch::Arm& next : branch.arms) {
        conditions(next.limit, inner);
        Guard guard = guardOf(summaries_, next.limit, true);
        // Even a denial is there because it often fails: "if it is missing, make it".
        if (!inner.inCondition && !next.limit.empty() && guard.odds > policy_.odds.test && !guard.narrows() &&
            !guardOf(summaries_, next.limit, false).narrows())
          guard.odds = policy_.odds.test;
        guard.flags.append(passedOver);
        guard.flags.append(triggerFlags_);
        arm(guard, next.body, inner);
        if (&next != &branch.arms.back()) {
          Guard failed = guardOf(summaries_, next.limit, false);
          // Later arms are reached only by what this one has left.
          failed.odds = guard.narrows() ? 1 : std::max(1 - guard.odds, policy_.odds.leastLeft);
          inner.narrow(failed);
          passedOver = std::move(failed.flags);
        }
      }
    });
  }

  void add(const Node& node, const node::While& loop, const Place& place) {
    const node::While::Parts& parts = *loop.parts;
    value(parts.count, place);
    value(parts.max, place);
    const double stated = std::min(countOf(parts.count), countOf(parts.max));
    const auto limit = static_cast<double>(program_.settings.limits.loop);
    const double most = !policy_.enforcesLimits && stated < kEndless ? stated : std::min(stated, limit);
    const bool isMeant = stated < kEndless && (parts.limit.empty() || stated <= policy_.mostMeantRounds);
    const double rounds = isMeant ? most : std::min(most, policy_.typicalRounds);
    const StepId id = group(Kind::Loop, &node, place, [&](Place& inner) {
      Place test = inner;
      test.repeat({rounds, rounds, most + 1});
      conditions(parts.limit, test);
      inner.repeat({rounds, rounds, most});
      inner.narrow(guardOf(summaries_, parts.limit, true));
      sequence(parts.body, inner);
    });
    if (id)
      steps_[id].size = rounds;
  }

  void add(const Node& node, const node::Scan& scan, const Place& place) {
    const node::Scan::Parts& parts = *scan.parts;
    value(parts.max, place);
    const bool takesOne = scan.mode == Mode::Random || (scan.mode == Mode::Ordered && !parts.max);
    const double taken = takesOne ? 1 : countOf(parts.max);
    if (taken == 0)
      return;
    const Collection& collection = program_.schema.collections[scan.collection];
    const double size = averageSize(program_.schema, collection);
    const StepId id = open(Kind::Scan, &node, place);
    const uint64_t outerRelinks = std::exchange(relinks_, 0);

    Place member = memberOf(id, collection, size, place);
    conditions(parts.limit, member);
    const Guard guard = guardOf(summaries_, parts.limit, true);
    member.pass(guard, policy_);
    value(parts.rank, member);
    if (member.times.expected > taken)
      member.scale(taken / member.times.expected);
    member.times.estimate = std::min(size, taken);
    member.times.most = taken;
    // Among many members, some will pass.
    if (taken < size)
      member.times.odds = std::min(member.times.odds * size / taken, 1.0);
    latch(guard, parts.body, member);
    member.inCondition |= scan.mode == Mode::Any;
    const StepId matches = group(Kind::Matches, &node, member, [&](Place& at) { sequence(parts.body, at); });

    Step& step = steps_[id];
    step.end = StepId(steps_.size());
    step.matches = matches;
    step.reported = summaries_.sources()[node.range.file].reported;
    step.collection = scan.collection;
    step.size = size;
    step.relinks = relinks_;
    if (collection.kind == Collection::Kind::Table)
      step.self = {Anchor::Kind::Fixed};
    relinks_ |= outerRelinks;
    saved_.leave(id);
    value(parts.quota, place);
  }

  Place memberOf(StepId scan, const Collection& collection, double size, const Place& place) const {
    const double rows = rowsToName(program_, collection.members);
    Place member = place.inside(scan);
    member.repeat({size, size, 1});
    member.prev = place.self;
    member.parentRow = {Anchor::Kind::Member, true, scan, rowsOf(program_.schema, collection.members)};
    const double owners = collection.kind == Collection::Kind::Table ? 1 : place.self.rows;
    member.self = {member.parentRow, std::min(rows, owners * size), size};
    return member;
  }

  void arm(const Guard& guard, Body body, Place place) {
    // An effect's `if` on a flag is how mods switch their own jobs on, often for every row.
    if (place.inCondition || !guard.gateFlag || ask_({Asked::IsSeldom, guard.gateFlag}))
      place.pass(guard, policy_);
    else
      place.passSwitch(guard, policy_);
    latch(guard, body, place);
    group(Kind::Arm, nullptr, place, [&](Place& inner) { sequence(body, inner); });
  }

  /// Effects that undo a flag that their guard needs cannot run again until it is reset.
  void latch(const Guard& guard, Body effects, Place& place) const {
    if (guard.flags.empty())
      return;
    FlagStates set;
    addFlagsSet(summaries_, effects, set);
    for (const FlagState& tested : guard.flags)
      for (const FlagState& state : set)
        if (state.key == tested.oppositeKey() && !ask_({Asked::IsWritten, tested.key}))
          place.limitRate(state.global ? 1 : place.self.rows,
                          std::min(orCampaign(state.days), orCampaign(tested.days)));
  }

  void run(Kind kind, const Node& node, RuleId rule, const Place& place, double pastTrigger = 1) {
    if (kind != Kind::Timer)
      relinks_ |= ask_({Asked::RelinksAtOnce, rule.index});
    const Context context{place.self.rows, kind == Kind::Call ? place.root.rows : 0, place.runsPerDay,
                          pastTrigger, place.self.gate};
    const OutlineId target = outlineOf_(rule, context);
    steps_[open(kind, &node, place)].target = target;
  }

  void children(const Node& node, const Place& place) {
    forEachChild(node, [&](const Node& child) { add(child, place); });
  }

  /// Endless unless it is constant.
  double countOf(Value count) const {
    return std::max(std::trunc(summaries_.constantOf(count).value_or(kEndless)), 0.0);
  }

  double shareOfPercent(Value percent) const {
    return std::clamp(summaries_.constantOf(percent).value_or(100) / 100, 0.0, 1.0);
  }

  const Summaries& summaries_;
  const Program& program_;
  const CostPolicy& policy_;
  Ask ask_;
  OutlineOf outlineOf_;
  IdVector<StepId, Step>& steps_;
  /// What the statements since the start of the innermost scan may relink.
  uint64_t relinks_ = 0;
  SavedRows saved_;
  /// What the rule's trigger asks of the world's flags. Any arm that undoes one of them is latched.
  FlagStates triggerFlags_;
  bool inPolledEvent_ = false;
  /// Most rules do neither, and then no statement need be asked.
  bool relinksOrSaves_ = false;
};

} // namespace

uint64_t Question::answerIn(const RuleGraph& rules) const {
  switch (kind) {
  case Kind::IsSeldom: return rules.isSeldom(subject);
  case Kind::IsWritten: return rules.isWritten(subject);
  case Kind::IsSelfArming: return rules.isSelfArming(RuleId(subject));
  case Kind::RunsOnWorld: return rules.summaries.program().rule(RuleId(subject)).scope == kWorld;
  case Kind::RelinksAtOnce: return rules.atOnce(RuleId(subject)).relinks;
  }
  llvm_unreachable("every question has an answer");
}

void addOutline(const Summaries& summaries, RuleId id, const Context& context, Ask ask, OutlineOf outlineOf,
                IdVector<StepId, Step>& steps) {
  Outliner(summaries, ask, outlineOf, steps).outline(id, context);
}

} // namespace bsm::cost
