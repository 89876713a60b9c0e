#include "cli/commands/command.h"
#include "cli/lsp/server.h"
#include "cli/project_options.h"

namespace bsm {

CommandBody lspCommand(CLI::App& command) {
  const auto options = std::make_shared<ProjectOptions>();
  options->cacheFolder = cacheFolder();
  command.description("Serve an editor, by the Language Server Protocol on standard input and output");
  command.footer(
      "Examples:\n"
      "  bsm lsp               for games built on bsm, and mods whose descriptor names their game\n"
      "  bsm lsp --game ck3    for mods of Crusader Kings III");
  command.add_flag("--stdio", "Accepted, since some editors pass it; there is no other transport");
  addGameOptions(command, *options);
  return [options] {
    growHeapInLargeSteps();
    return lsp::serve(*options) ? ExitCode::Done : ExitCode::ContentAtFault;
  };
}

} // namespace bsm
