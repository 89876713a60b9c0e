#include "analysis/warnings/catalog.h"
#include "cli/commands/command.h"
#include "cli/diagnostics/render.h"
#include "support/format.h"
#include "support/text.h"

namespace bsm {
namespace {

/// Breaks the lines of `text` that are too long for a terminal, at a space.
std::string wrapped(std::string_view text) {
  constexpr size_t kWidth = 110;
  std::string result(text);
  for (size_t start = 0; result.size() - start > kWidth;) {
    const size_t end = result.find('\n', start);
    start = end <= start + kWidth ? end : result.rfind(' ', start + kWidth);
    result[start++] = '\n';
  }
  return result;
}

void printList() {
  for (const DiagnosticKind* kind : allKinds())
    llvm::outs() << formatted("{:20} {:8} {}\n", kind->name, severityName(kind->severity), kind->summary);
}

void printReference() {
  llvm::outs() << "# Errors and warnings\n\n"
                  "This page is the output of `bsm explain --all`. [Analysis](analysis.md) tells how to "
                  "silence a warning\n"
                  "or change its level.\n\n"
                  "| Rule | Level | Meaning |\n|---|---|---|\n";
  for (const DiagnosticKind* kind : allKinds())
    llvm::outs() << formatted("| [`{0}`](#{0}) | {1} | {2} |\n", kind->name, severityName(kind->severity),
                              kind->summary);
  for (const DiagnosticKind* kind : allKinds())
    llvm::outs() << formatted("\n## {}\n\n{}\n\n{}\n", kind->name, kind->summary, wrapped(kind->help));
}

void printRule(const std::string& name) {
  const DiagnosticKind* kind = findKind(name);
  if (!kind) {
    const std::string meant = closestKind(name);
    throw CLI::ValidationError(
        formatted("there is no error or warning `{}`; {}", printable(name),
                  meant.empty() ? "`bsm explain` lists them" : "did you mean `" + meant + "`?"));
  }
  llvm::outs() << formatted("{}[{}]: {}\n\n{}\n", severityName(kind->severity), kind->name, kind->summary,
                            wrapped(kind->help));
}

} // namespace

CommandBody explainCommand(CLI::App& command) {
  command.description("Describe an error or a warning, and what to do about it");
  command.footer(R"(Examples:
  bsm explain repeated-scan
  bsm explain                  list them all)");
  const auto name = std::make_shared<std::string>();
  CLI::Option* rule =
      command.add_option("RULE", *name, "The name in brackets in a diagnostic")->type_name("");
  const CLI::Option* all =
      command.add_flag("--all", "Print the whole reference, as Markdown")->excludes(rule);
  return [name, all] {
    if (*all)
      printReference();
    else if (name->empty())
      printList();
    else
      printRule(*name);
    return ExitCode::Done;
  };
}

} // namespace bsm
