#include "analysis/warnings/catalog.h"
#include "cli/lsp/features.h"
#include "support/format.h"

namespace bsm::lsp {
namespace {

/// A comment on a line of its own covers the entry that follows.
TextEdit allowance(const Diagnostic& warning, const SourceFile& source) {
  const uint32_t line = source.lines().lineOf(warning.range.begin);
  const uint32_t start = source.lines().lineStart(line);
  const std::string_view text = source.lines().lineText(line);
  return {{warning.range.file, start, start},
          formatted("{}# bsm: allow({}){}", text.substr(0, text.find_first_not_of(" \t")), warning.kind->name,
                    source.text().contains("\r\n") ? "\r\n" : "\n")};
}

} // namespace

Json codeActions(const Request& request) {
  File file = request.file();
  const SourceRange asked = file.locator.sourceRange(file.id, request.params.at("range"));
  Json actions = Json::array();
  const auto isAsked = [&](const Diagnostic& found) {
    return found.range.file == file.id && found.range.end >= asked.begin && asked.end >= found.range.begin;
  };
  const Json& only = optionalAt(request.params, "/context/only");
  const bool wantsFixes = !only.is_array() || llvm::any_of(only, [](const Json& kind) {
    return llvm::is_contained({"quickfix", ""}, kind.get<std::string>());
  });
  // Editors ask whenever the cursor moves, and mostly nothing is there.
  if (!file.project || !wantsFixes ||
      (file.project->owesSlowAnalysis() && llvm::none_of(file.project->diagnostics(), isAsked)))
    return actions;
  file.project->analysis();
  for (const Diagnostic& found : file.project->diagnostics()) {
    if (!isAsked(found))
      continue;
    const auto offer = [&](const std::string& title, llvm::ArrayRef<TextEdit> edits, bool preferred) {
      Json changes;
      for (const TextEdit& edit : edits)
        changes[file.locator.uri(edit.range.file)].push_back(
            {{"range", file.locator.range(edit.range)}, {"newText", edit.text}});
      actions.push_back({{"title", title},
                         {"kind", "quickfix"},
                         {"isPreferred", preferred},
                         {"diagnostics", Json::array({toJson(found, file.locator)})},
                         {"edit", {{"changes", std::move(changes)}}}});
    };
    if (!found.fix.empty())
      offer(formatted("Fix this {}", found.kind->name), found.fix, true);
    if (!found.suggestion.empty())
      offer(formatted("Change to `{}`", found.suggestion), TextEdit{found.range, found.suggestion}, true);
    if (found.kind->name == kMissingText)
      for (const auto& [title, edit] : file.language().missingTextsAt(found.range))
        offer(title, edit, found.suggestion.empty());
    if (canBeAccepted(*found.kind, file.project->workspace().mod() != nullptr))
      offer(formatted("Allow {} here", found.kind->name), allowance(found, file.sources()[file.id]), false);
  }
  return actions;
}

} // namespace bsm::lsp
