// Runs an effect on a Draft in place of the world. The interpreter runs each instruction that has nothing to
// do with the world, and keeps the frames, names and limits. A chance is not drawn: each of its outcomes is
// run in turn, and then taken back.

#include "runtime/queries/draft.h"
#include "runtime/queries/queries.h"
#include "runtime/vm/machine.h"

#include <llvm/Support/SaveAndRestore.h>

#include <numeric>

namespace bsm {

class Previewer {
public:
  explicit Previewer(Interpreter& vm) : vm_(vm), machine_{{vm}}, draft_(vm.state_), world_(draft_.world) {}

  /// Inside an evaluation that has just begun on `root`.
  Preview run(FunctionId effect, Slot root) && {
    vm_.pushFrame(effect)[kRoot] = root;
    runWithin(vm_.code_ + vm_.bundle_.functions[effect].begin, nullptr, nullptr);
    return {.changes = std::move(draft_.changes), .isCutShort = isCutShort_};
  }

private:
  using Step = const Operation*;
  using enum Opcode;

  // docs/embedding.md gives these figures.
  static constexpr size_t kMostChanges = 10'000;
  static constexpr uint64_t kMostEffort = 10'000'000;
  static constexpr uint32_t kDeepestChance = 16;
  static constexpr size_t kMostOutcomes = 100;
  static constexpr Fixed kCertain = Fixed::whole(100);

  /// A scan: the members that the world has, then those that are listed.
  struct Walk {
    TableId table;
    int64_t charge = 1;
    std::optional<Cursor> cursor;
    std::vector<Slot> listed;
    size_t taken = 0;

    Slot next() {
      const Slot member = cursor ? cursor->next() : kNoRow;
      return member == kNoRow && taken < listed.size() ? listed[taken++] : member;
    }
  };

  int64_t* registers() const { return &vm_.registers_[vm_.frame_.registers]; }

  Step cutShort() {
    isCutShort_ = vm_.failed_ = true;
    return &kStop;
  }

  /// Until this function leaves (after, end) or is about to return; without those, until the evaluation is
  /// over. False if it is.
  bool runWithin(Step i, Step after, Step end) {
    for (const size_t depth = vm_.callers_.size(); i != &kStop;) {
      if (end && vm_.callers_.size() == depth && (i <= after || i >= end || i->op == Return))
        return true;
      if (++world_.effort > kMostEffort || draft_.changes.size() >= kMostChanges)
        i = cutShort();
      else
        i = visitOpcode(i->op, [&, r = registers()](auto op) { return execute(op, i, r); });
    }
    return false;
  }

  template <Opcode op>
    requires(isArithmetic(op) || isComparison(op) ||
             Among<Copy, Constant, Day, Jump, Hoist, LoadSaved, Save, Pass, Repeat, Charge, Call, Return,
                   Offer, Trait, Multiplier, RejectMove>::has(op))
  Step execute(Is<op>, const Operation* i, int64_t* r) {
    return machine_.execute(Is<op>(), i, r);
  }
  Step execute(Among<Log, Say, SayValue, Trace>, const Operation* i, int64_t*) { return i + 1; }

  // Fields and rows.

  static uint32_t keyOf(const Operation* i, const int64_t* r) { return i->column->isKeyed() ? r[i->c] : 0; }
  int64_t load(const Operation* i, const int64_t* r) const {
    return world_.get(FieldId(i->x), r[i->b], keyOf(i, r));
  }
  Step store(const Operation* i, const int64_t* r, int64_t value) {
    draft_.set(FieldId(i->x), r[i->b], keyOf(i, r), value);
    return i + 1;
  }

  Step execute(Among<LoadNumber, LoadWord, LoadByte, LoadKeyed>, const Operation* i, int64_t* r) {
    return Machine::set(i, r, load(i, r));
  }
  Step execute(Among<StoreNumber, StoreWord, StoreByte, StoreLink, StoreKeyed>, const Operation* i,
               int64_t* r) {
    return store(i, r, r[i->a]);
  }
  Step execute(Among<AddTo, AddToKeyed>, const Operation* i, int64_t* r) {
    const fixed::Result sum = fixed::add({load(i, r)}, {r[i->a]});
    return sum ? store(i, r, sum->raw) : machine_.failArithmetic(i);
  }
  Step execute(Is<IfEmpty>, const Operation* i, int64_t* r) {
    return machine_.jumpIf(!world_.isLive(TableId(i->x), r[i->a]), i);
  }
  Step execute(Is<Create>, const Operation* i, int64_t* r) {
    return Machine::set(i, r, draft_.create(TableId(i->x)));
  }
  Step execute(Is<Destroy>, const Operation* i, int64_t* r) {
    draft_.destroy(TableId(i->x), r[i->a]);
    return i + 1;
  }

