#include "cli/lsp/open_project.h"

#include "backend/compile.h"
#include "frontend/check/context.h"
#include "frontend/scenarios/scenario.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace bsm::lsp {
namespace {

/// Of scripts, descriptors, script_docs logs and wasm modules.
constexpr std::string_view kWatchedExtensions[] = {"bsm", "txt", "mod", "json", "log", "wasm", "wat"};

constexpr size_t kMostRulesAnalyzedAtOnce = 5'000;

/// The one stretch in which two texts differ.
class TextChange {
public:
  TextChange(std::string_view before, std::string_view after)
      : begin_(std::ranges::mismatch(before, after).in1 - before.begin()),
        growth_(after.size() - before.size()) {
    const auto tail = before.substr(begin_) | std::views::reverse;
    end_ =
        begin_ + (tail.end() - std::ranges::mismatch(tail, after.substr(begin_) | std::views::reverse).in1);
  }

  /// False if the range's own text has changed.
  bool move(SourceRange& range) const {
    if (range.end <= begin_)
      return true;
    const bool follows = range.begin >= end_;
    range.begin += growth_;
    range.end += growth_;
    return follows;
  }

private:
  uint32_t begin_;
  uint32_t end_;
  /// Wraps round if the text shrank.
  uint32_t growth_;
};

/// Constants are put in before the checker reads a word, so it records none.
void addConstants(const SyntaxTree& tree, const std::string& path, Inspection& inspection) {
  const auto add = [&](llvm::StringRef name, bool declares) {
    inspection.occurrences.push_back(
        {tree.rangeOf(name), {Symbol::Kind::Constant, name.str(), path}, declares});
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
    addIn(tree.key(node), node.keyKind, node.definesConstant);
    addIn(tree.value(node), node.kind, false);
  }
}

} // namespace

void OpenProject::setText(const std::string& path, std::optional<std::string> text) {
  workspace_.setOverlay(path, std::move(text));
  noteChange(path);
}

/// Editors report every file, those of version control too, and an unknown one makes a project load anew.
bool OpenProject::mayRead(const std::string& path) const {
  const auto isBeneath = [&](const std::unique_ptr<SourceFile>& file) {
    return file && file->path.starts_with(path + '/');
  };
  if (llvm::StringRef(path).contains("/.git/"))
    return false;
  return llvm::is_contained(kWatchedExtensions, llvm::StringRef(path).rsplit('.').second.lower()) ||
         llvm::sys::fs::is_directory(path) || llvm::any_of(workspace_.sources().files, isBeneath);
}

void OpenProject::changedOnDisk(const std::string& path) {
  if (!mayRead(path))
    return;
  workspace_.fileChanged(path);
  noteChange(path);
}

void OpenProject::noteChange(const std::string& path) {
  checked_ = false;
  if (const FileId file = workspace_.findFile(path); file && !warnings_.empty())
    earlierTexts_.try_emplace(file, workspace_.sources()[file].text());
}

void OpenProject::moveWarnings() {
  const Sources& sources = workspace_.sources();
  std::map<FileId, TextChange> changes;
  for (const auto& [file, text] : std::exchange(earlierTexts_, {}))
    if (sources.files[file])
      changes.try_emplace(file, text, sources[file].text());
  const auto isLost = [&](SourceRange& range) {
    const auto change = changes.find(range.file);
    return range.file &&
           (!sources.files[range.file] || (change != changes.end() && !change->second.move(range)));
  };
  Diagnostics kept;
  for (Diagnostic& warning : warnings_) {
    Diagnostic moved{warning.kind, warning.range, std::move(warning.message), {}, {}, {}, warning.severity};
    for (Note& note : warning.notes)
      if (!isLost(note.range))
        moved.notes.push_back(std::move(note));
    if (!isLost(moved.range))
      kept.push_back(std::move(moved));
  }
  warnings_ = std::move(kept);
}

bool OpenProject::refresh() {
  if (std::exchange(checked_, true))
    return failure.empty();
  analyzed_ = false;
  inspections_.clear();
  try {
    workspace_.check();
    errors_ = findErrors(workspace_);
    failure.clear();
  } catch (const Failure& cause) {
    failure = cause.what();
  }
  moveWarnings();
  return failure.empty();
}

const Analyzer& OpenProject::analysis() {
  if (!std::exchange(analyzed_, true)) {
    analyzer_.analyze(workspace_);
    warnings_ = analyzer_.diagnostics();
  }
  return analyzer_;
}

bool OpenProject::owesSlowAnalysis() const {
  const Program& program = workspace_.program();
  return !analyzed_ && program.calleesFirst.size() + program.unreached.size() > kMostRulesAnalyzedAtOnce;
}

Diagnostics OpenProject::diagnostics() const {
  Diagnostics all = errors_;
  llvm::append_range(all, warnings_);
  return all;
}

Content OpenProject::contentOf(FileId file) const {
  const std::vector<ProjectFile>& files = context().project.files;
  const auto found = std::ranges::find(files, file, &ProjectFile::id);
  return found == files.end() ? Content::Other : found->content;
}

const Inspection& OpenProject::inspect(FileId file) {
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
