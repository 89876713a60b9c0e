#include "cli/lsp/project.h"

#include "backend/compile.h"
#include "frontend/check/context.h"
#include "frontend/scenarios/scenario.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::lsp {
namespace {

/// Constants are put in before the checker reads a word, so it records none.
void addConstants(const SyntaxTree& tree, const std::string& path, Inspection& inspection) {
  const auto add = [&](llvm::StringRef name, bool declares) {
    const auto begin = static_cast<uint32_t>(name.data() - tree.text.data());
    const SourceRange range{tree.file, begin, static_cast<uint32_t>(begin + name.size())};
    inspection.occurrences.push_back({range, {Symbol::Kind::Constant, name.str(), path}, declares});
  };
  const auto addIn = [&](llvm::StringRef word, SyntaxKind kind, bool declares) {
    if (kind != SyntaxKind::Word || !word.consume_front("@") || word.empty())
      return;
    if (!word.contains('['))
      return add(word, declares);
    llvm::SmallVector<llvm::StringRef> operands;
    llvm::SplitString(word, operands, "\\[]()+-*/% \t\r\n");
    for (const llvm::StringRef operand : operands)
      if (!llvm::isDigit(operand.front()) && !operand.contains('$'))
        add(operand, false);
  };
  for (const SyntaxNode& node : tree.nodes) {
    addIn(tree.key(node), node.keyKind, node.op == Operator::Equal && !node.isBlock());
    addIn(tree.value(node), node.kind, false);
  }
}

} // namespace

void Project::setText(const std::string& path, std::optional<std::string> text) {
  workspace_.setOverlay(path, std::move(text));
  checked_ = false;
}

void Project::changedOnDisk(const std::string& path) {
  workspace_.fileChanged(path);
  checked_ = false;
}

bool Project::refresh() {
  if (std::exchange(checked_, true))
    return failure.empty();
  analyzed_ = false;
  inspections_.clear();
  try {
    workspace_.check();
    failure.clear();
  } catch (const Failure& cause) {
    failure = cause.what();
  }
  return failure.empty();
}

const Analyzer& Project::analysis() {
  if (!std::exchange(analyzed_, true))
    analyzer_.analyze(workspace_);
  return analyzer_;
}

Diagnostics Project::diagnostics() {
  Diagnostics all = findErrors(workspace_);
  llvm::append_range(all, analysis().diagnostics());
  return all;
}

Content Project::contentOf(FileId file) const {
  const std::vector<ProjectFile>& files = context().project.files;
  const auto found = std::ranges::find(files, file, &ProjectFile::id);
  return found == files.end() ? Content::Other : found->content;
}

const Inspection& Project::inspect(FileId file) {
  if (const auto known = inspections_.find(file); known != inspections_.end())
    return known->second;
  Inspection inspection = workspace_.inspect(file);
  const ParsedFile& parsed = context().store[file];
  if (contentOf(file) == Content::Test) {
    Diagnostics known;
    EntryReader in = parsed.reader(known);
    in.inspecting = &inspection;
    readScenarios(in);
  }
  addConstants(parsed.tree, context().store.path(file), inspection);
  std::ranges::stable_sort(inspection.occurrences, {}, &Occurrence::range);
  return inspections_[file] = std::move(inspection);
}

} // namespace bsm::lsp
