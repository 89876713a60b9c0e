#pragma once

#include "backend/bundle_builder.h"

#include <llvm/ADT/SmallVector.h>

namespace bsm {

/// A place that instructions jump forward to.
struct Label {
  llvm::SmallVector<uint32_t, 4> jumps;
  /// When the first jump to it was made. What was learnt after that does not hold at the label.
  uint64_t firstJumpAt = UINT64_MAX;

  bool isUsed() const { return !jumps.empty(); }
};

bool holds(Comparison comparison, int64_t left, int64_t right);

/// Writes one function's instructions and hands out its registers. When optimising, it folds constants and
/// remembers *facts*, a field that a register holds or a row that is live, so that neither is found twice.
/// A fact that was learnt after a jump does not hold where it lands:
///   IfEmpty   r3, -> done
///   LoadWord  r4, r3, province.owner    r3 is live, and r4 holds its owner
///   done:                               neither is known
class FunctionBuilder {
public:
  FunctionBuilder(BundleBuilder& builder, std::string name,
                  const std::array<Type, kParameterCount>& parameters, bool optimise);

  /// Gives back the temporaries that are taken while it lives.
  class Temporaries {
  public:
    explicit Temporaries(FunctionBuilder& function)
        : function_(function), kept_(function.temporaries_.size()) {}
    ~Temporaries() { function_.release(kept_); }

  private:
    FunctionBuilder& function_;
    size_t kept_;
  };

  Register temporary(Type type);
  /// A register that is its taker's alone, until that gives it back.
  Register allocate(Type type);
  void giveBack(Register value);
  /// `value` is as in TypedValue, where a row is its serial.
  Register constant(Type type, int64_t value);
  Register number(Fixed value) { return constant({}, value.raw); }
  std::optional<int64_t> constantIn(Register value) const;
  Type typeOf(Register value) const { return function_.registers[value].type; }
  /// Whether it keeps its value after the Temporaries that it was made in.
  bool outlivesTemporaries(Register value) const;

  uint32_t position() const { return code_.size(); }
  void emit(Instruction instruction);
  void jump(Instruction instruction, Label& target);
  void jump(Label& target) { jump({Opcode::Jump}, target); }
  void bind(Label& label);

  void copy(Register to, Register from);
  /// Gives the register that holds the result: `into`, or a constant.
  Register compute(Opcode op, Register into, Register b, Register c = 0);
  void jumpIf(Comparison comparison, Register left, Register right, Label& target);
  Register load(FieldId field, Register row, std::optional<Register> key = {});
  /// `op` is a store or an addition. Only a keyed one takes `key`.
  void store(Opcode op, FieldId field, Register row, Register value, Register key = 0);

  void noteLive(Register row);
  bool isKnownLive(Register row) const;
  void jumpIfEmpty(Register row, Label& target);

  void forgetField(FieldId field);
  void forgetFields();
  void forgetAll();
  /// Facts are numbered as they are learnt.
  uint64_t clock() const { return clock_; }
  /// Frees the registers of the forgotten facts from `since` on, which nothing may be using.
  void recycleFacts(uint64_t since);

  /// Adds it to the bundle as `id`.
  void finish(FunctionId id, Type result) &&;

  /// The statement that instructions come from.
  SourceRange statement;
  /// No field that was loaded before this time is used again.
  uint64_t firstVisibleFact = 0;

private:
  struct Fact {
    uint64_t learntAt;
    Register row;
    /// None for "the row is live".
    FieldId field;
    Register value = 0;
    std::optional<Register> key;
    bool holds = true;
  };

  void release(size_t kept);
  const Fact* find(Register row, FieldId field, std::optional<Register> key = {}) const;
  bool canLearn() const;
  void forgetIf(llvm::function_ref<bool(const Fact&)> condition);
  void dropIf(llvm::function_ref<bool(const Fact&)> condition);

  BundleBuilder& builder_;
  const bool optimise_;
  Function function_;
  std::vector<Instruction> code_;
  std::vector<SiteId> sites_;
  std::map<Type, llvm::SmallVector<Register>> unused_;
  llvm::SmallVector<Register> temporaries_;
  llvm::SmallDenseMap<ConstantId, Register> constants_;
  llvm::SmallVector<Fact> facts_;
  uint64_t clock_ = 0;
};

} // namespace bsm
