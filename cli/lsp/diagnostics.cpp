#include "cli/lsp/diagnostics.h"

#include "cli/diagnostics/render.h"
#include "cli/lsp/features.h"
#include "support/format.h"

namespace bsm::lsp {
namespace {

Json toJson(const Diagnostic& diagnostic, Locator& locator) {
  std::string message = fullMessage(diagnostic);
  Json related = Json::array();
  for (const Note& note : diagnostic.notes) {
    if (note.range.file)
      related.push_back({{"location", locator.location(note.range)}, {"message", note.message}});
    else
      message += "\nhelp: " + note.message;
  }
  return {{"range", locator.range(diagnostic.range)},
          {"severity", diagnostic.severity == Severity::Error ? 1 : 2},
          {"code", diagnostic.kind->name},
          {"source", "bsm"},
          {"message", std::move(message)},
          {"relatedInformation", std::move(related)}};
}

/// A comment on a line of its own covers the entry that follows.
TextEdit allowance(const Diagnostic& warning, const SourceFile& source) {
  const uint32_t line = source.lines().lineOf(warning.range.begin);
  const uint32_t start = source.lines().lineStart(line);
  const std::string_view text = source.lines().lineText(line);
  return {{warning.range.file, start, start},
          formatted("{}# bsm: allow({}){}", text.substr(0, text.find_first_not_of(" \t")), warning.kind->name,
                    source.text().find("\r\n") != std::string_view::npos ? "\r\n" : "\n")};
}

} // namespace

void Publisher::publish(Haste haste) {
  if (!std::exchange(stale_, false) && (!owesWarnings_ || haste == Haste::Yes))
    return;
  owesWarnings_ = false;
  Reports reports = gather(haste);
  for (const auto& [uri, report] : published_)
    if (!reports.contains(uri))
      connection_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
  for (const auto& [uri, report] : reports)
    if (const auto old = published_.find(uri); old == published_.end() || old->second != report)
      connection_.notify("textDocument/publishDiagnostics", report);
  published_ = std::move(reports);
}

Publisher::Reports Publisher::gather(Haste haste) {
  Reports reports;
  const auto listOf = [&](const std::string& uri) -> Json& {
    const auto [report, isNew] = reports.try_emplace(uri);
    if (isNew)
      report->second = {{"uri", uri}, {"diagnostics", Json::array()}};
    return report->second["diagnostics"];
  };
  for (const auto& [path, document] : session_.documents()) {
    Json& list = listOf(document.uri);
    reports[document.uri]["version"] = document.version;
    if (File file = session_.file(path); !file.project)
      for (const Diagnostic& error : file.syntaxErrors())
        list.push_back(toJson(error, file.locator));
  }
  // A game's files are read again with each of its mods that is open.
  std::map<std::tuple<std::string, uint32_t, const DiagnosticKind*>, const OpenProject*> reporters;
  for (OpenProject& project : session_.projects) {
    const bool loaded = project.refresh();
    showFailure(project);
    if (!loaded)
      continue;
    if (haste == Haste::Yes && project.owesSlowAnalysis())
      owesWarnings_ = true;
    else
      project.analysis();
    Locator locator(session_.documents(), project.workspace().sources());
    for (const Diagnostic& found : project.diagnostics()) {
      const std::string uri = locator.uri(found.range.file);
      if (reporters.try_emplace({uri, found.range.begin, found.kind}, &project).first->second == &project)
        listOf(uri).push_back(toJson(found, locator));
    }
  }
  return reports;
}

void Publisher::showFailure(const OpenProject& project) {
  if (std::exchange(shownFailures_[project.root], project.failure) != project.failure &&
      !project.failure.empty())
    connection_.notify("window/showMessage",
                       {{"type", kErrorMessage}, {"message", "bsm: " + project.failure}});
}

Json codeActions(const Request& request) {
  File file = request.file();
  const SourceRange asked = file.locator.sourceRange(file.id, request.params.at("range"));
  Json actions = Json::array();
  const auto isAsked = [&](const Diagnostic& found) {
    return found.range.file == file.id && found.range.end >= asked.begin && asked.end >= found.range.begin;
  };
  // Editors ask whenever the cursor moves, and mostly nothing is there.
  if (!file.project ||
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
    if (found.kind->severity == Severity::Warning)
      offer(formatted("Allow {} here", found.kind->name), allowance(found, file.sources()[file.id]), false);
  }
  return actions;
}

} // namespace bsm::lsp
