#include "cli/commands/command.h"
#include "support/platform.h"
#include "support/text.h"

#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>

#include <map>
#include <sstream>

namespace bsm {
namespace {

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("A content compiler and static analyzer for strategy-game scripts.", "bsm");
  app.set_version_flag("--version", "bsm " BSM_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);

  std::map<std::string, CommandBody> bodies;
#define BSM_COMMAND(name, function) bodies[name] = function(*app.add_subcommand(name));
#include "cli/commands/commands.def"
#undef BSM_COMMAND

  try {
    app.parse(argc, app.ensure_utf8(argv));
    return bodies.at(app.get_subcommands().front()->get_name())();
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    std::ostringstream complaint;
    const int code = app.exit(error, help, complaint);
    llvm::outs() << help.str();
    llvm::errs() << complaint.str();
    return code == 0 ? ExitCode::Done : ExitCode::WrongUsage;
  }
}

ExitCode fail(std::string_view message) {
  llvm::WithColor::error(llvm::errs(), "bsm") << printable(message) << '\n';
  return ExitCode::ContentAtFault;
}

ExitCode runToTheEnd(int argc, char** argv) try {
  return dispatch(argc, argv);
} catch (const std::exception& error) {
  return fail(error.what());
}

/// A reader that has closed its pipe has all that it wanted, so that is no failure.
ExitCode finishOutput(ExitCode code) {
  llvm::outs().flush();
  const std::error_code error = llvm::outs().error();
  llvm::outs().clear_error();
  return !error || error == std::errc::broken_pipe ? code
                                                   : fail("cannot write the output: " + error.message());
}

} // namespace
} // namespace bsm

int main(int argc, char** argv) {
  bsm::printLineEndsAsGiven();
  return static_cast<int>(bsm::finishOutput(bsm::runToTheEnd(argc, argv)));
}
