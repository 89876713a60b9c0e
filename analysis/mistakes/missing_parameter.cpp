#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkParameters(const Statement& call, Report& report) {
  const Signature* signature =
      call.is == Meaning::Is::Call && !report.expansion ? report.names.signatures.find(call.callee) : nullptr;
  if (!signature || llvm::any_of(call.children(), [](const Statement& given) {
        return given.keyUnresolved || given.node->isBare();
      }))
    return;
  std::vector<std::string> missing;
  for (const Signature::Parameter& parameter : signature->parameters)
    if (parameter.required && !call.find(parameter.name))
      missing.push_back('`' + parameter.name + '`');
  if (missing.empty())
    return;
  report.add(call.keyRange(), "this call of `{}` lacks {}", call.key, llvm::join(missing, ", "));
}

} // namespace

const Mistake mistake::kMissingParameter{&error::kMissingParameter, checkParameters};

} // namespace bsm::games
