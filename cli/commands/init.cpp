#include "cli/commands/command.h"
#include "cli/init/templates.h"
#include "frontend/project/manifest.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace bsm {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

struct InitOptions {
  std::string folder;
  bool mod = false;
  std::string game;
};

/// The folder's name as a word that can start an identifier.
std::string nameOf(const std::string& folder) {
  std::string name = validUtf8(path::filename(folder));
  std::ranges::replace_if(name, [](char byte) { return llvm::isASCII(byte) && !llvm::isAlnum(byte); }, '_');
  return name.empty() || llvm::isDigit(name[0]) ? "my_" + name : name;
}

std::string gameOf(const InitOptions& options, const std::string& mod) {
  if (!options.game.empty()) {
    if (!fs::exists(joinPath(options.game, kGameManifest)))
      throw Failure("{} is not a game: it has no {}", options.game, kGameManifest);
    return absolutePath(options.game);
  }
  for (const std::string& start : {mod, absolutePath(".")})
    if (const std::optional<std::string> game = findAbove(start, {kGameManifest}))
      return *game;
  throw Failure("a mod needs a game: make it inside a game's folder, or give --game DIR");
}

/// As the contents of a script's string.
std::string wayBetween(const std::string& from, const std::string& to) {
  const auto native = [](const std::string& text) {
    return std::filesystem::path(std::u8string(text.begin(), text.end()));
  };
  const std::u8string relative = native(to).lexically_relative(native(from)).generic_u8string();
  return withBackslashes(relative.empty() ? to : std::string(relative.begin(), relative.end()), "\"\\");
}

std::string replaced(llvm::StringRef text, llvm::StringRef mark, llvm::StringRef with) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, mark);
  return llvm::join(parts, with);
}

ExitCode initialize(const InitOptions& options) {
  const std::string folder = absolutePath(options.folder);
  const std::string name = nameOf(folder);
  const bool forExistingGame = !options.mod && !options.game.empty();
  if (options.folder.empty() && !forExistingGame)
    throw CLI::RequiredError("DIR");
  const std::span<const Template> templates =
      forExistingGame ? lintTemplates() : (options.mod ? modTemplates() : gameTemplates());
  const std::string repository = findAbove(folder, {".git"}).value_or(folder);
  const auto pathOf = [&](llvm::StringRef file) {
    return file.consume_front("<repository>/") ? joinPath(repository, file)
                                               : joinPath(folder, replaced(file, "<name>", name));
  };
  const auto requireAbsent = [&](std::string_view file) {
    if (fs::exists(pathOf(file)) || fs::is_symlink_file(pathOf(file)))
      throw Failure("{} already exists; nothing was written", displayPath(pathOf(file)));
  };
  requireAbsent(kGameManifest);
  requireAbsent(kModManifest);
  for (const Template& file : templates)
    requireAbsent(file.path);

  std::string game = forExistingGame ? findBuiltInGame(options.game).name : "";
  if (options.mod)
    game = wayBetween(folder, gameOf(options, folder));
  for (const Template& file : templates) {
    const std::string target = pathOf(file.path);
    if (const std::error_code error = fs::create_directories(path::parent_path(target)))
      throw Failure("cannot create {}: {}", displayPath(path::parent_path(target)), error.message());
    replaceFile(target, [&](llvm::raw_ostream& out) {
      out << replaced(replaced(replaced(file.text, "<name>", name), "<game>", game), "<folder>",
                      wayBetween(repository, folder));
    });
    llvm::outs() << "created " << printable(displayPath(target)) << '\n';
  }
  llvm::outs() << "In that folder, try `bsm check`"
               << (forExistingGame ? ".\n" : ", `bsm test` and `bsm run --days 30`.\n");
  return ExitCode::Done;
}

} // namespace

CommandBody initCommand(CLI::App& command) {
  const auto options = std::make_shared<InitOptions>();
  command.description(
      "Make a small game or mod, with a test; or set up the checks of a mod for an existing game");
  command.footer(
      "Examples:\n"
      "  bsm init realm                        a game\n"
      "  bsm init realm/mods/feasts --mod      a mod of the game that it is inside\n"
      "  bsm init feasts --mod --game realm    a mod in a folder of its own\n"
      "  bsm init my_mod --game vic3           lint.bsm and a CI job for a mod of an existing game");
  command.add_option("DIR", options->folder, "The folder to make; no file in it is overwritten")
      ->type_name("");
  command.add_flag("--mod", options->mod, "Make a mod of a game built on bsm");
  command
      .add_option(
          "--game", options->game,
          "An existing game; with --mod, the game's folder (default: the one round DIR or this folder)")
      ->type_name("GAME");
  return [options] { return initialize(*options); };
}

} // namespace bsm
