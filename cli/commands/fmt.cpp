#include "cli/commands/command.h"
#include "cli/diagnostics/render.h"
#include "frontend/format/formatter.h"
#include "frontend/project/lint_file.h"
#include "frontend/source/load.h"
#include "frontend/syntax_check.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

#include <llvm/Support/Program.h>

namespace bsm {
namespace {

struct FmtOptions {
  std::vector<std::string> paths{"."};
  bool check = false;
  std::string game;
};

void reportErrors(LoadedFile file) {
  Sources sources;
  sources.files.add(std::move(file.source));
  renderText(llvm::errs(), file.diagnostics, sources);
}

/// How a file came to be chosen.
enum class Found : uint8_t { Named, InProject, Elsewhere };

/// Credits, notes and other programs' settings are .txt files too, and most of them parse.
bool looksLikeScript(const LoadedFile& file, Found found) {
  if (found == Found::Named || llvm::StringRef(file.source->path).ends_with_insensitive(".bsm"))
    return true;
  const auto entries = file.tree.root().children();
  const auto isWord = [](const SyntaxNode& node) { return node.op == Operator::None && node.isScalar(); };
  return llvm::count_if(entries, isWord) <= llvm::count_if(entries, std::not_fn(isWord)) &&
         (found == Found::InProject || llvm::any_of(entries, std::mem_fn(&SyntaxNode::isBlock)));
}

ExitCode formatStandardInput(bool check) {
  std::ignore = llvm::sys::ChangeStdoutToBinary();
  std::ignore = llvm::sys::ChangeStdinToBinary();
  const auto input = llvm::MemoryBuffer::getOpenFile(llvm::sys::fs::getStdinHandle(), "-", -1,
                                                     /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!input)
    throw Failure("cannot read standard input: {}", input.getError().message());
  const std::string_view text = (*input)->getBuffer();
  LoadedFile file = loadText(FileId(0), "<stdin>", text);
  if (!file.diagnostics.empty()) {
    // An editor that filters its buffer through this must get the text back.
    llvm::outs() << (check ? "" : text);
    reportErrors(std::move(file));
    return ExitCode::ContentAtFault;
  }
  const std::string formatted = formatScript(text);
  llvm::outs() << (!check ? formatted : formatted != text ? "would format <stdin>\n" : "");
  return check && formatted != text ? ExitCode::ContentAtFault : ExitCode::Done;
}

struct Outcome {
  bool changed = false;
  std::optional<LoadedFile> broken;
};

Outcome formatFile(const std::string& path, Found found, bool check) {
  LoadedFile file = loadFile(FileId(0), path);
  if (!looksLikeScript(file, found))
    return {};
  if (!file.diagnostics.empty())
    return {.broken = std::move(file)};
  const std::string formatted = formatScript(file.source->text());
  const bool changed = formatted != file.source->text();
  if (changed && !check)
    replaceFile(path, [&](llvm::raw_ostream& out) { out << formatted; });
  return {changed};
}

/// In a folder, what its project's lint.bsm excludes is left out.
std::map<std::string, Found> chooseFiles(const std::vector<std::string>& paths) {
  std::map<std::string, Found> files;
  for (const std::string& path : paths) {
    if (!llvm::sys::fs::is_directory(path)) {
      files[absolutePath(path)] = Found::Named;
      continue;
    }
    const std::optional<std::string> root = tryFindProjectRoot({path});
    FileStore store;
    Project project;
    const LintFile lint = root ? readLintFile(*root, {}, store, project) : LintFile();
    for (const std::string& file : scriptFilesIn({&path, 1}))
      if (!root || !lint.excludes(file.substr(joinPath(*root, "").size())))
        files.try_emplace(file, root ? Found::InProject : Found::Elsewhere);
  }
  return files;
}

ExitCode formatFiles(const FmtOptions& options) {
  const auto files = llvm::to_vector_of<std::pair<std::string, Found>, 0>(chooseFiles(options.paths));
  std::vector<Outcome> outcomes(files.size());
  forEachInParallel(files.size(), [&](size_t index) {
    outcomes[index] = formatFile(files[index].first, files[index].second, options.check);
  });

  bool failed = false;
  for (auto [path, outcome] : llvm::zip(llvm::make_first_range(files), outcomes)) {
    failed = failed || outcome.broken || (outcome.changed && options.check);
    if (outcome.changed)
      llvm::outs() << (options.check ? "would format " : "formatted ") << printable(displayPath(path))
                   << '\n';
    if (outcome.broken) {
      llvm::outs().flush();
      reportErrors(std::move(*outcome.broken));
    }
  }
  return failed ? ExitCode::ContentAtFault : ExitCode::Done;
}

} // namespace

CommandBody fmtCommand(CLI::App& command) {
  const auto options = std::make_shared<FmtOptions>();
  command.description("Format scripts in place, keeping comments, encoding and line ends");
  command.footer("Examples:\n"
                 "  bsm fmt                     format every script beneath this folder\n"
                 "  bsm fmt --check events      list the files that would change\n"
                 "  bsm fmt - < draft.bsm       format standard input to standard output");
  command
      .add_option("PATH", options->paths, "Files and folders (default: this folder), or - for standard input")
      ->type_name("");
  command.add_flag("--check", options->check, "Change nothing, and exit with 1 if a file would change");
  command
      .add_option("--game", options->game, "Accepted as for check; every game's scripts are formatted alike")
      ->type_name("NAME");
  return [options] {
    if (!llvm::is_contained(options->paths, "-"))
      return formatFiles(*options);
    if (options->paths.size() > 1)
      throw CLI::ValidationError("- cannot be given with other paths");
    return formatStandardInput(options->check);
  };
}

} // namespace bsm
