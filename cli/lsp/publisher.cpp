#include "cli/lsp/publisher.h"

namespace bsm::lsp {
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
  std::erase_if(shownFailures_, [&](const auto& shown) {
    return llvm::none_of(session_.projects,
                         [&](const OpenProject& project) { return project.root == shown.first; });
  });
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

} // namespace bsm::lsp
