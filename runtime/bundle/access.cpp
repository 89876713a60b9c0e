#include "runtime/bundle/access.h"

#include "support/overloaded.h"

#include <set>

namespace bsm {
namespace {

/// The registers of one function that hold the own row. A call can pass it as `root`, `this` and `prev` at
/// once.
using OwnRegisters = llvm::SmallVector<Register, kParameterCount>;

class AccessFinder {
public:
  explicit AccessFinder(const Bundle& bundle) : bundle_(bundle) {}

  FieldAccess run(std::span<const Instruction> code, Register own) {
    pending_.push_back({code, {own}});
    while (!pending_.empty()) {
      const Part part = pending_.pop_back_val();
      access_.instructions += part.code.size();
      for (const Instruction& instruction : part.code)
        note(instruction, part.own);
    }
    return std::move(access_);
  }

private:
  struct Part {
    std::span<const Instruction> code;
    OwnRegisters own;
  };

  /// `arguments` become the function's first registers.
  void follow(FunctionId function, llvm::ArrayRef<Register> arguments, const OwnRegisters& callersOwn) {
    OwnRegisters own;
    for (const auto [parameter, argument] : llvm::enumerate(arguments))
      if (llvm::is_contained(callersOwn, argument))
        own.push_back(parameter);
    if (seen_.emplace(function, own).second)
      pending_.push_back({bundle_.codeOf(bundle_.functions[function]), own});
  }

  void note(const Instruction& i, const OwnRegisters& own) {
    using enum Opcode;
    const auto isOwn = [&](Register row) { return llvm::is_contained(own, row); };
    const auto write = [&](Register row, FieldId field) {
      (isOwn(row) ? access_.ownWrites : access_.otherWrites).insert(field);
      if (!isAddition(i.op))
        access_.notOnlyAdded.insert(field);
    };
    const auto load = [&] {
      (isOwn(i.b) ? access_.ownReads : access_.otherReads).insert(FieldId(i.x));
      access_.notOnlyAdded.insert(FieldId(i.x));
    };
    const auto store = [&] {
      write(i.b, FieldId(i.x));
      if (isAddition(i.op) && isOwn(i.b))
        access_.ownReads.insert(FieldId(i.x));
    };
    visitOpcode(i.op, Overloaded{
                          [&](LoadOpcodes) { load(); },
                          [&](Is<LoadKeyed>) { load(); },
                          [&](StoreOpcodes) { store(); },
                          [&](KeyedStoreOpcodes) { store(); },
                          [&](Among<Scan, Fold, Count, HasMember>) {
                            const Collection& collection = bundle_.schema.collections[CollectionId(i.x)];
                            if (collection.kind == Collection::Kind::Linked)
                              access_.otherReads.insert(collection.link);
                          },
                          [&](ModifierOpcodes) {
                            write(i.a, bundle_.modifiers[i.x].end);
                            if (const FieldId multiplier = bundle_.modifiers[i.x].multiplier)
                              write(i.a, multiplier);
                            for (const ModifierFields::Amount& amount : bundle_.modifiers[i.x].amounts)
                              write(i.a, amount.sum);
                          },
                          [&](Is<Move>) { (isOwn(i.a) ? access_.movesOwn : access_.movesOthers) = true; },
                          [&](Is<Pass>) { access_.passesNames = true; },
                          [&](Is<Call>) { follow(FunctionId(i.x), argumentsOf(i), own); },
                          [&](Is<Fire>) {
                            const EntryPoint& entry = bundle_.entries[EntryId(i.x)];
                            access_.notePassOver(entry, isOwn(i.a));
                            follow(entry.body, i.a, own);
                          },
                          // No system may run these, and World::revision() tells a batch that one has.
                          [](MembershipOpcodes) {},
                          [](ArithmeticOpcodes) {},
                          [](ComparisonOpcodes) {},
                          [](Among<Copy, Constant, Day, Jump, IfEmpty, LoadSaved, Save, ScanBest, Next,
                                   Repeat, Hoist, Return, Draw, Chance, Offer, Pick, Ask, Trait, RejectMove,
                                   Log, Trace, Charge, Multiplier, Say, SayValue>) {},
                      });
  }

  const Bundle& bundle_;
  FieldAccess access_;
  llvm::SmallVector<Part> pending_;
  std::set<std::pair<FunctionId, OwnRegisters>> seen_;
};

} // namespace

void FieldAccess::notePassOver(const EntryPoint& entry, bool onOwnRow) {
  if (entry.cooldown)
    (onOwnRow ? ownReads : otherReads).insert(entry.cooldown);
  if (entry.hasRun)
    otherReads.insert(entry.hasRun);
  for (const FieldId field : {entry.cooldown, entry.hasRun})
    if (field)
      notOnlyAdded.insert(field);
}

bool FieldAccess::rowsAreIndependent() const {
  const auto readOnOthers = [&](FieldId field) { return otherReads.contains(field); };
  const auto used = [&](FieldId field) { return uses(field); };
  return llvm::none_of(ownWrites, readOnOthers) && llvm::none_of(otherWrites, used);
}

FieldAccess findAccess(const Bundle& bundle, std::span<const Instruction> code, Register own) {
  return AccessFinder(bundle).run(code, own);
}

FieldAccess findAccess(const Bundle& bundle, const EntryPoint& entry) {
  FieldAccess access = findAccess(bundle, bundle.codeOf(bundle.functions[entry.body]), kRoot);
  if (entry.kind != EntryPoint::Kind::System)
    return access;
  for (const FieldId field : access.otherWrites)
    if (!access.notOnlyAdded.contains(field))
      access.totalled.push_back(field);
  std::ranges::sort(access.totalled);
  for (FieldAccess::Fields* fields : {&access.ownReads, &access.ownWrites, &access.otherWrites})
    fields->remove_if([&](FieldId field) { return std::ranges::binary_search(access.totalled, field); });
  return access;
}

} // namespace bsm
