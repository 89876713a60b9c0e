#include "cli/run/open_game.h"

#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace bsm {
namespace {

auto withBytesOf(const std::string& path, auto use) {
  const auto file = readFile(path);
  try {
    return use(file->getBuffer());
  } catch (const Failure& failure) {
    throw Failure("cannot load {}: {}", displayPath(path), failure.what());
  }
}

} // namespace

SharedBundle openBundle(const std::string& path) { return withBytesOf(path, loadBundle); }

Game openGame(SharedBundle bundle, const std::string& savePath, const GameOptions& options) {
  if (savePath.empty())
    return Game(std::move(bundle), options);
  return withBytesOf(savePath, [&](std::string_view save) { return Game(std::move(bundle), save, options); });
}

Game openMigrated(SharedBundle bundle, const std::string& savePath, const GameOptions& options) {
  return withBytesOf(savePath,
                     [&](std::string_view save) { return Game::migrate(std::move(bundle), save, options); });
}

std::string describe(const ScriptError& error, const Game& game) { return printable(game.describe(error)); }

} // namespace bsm