  Step execute(ModifierOpcodes, const Operation* i, int64_t* r) {
    const Fixed multiplier = std::exchange(vm_.multiplier_, Fixed::whole(1));
    if (world_.isLive(vm_.typeOf(i->a).table(), r[i->a]) && !vm_.state_.modifiers.canScale(i->x, multiplier))
      return machine_.failArithmetic(i, kMultiplierIsTooLarge);
    draft_.setModifier(i->x, r[i->a], machine_.endOfModifier(i, r), multiplier);
    return i + 1;
  }

  Step execute(Is<Move>, const Operation* i, int64_t* r) {
    const MoveRequest move = machine_.requestOf(i, r);
    const auto traits = std::exchange(vm_.traits_, {});
    if (move.people == 0)
      return i + 1;
    const std::string_view fault = faultOf(move, world_.isLive(move.table, move.source),
                                           world_.isLive(vm_.typeOf(i->b).table(), move.place));
    if (!fault.empty())
      return machine_.rejectMove(i, fault);
    if (!draft_.move(move, traits))
      vm_.journal->error(ErrorKind::Arithmetic, move.site, draft_.refTo(move.table, move.source),
                         kJoinOverflows);
    return i + 1;
  }

  // Collections.

  Walk& walkOf(const Operation* next) {
    walks_.resize(vm_.scans_.size());
    return walks_[vm_.frame_.scans + next->c];
  }

  Step execute(Among<Scan, Fold>, const Operation* i, int64_t* r) {
    const CollectionId id(i->x);
    const Collection& collection = vm_.bundle_.schema.collections[id];
    Walk& walk = walkOf(i->target) = {collection.members};
    if (collection.kind == Collection::Kind::Table)
      for (Slot row = vm_.world_.rows(walk.table).slots; row < world_.slots(walk.table); ++row)
        walk.listed.push_back(row);
    if (collection.kind == Collection::Kind::Table || !world_.affects(id))
      walk.cursor.emplace(vm_.world_, id, r[i->b]);
    else
      walk.listed = world_.members(id, r[i->b]);
    world_.effort += walk.listed.size();
    return i->target;
  }

  Step execute(Is<ScanBest>, const Operation* i, int64_t* r) {
    Walk& walk = walkOf(i->target) = {TableId(i->x), /*charge=*/0};
    for (const int64_t member : machine_.takeBestOffers(i, r))
      walk.listed.push_back(fit(i, member));
    return i->target;
  }

  Step execute(Is<Next>, const Operation* i, int64_t* r) {
    Walk& walk = walkOf(i);
    Slot member = walk.next();
    for (; member != kNoRow && !world_.isLive(walk.table, member); member = walk.next())
      ++world_.effort;
    return machine_.goOnTo(member, walk.charge, i, r);
  }

  Step execute(Is<Count>, const Operation* i, int64_t* r) {
    return Machine::set(i, r, Fixed::whole(world_.count(CollectionId(i->x), r[i->b])).raw);
  }
  Step execute(Is<HasMember>, const Operation* i, int64_t* r) {
    return Machine::set(i, r, world_.hasMember(CollectionId(i->x), r[i->b], r[i->c]));
  }
  Step execute(Among<AddMember, RemoveMember>, const Operation* i, int64_t* r) {
    draft_.setMember(CollectionId(i->x), r[i->b], r[i->a], i->op == AddMember);
    return i + 1;
  }

  /// As Machine::fit(), for an offer that goes into a.
  int64_t fit(const Operation* i, int64_t value) const {
    const Type type = vm_.typeOf(i->a);
    return type.isLink() && std::cmp_less(static_cast<uint64_t>(value), world_.slots(type.table()))
               ? value
               : machine_.fit(type, value);
  }

  // Events and actions.

  Step execute(Is<Fire>, const Operation* i, int64_t* r) {
    const EntryPoint& entry = vm_.bundle_.entries[EntryId(i->x)];
    const Slot row = r[i->a];
    if (!world_.isLive(entry.scope, row))
      return machine_.endPassing(i + 1);
    const RowRef target = draft_.refTo(entry.scope, row);
    const auto cell = [&](FieldId field, Slot of) { return world_.get(field, of); };
    if (r[i->b] >= Fixed::kScale)
      draft_.note({.kind = PreviewLine::Kind::Timer,
                   .row = target,
                   .index = i->x,
                   .days = Fixed{r[i->b]}.toInteger()});
    else if (!vm_.isPassedOver(entry, row, cell))
      return machine_.fireAtOnce(i, r, target.serial);
    return machine_.endPassing(i + 1);
  }

  Step execute(Is<Ask>, const Operation* i, int64_t* r) {
    const EntryPoint& event = vm_.bundle_.entries[EntryId(i->x)];
    const TypedValue country = world_.toLogical(vm_.typeOf(i->a), r[i->a]);
    if (country.value != Setup::kEmptyLink && world_.isLive(event.scope, r[kRoot]))
      draft_.note({.kind = PreviewLine::Kind::Ask,
                   .row = draft_.refTo(event.scope, r[kRoot]),
                   .index = i->x,
                   .after = country,
                   .days = event.timeout});
    return i + 1;
  }

