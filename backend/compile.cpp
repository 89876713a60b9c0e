#include "backend/compile.h"

#include "backend/keyed_size.h"
#include "backend/lower/lowering.h"
#include "backend/lower/queries.h"
#include "backend/wasm.h"
#include "frontend/workspace.h"
#include "support/failure.h"

namespace bsm {
namespace {

void lowerCallees(BundleBuilder& builder) {
  while (const auto callee = builder.takeCallee())
    Lowering(builder, callee->first).namedRule(callee->second);
}

} // namespace

Diagnostics findErrors(const Workspace& workspace) {
  Diagnostics errors = workspace.diagnostics();
  llvm::append_range(errors, checkWasm(workspace.program()));
  if (std::optional<Diagnostic> tooLarge = checkKeyedSize(workspace.program()))
    errors.push_back(std::move(*tooLarge));
  return errors;
}

Compilation compile(const Workspace& workspace, const CompileOptions& options) {
  const std::optional<CompleteProgram> complete = workspace.completeProgram();
  if (!complete)
    throw Failure(
        "only a game with no errors can be built or run; a mod for an existing game runs in that game");
  const Program& program = **complete;
  BundleBuilder builder(program, workspace.sources(), options);
  builder.bundle.packages = workspace.contentDigests();
  builder.bundle.languages = program.languages;
  for (const RuleId entry : program.entries)
    declareEntry(builder, entry);
  for (const RuleId entry : program.entries)
    lowerEntry(builder, entry);
  lowerCallees(builder);
  addWasm(builder, workspace.sources());
  // Last, so that they change nothing in the code that a day runs.
  addQueries(builder);
  for (const RuleId probe : options.probes)
    builder.output.probes.push_back(addProbe(builder, probe));
  lowerCallees(builder);
  lowerTexts(builder);
  lowerCallees(builder);
  return std::move(builder.output);
}

} // namespace bsm
