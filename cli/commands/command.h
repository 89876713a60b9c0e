#pragma once

#include "cli/exit_code.h"

#include <CLI/CLI.hpp>

#include <functional>

namespace bsm {

/// Runs a command whose arguments have been parsed. It may throw Failure, or CLI::ParseError for wrong usage.
using CommandBody = std::function<ExitCode()>;

#define BSM_COMMAND(name, function) CommandBody function(CLI::App& command);
#include "cli/commands/commands.def"
#undef BSM_COMMAND

} // namespace bsm
