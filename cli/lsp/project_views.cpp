// bsm's own requests, about the whole project that a file or a folder is in.

#include "cli/cost/cost_report.h"
#include "cli/diagnostics/checked_against.h"
#include "cli/lsp/features.h"
#include "frontend/project/project.h"

namespace bsm::lsp {

Json isInProject(const Request& request) {
  const std::string path = request.path();
  OpenProject* project = request.session.projectAt(path);
  if (!project)
    return false;
  // The editor may open a new file before it reports it.
  if (!project->findFile(path))
    project->changedOnDisk(path);
  // What a project that cannot be loaded would read is not known.
  return !project->refresh() || project->findFile(path);
}

Json projectStatus(const Request& request) {
  OpenProject* open = request.session.projectAt(request.path());
  if (!open)
    return {};
  if (!open->refresh())
    return {{"root", open->root}, {"failure", open->failure}};
  Json status{{"root", open->root}};
  if (const Project& project = open->workspace().project(); project.profile)
    status["mod"] = {{"game", project.game ? Json(project.game->title) : Json()},
                     {"hasGame", llvm::any_of(project.packages, std::mem_fn(&Package::isGame))},
                     {"hasLogs", static_cast<bool>(project.profile->logs)},
                     {"checkedAgainst", checkedAgainst(project)}};
  return status;
}

Json costPage(const Request& request) {
  OpenProject* project = request.session.projectAt(request.path());
  if (!project)
    throw RequestError(ErrorCode::RequestFailed, "this is not part of a game or a mod");
  if (!project->refresh())
    throw RequestError(ErrorCode::RequestFailed, project->failure);
  const Workspace& workspace = project->workspace();
  if (!workspace.mod() && !workspace.diagnostics().empty())
    throw RequestError(ErrorCode::RequestFailed, "a game has no cost until its errors are mended");
  std::string html;
  llvm::raw_string_ostream out(html);
  renderCostHtml(out, CostReport(workspace, project->analysis().costs(), SIZE_MAX));
  return {{"html", std::move(html)}};
}

} // namespace bsm::lsp
