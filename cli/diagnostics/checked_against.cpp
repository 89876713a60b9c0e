#include "cli/diagnostics/checked_against.h"

#include "frontend/project/project.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {

std::string checkedAgainst(const Project& project) {
  const std::string game = project.game ? project.game->title : "the game";
  std::vector<std::string> loaded;
  std::vector<std::string> absent;
  for (const Package& package : project.packages)
    if (package.base && (!package.isGame || package.isWholeGame))
      loaded.push_back(formatted("{} in {}", package.isGame ? game : "the mod", displayPath(package.root)));
  if (llvm::none_of(project.packages, std::mem_fn(&Package::isGame)))
    absent.push_back(game + " (give --base)");
  if (!project.profile->logs)
    absent.emplace_back("the game's logs (run `script_docs` in its console, or give --script-docs)");
  else if (project.logsFolder.empty())
    loaded.emplace_back("the logs in that file");
  else
    loaded.push_back("the logs in " + displayPath(project.logsFolder));
  for (const std::string& name : project.missingDependencies)
    absent.push_back(formatted("the mod `{}` (give --base)", name));

  const std::string against =
      loaded.size() < 2 ? llvm::join(loaded, "")
                        : formatted("{} and {}", llvm::join(llvm::drop_end(loaded), ", "), loaded.back());
  const std::string without = llvm::join(absent, " or ");
  if (loaded.empty())
    return printable(formatted("Not checked against {}.", without));
  return printable(
      formatted("Checked against {}{}{}.", against, absent.empty() ? "" : ", but not against ", without));
}

} // namespace bsm
