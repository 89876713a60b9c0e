#include "runtime/bundle/access.h"

#include <llvm/ADT/DenseSet.h>

namespace bsm {
namespace {

constexpr Register kNoOwnRow = UINT16_MAX;

class AccessFinder {
public:
  explicit AccessFinder(const Bundle& bundle) : bundle_(bundle) {}

  FieldAccess run(std::span<const Instruction> code, Register own) {
    pending_.push_back({code, own});
    while (!pending_.empty()) {
      const Part part = pending_.pop_back_val();
      for (const Instruction& instruction : part.code) {
        noteWrites(instruction, part);
        noteReads(instruction, part.own);
      }
    }
    return std::move(access_);
  }

private:
  struct Part {
    std::span<const Instruction> code;
    Register own;
  };

  void follow(FunctionId function, Register own) {
    if (seen_.insert({function, own}).second)
      pending_.push_back({bundle_.codeOf(bundle_.functions[function]), own});
  }

  void noteReads(const Instruction& instruction, Register own) {
    if (isLoad(instruction.op) || (instruction.op == Opcode::AddTo && instruction.b == own)) {
      (instruction.b == own ? access_.ownReads : access_.otherReads).insert(FieldId(instruction.x));
    } else if (info(instruction.op).index == Index::Collection) {
      const Collection& collection = bundle_.schema.collections[CollectionId(instruction.x)];
      if (collection.kind == Collection::Kind::Linked)
        access_.otherReads.insert(collection.link);
    }
  }

  void noteWrites(const Instruction& instruction, const Part& part) {
    const auto [op, a, b, c, x, y] = instruction;
    const auto writes = [&](Register row) {
      return row == part.own ? &access_.ownWrites : &access_.otherWrites;
    };
    if (info(op).effect == Effect::Stores) {
      writes(b)->insert(FieldId(x));
    } else if (info(op).index == Index::Modifier) {
      writes(a)->insert(bundle_.modifiers[x].end);
      for (const ModifierFields::Amount& amount : bundle_.modifiers[x].amounts)
        writes(a)->insert(amount.sum);
    } else if (op == Opcode::Move) {
      (a == part.own ? access_.movesOwn : access_.movesOthers) = true;
    } else if (op == Opcode::Call) {
      follow(FunctionId(x), part.own == kRoot ? kRoot : b == part.own ? kThis : kNoOwnRow);
    } else if (op == Opcode::Fire) {
      access_.notePassOver(bundle_.entries[EntryId(x)], a == part.own);
      follow(bundle_.entries[EntryId(x)].body, a == part.own ? kRoot : kNoOwnRow);
    }
  }

  const Bundle& bundle_;
  FieldAccess access_;
  llvm::SmallVector<Part> pending_;
  llvm::SmallDenseSet<std::pair<FunctionId, unsigned>> seen_;
};

} // namespace

void FieldAccess::notePassOver(const EntryPoint& entry, bool onOwnRow) {
  if (entry.cooldown)
    (onOwnRow ? ownReads : otherReads).insert(entry.cooldown);
  if (entry.hasRun)
    otherReads.insert(entry.hasRun);
}

bool FieldAccess::rowsAreIndependent() const {
  const auto readOnOthers = [&](FieldId field) { return otherReads.contains(field); };
  const auto used = [&](FieldId field) { return uses(field); };
  return llvm::none_of(ownWrites, readOnOthers) && llvm::none_of(otherWrites, used);
}

FieldAccess findAccess(const Bundle& bundle, std::span<const Instruction> code, Register own) {
  return AccessFinder(bundle).run(code, own);
}

} // namespace bsm
