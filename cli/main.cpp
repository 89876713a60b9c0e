#include "cli/commands/command.h"
#include "support/text.h"

#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

namespace bsm {
namespace {

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("A content compiler and static analyzer for strategy-game scripts.", "bsm");
  app.set_version_flag("--version", "bsm " BSM_VERSION);
  app.require_subcommand(1);

  std::map<std::string, CommandBody> bodies;
#define BSM_COMMAND(name, function) bodies[name] = function(*app.add_subcommand(name));
#include "cli/commands/commands.def"
#undef BSM_COMMAND

  try {
    app.parse(argc, app.ensure_utf8(argv));
    return bodies.at(app.get_subcommands().front()->get_name())();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::Done : ExitCode::WrongUsage;
  }
}

} // namespace
} // namespace bsm

int main(int argc, char** argv) try {
  return static_cast<int>(bsm::dispatch(argc, argv));
} catch (const std::exception& error) {
  llvm::WithColor::error(llvm::errs(), "bsm") << bsm::printable(error.what()) << '\n';
  return static_cast<int>(bsm::ExitCode::ContentAtFault);
}
