#pragma once

#include "runtime/game.h"

namespace bsm {

/// Each throws a Failure that names the file.
SharedBundle openBundle(const std::string& path);
/// A new game, or with a `savePath` the game that was saved there.
Game openGame(SharedBundle bundle, const std::string& savePath, const GameOptions& options);
Game openMigrated(SharedBundle bundle, const std::string& savePath, const GameOptions& options);

/// Game::describe(), for a terminal.
std::string describe(const ScriptError& error, const Game& game);

} // namespace bsm
