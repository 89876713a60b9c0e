#pragma once

#include "frontend/syntax/tree.h"
#include "runtime/report.h"
#include "support/diagnostic.h"

#include <map>

namespace bsm {

/// Reads `{ player = alice  type = observe ... }`; every other key is an argument. Gives nothing if it has
/// reported a mistake. Whether the game knows the command is not its business.
std::optional<Command> readCommand(const SyntaxTree& tree, const SyntaxNode& entry, Diagnostics& diagnostics);

/// The commands that run as one day starts, and as it ends, in the order of the file.
struct DayCommands {
  std::vector<Command> atStart;
  std::vector<Command> after;
};
using CommandsByDay = std::map<int64_t, DayCommands>;

/// Reads a file of `command = { day = 1 ... }`, where `after_day` may stand for `day`. All of it is good only
/// if no diagnostic is added.
CommandsByDay readCommandsFile(const SyntaxTree& tree, Diagnostics& diagnostics);

} // namespace bsm
