#include "cli/commands/command.h"
#include "cli/diagnostics/render.h"
#include "cli/files_to_format.h"
#include "frontend/format/formatter.h"
#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/WithColor.h>

namespace bsm {
namespace {

struct FmtOptions {
  std::vector<std::string> paths{"."};
  bool check = false;
  bool onlyScripts = false;
  std::string game;
};

void reportErrors(LoadedFile file) {
  Sources sources;
  sources.files.add(std::move(file.source));
  renderText(llvm::errs(), file.diagnostics, sources);
}

ExitCode formatStandardInput(bool check) {
  const auto input = llvm::MemoryBuffer::getSTDIN();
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
  /// Why it could not be read or written. The other files are still formatted, and must be listed.
  std::string failure;
};

Outcome formatFile(const std::string& path, Evidence evidence, bool check) try {
  LoadedFile file = loadFile(FileId(0), path);
  if (!looksLikeScript(file, evidence))
    return {};
  if (!file.diagnostics.empty())
    return {.broken = std::move(file)};
  const std::string formatted = formatScript(file.source->text());
  const bool changed = formatted != file.source->text();
  if (changed && !check)
    rewriteFile(path, file.source->text(), formatted);
  return {changed};
} catch (const Failure& failure) {
  return {.failure = failure.what()};
}

ExitCode formatFiles(const FmtOptions& options) {
  const auto files = llvm::to_vector_of<std::pair<std::string, Evidence>, 0>(
      filesToFormat(options.paths, options.onlyScripts));
  std::vector<Outcome> outcomes(files.size());
  forEachInParallel(files.size(), [&](size_t index) {
    outcomes[index] = formatFile(files[index].first, files[index].second, options.check);
  });

  bool failed = false;
  for (auto [path, outcome] : llvm::zip(llvm::make_first_range(files), outcomes)) {
    failed = failed || outcome.broken || !outcome.failure.empty() || (outcome.changed && options.check);
    if (outcome.changed)
      llvm::outs() << (options.check ? "would format " : "formatted ") << printable(displayPath(path))
                   << '\n';
    llvm::outs().flush();
    if (outcome.broken)
      reportErrors(std::move(*outcome.broken));
    if (!outcome.failure.empty())
      llvm::WithColor::error(llvm::errs(), "bsm") << printable(outcome.failure) << '\n';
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
  command.add_flag("--only-scripts", options->onlyScripts,
                   "Pass over a named file that is excluded or is no script, as in a folder");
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
