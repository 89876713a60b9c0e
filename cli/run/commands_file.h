#pragma once

#include "frontend/syntax/tree.h"
#include "runtime/report.h"
#include "support/diagnostic.h"

#include <map>

namespace bsm {

/// Reads `{ player = alice  type = observe ... }`; every other key is an argument. Gives nothing if it has
/// reported a mistake. Whether the game knows the command is not its business.
std::optional<Command> readCommand(const SyntaxTree& tree, const SyntaxNode& entry, Diagnostics& diagnostics);

/// Each day's commands, in the order of the file.
using CommandsByDay = std::map<int64_t, std::vector<Command>>;

/// Reads a file of `command = { day = 1 ... }`, all of which is good only if no diagnostic is added.
CommandsByDay readCommandsFile(const SyntaxTree& tree, Diagnostics& diagnostics);

} // namespace bsm
