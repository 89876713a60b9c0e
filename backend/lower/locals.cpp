// The names of a `let` live in registers. A callee that is written out reads those, and any other is passed
// the ones that it uses.

#include "backend/lower/lowering.h"

namespace bsm {

Lowering::Block::~Block() {
  while (lowering_.locals_.size() > kept_)
    if (const Register value = lowering_.locals_.pop_back_val().value; !lowering_.code_.constantIn(value))
      lowering_.code_.giveBack(value);
}

Lowering::Local Lowering::hold(const node::Binding& binding) {
  const FunctionBuilder::Temporaries temporaries(code_);
  const Register computed = value(*binding.value, binding.type);
  if (code_.constantIn(computed))
    return {binding.name, computed};
  const Register own = code_.allocate(binding.type);
  code_.copy(own, computed);
  return {binding.name, own};
}

void Lowering::let(const node::Let& let) {
  for (const node::Binding& binding : let.names)
    locals_.push_back(hold(binding));
}

void Lowering::inCommand(const node::CallCommand& command, llvm::function_ref<void()> call) {
  const Block block(*this);
  llvm::SmallVector<Local> parameters;
  for (const node::Binding& binding : command.parameters->names)
    parameters.push_back(hold(binding));
  locals_.append(parameters);
  const Inside inside(*this, row(*command.path));
  call();
}

const Lowering::Local* Lowering::findLocal(SavedNameId name) const {
  const auto innermostFirst = llvm::reverse(locals_);
  const auto found = std::ranges::find(innermostFirst, name, &Local::name);
  return found == innermostFirst.end() ? nullptr : &*found;
}

void Lowering::passLocals(RuleId callee) {
  for (const Local& local : locals_)
    if (findLocal(local.name) == &local &&
        (!callee || builder_.nameUses.of(callee, local.name) != NameUses::Use::None))
      code_.emit({.op = Opcode::Pass, .a = local.value, .x = builder_.savedName(local.name)});
}

bool Lowering::maySaveOverLocal(RuleId callee) {
  return llvm::any_of(locals_, [&](const Local& local) {
    return builder_.nameUses.of(callee, local.name) == NameUses::Use::Saves;
  });
}

} // namespace bsm
