// How the interpreter gets from one instruction to the next. Each handler has its own jump, which the
// processor predicts apart from the rest. Even so a jump costs more than most instructions do, so two common
// instructions in a row share a handler.

#include "runtime/vm/dispatch.h"

#include "runtime/vm/machine.h"

#if __has_cpp_attribute(clang::musttail)
#define BSM_GO_ON(next) [[clang::musttail]] return (next)->handler(next, r, vm)
#else
#define BSM_GO_ON(next) return next
#endif

namespace bsm {
namespace {

constexpr std::array kCommon{Opcode::Copy,     Opcode::Add,        Opcode::Subtract,    Opcode::Multiply,
                             Opcode::Divide,   Opcode::Larger,     Opcode::Smaller,     Opcode::LoadNumber,
                             Opcode::LoadWord, Opcode::LoadByte,   Opcode::StoreNumber, Opcode::AddTo,
                             Opcode::IfEqual,  Opcode::IfNotEqual, Opcode::IfLess,      Opcode::IfLessEqual,
                             Opcode::IfEmpty,  Opcode::Hoist,      Opcode::Jump,        Opcode::Next,
                             Opcode::Repeat,   Opcode::Return};
/// Those from Jump on seldom go on to the instruction that follows them.
constexpr size_t kLeaders = std::ranges::find(kCommon, Opcode::Jump) - kCommon.begin();

/// For `op`, and one `follower` or none.
template <Opcode op, Opcode... follower>
BSM_HANDLER const Operation* handle(const Operation* i, int64_t* r, Interpreter& vm) {
  const Machine machine{{vm}};
  const Operation* next = machine.execute(Is<op>(), i, r);
  if constexpr (sizeof...(follower) > 0)
    if (next == i + 1)
      next = machine.execute(Is<follower>()..., i + 1, r);
  BSM_GO_ON(next);
}

/// A LoadNumber of a column that may be sparse. Other loads are spared the test.
BSM_HANDLER const Operation* loadHidden(const Operation* i, int64_t* r, [[maybe_unused]] Interpreter& vm) {
  const Operation* next = Machine::set(i, r, i->column->number(r[i->b]));
  BSM_GO_ON(next);
}

bool loadsHidden(const Operation& operation) {
  return operation.op == Opcode::LoadNumber && operation.column->isHidden;
}

BSM_HANDLER const Operation* stop(const Operation*, int64_t*, Interpreter&) { return nullptr; }

template <size_t... op>
constexpr auto singles(std::index_sequence<op...>) {
  return std::array<Operation::Handler, sizeof...(op)>{handle<static_cast<Opcode>(op)>...};
}

template <size_t... pair>
constexpr auto pairs(std::index_sequence<pair...>) {
  return std::array<Operation::Handler, sizeof...(pair)>{
      handle<kCommon[pair / kCommon.size()], kCommon[pair % kCommon.size()]>...};
}

} // namespace

constinit const Operation kStop{{}, stop};

Operation::Handler handlerFor(const Operation* code) {
  static constexpr auto kSingles = singles(std::make_index_sequence<kOpcodes.size()>());
  static constexpr auto kPairs = pairs(std::make_index_sequence<kLeaders * kCommon.size()>());
  const auto rank = [&](size_t position) -> size_t {
    return loadsHidden(code[position]) ? kCommon.size()
                                       : llvm::find(kCommon, code[position].op) - kCommon.begin();
  };
  if (loadsHidden(code[0]))
    return loadHidden;
  // A function ends with a Return, so a leader is never the last.
  if (rank(0) < kLeaders && rank(1) < kCommon.size())
    return kPairs[rank(0) * kCommon.size() + rank(1)];
  return kSingles[static_cast<size_t>(code[0].op)];
}

} // namespace bsm