  // Chances.

  Step execute(Is<Draw>, const Operation* i, int64_t* r) {
    Fixed low{std::min(r[i->b], r[i->c])};
    Fixed high{std::max(r[i->b], r[i->c])};
    const bool isWhole = i->x == 0 || (low.isWhole() && high.isWhole());
    if (isWhole)
      std::tie(low, high) = std::pair(fixed::truncate(low), fixed::truncate(high));
    if (low != high)
      draft_.note({.kind = PreviewLine::Kind::Draw, .before = {{}, low.raw}, .after = {{}, high.raw}});
    const Fixed middle{std::midpoint(low.raw, high.raw)};
    return Machine::set(i, r, (isWhole ? fixed::truncate(middle) : middle).raw);
  }

  /// Where the outcomes of a Chance or Pick end. If they save a name, what follows depends on which it was,
  /// so each takes in the rest of its function.
  Step endOfOutcomes(const Operation* i) {
    world_.effort += i->target - i;
    const bool saves = std::any_of(i, i->target, [](const Operation& each) { return each.op == Save; });
    return saves ? vm_.code_ + vm_.bundle_.functions[vm_.frame_.function].end - 1 : i->target;
  }

  /// Runs from `start` under a Chance line, with any value `picked` in a, and takes it all back. False if the
  /// evaluation is over.
  bool tryOutcome(const Operation* i, Step start, Step end, Fixed percent,
                  std::optional<int64_t> picked = {}) {
    if (draft_.depth >= kDeepestChance)
      return cutShort() != &kStop;
    const std::vector<int64_t> values(
        registers(), registers() + vm_.linkage_.frames[vm_.frame_.function].registers.size());
    world_.effort += values.size() + vm_.bundle_.savedNames.size();
    for (const Walk& walk : walks_)
      world_.effort += 1 + walk.listed.size();
    draft_.note({.kind = PreviewLine::Kind::Chance, .after = {{}, percent.raw}});
    const llvm::SaveAndRestore names(vm_.saved_);
    const llvm::SaveAndRestore walks(walks_);
    const llvm::SaveAndRestore inside(draft_.depth, draft_.depth + 1);
    const size_t mark = world_.mark();
    if (picked)
      registers()[i->a] = fit(i, *picked);
    // Where it goes on to the function's end, it may go round the loops that it is in.
    if (!runWithin(start, end == i->target ? i : vm_.code_ + vm_.bundle_.functions[vm_.frame_.function].begin,
                   end))
      return false;
    world_.rollBack(mark);
    std::ranges::copy(values, registers());
    return true;
  }

  Step execute(Is<Chance>, const Operation* i, int64_t* r) {
    const Fixed percent{r[i->a]};
    if (percent.raw <= 0 || percent >= kCertain)
      return machine_.jumpIf(percent.raw <= 0, i);
    const Step end = endOfOutcomes(i);
    const bool goesOn = tryOutcome(i, i + 1, end, percent) &&
                        (end == i->target || tryOutcome(i, i->target, end, {kCertain.raw - percent.raw}));
    return goesOn ? end : &kStop;
  }

  Step execute(Is<Pick>, const Operation* i, int64_t* r) {
    std::vector<Offers::Offer> offers = vm_.offers_.takeAll();
    const std::optional<int64_t> first =
        i->x == 1 && !offers.empty() ? std::optional(fit(i, offers[0].value)) : std::nullopt;
    std::erase_if(offers, [](const Offers::Offer& offer) { return offer.rank <= 0; });
    if (offers.size() <= 1)
      return machine_.setOrJump(i, r, offers.empty() ? first : fit(i, offers[0].value));
    fixed::Wide total = 0;
    for (const Offers::Offer& offer : offers)
      total += offer.rank;
    isCutShort_ |= offers.size() > kMostOutcomes;
    const Step end = endOfOutcomes(i);
    for (const Offers::Offer& offer : llvm::ArrayRef(offers).take_front(kMostOutcomes))
      if (!tryOutcome(i, i + 1, end, *fixed::narrow(fixed::Wide{offer.rank} * kCertain.raw / total),
                      offer.value))
        return &kStop;
    return end;
  }

  Interpreter& vm_;
  const Machine machine_;
  Draft draft_;
  Overlay& world_;
  /// As the interpreter's scans.
  std::vector<Walk> walks_;
  bool isCutShort_ = false;
};

Preview Queries::preview(const Ruling& ruling) {
  const Question question(*this);
  interpreter_.select(ruling.entry);
  interpreter_.begin(ruling.row, ruling.saved, /*resumed=*/true);
  Preview preview = Previewer(interpreter_).run(ruling.effect, ruling.row);
  interpreter_.end();
  preview.errors = std::move(journal_.report.errors);
  return preview;
}

} // namespace bsm
