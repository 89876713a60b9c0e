#include "frontend/profile/built_in.h"

#include "frontend/read/file_store.h"
#include "frontend/read/keyed_block.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

struct EmbeddedProfile {
  std::string_view name;
  std::initializer_list<unsigned char> bytes;
};

const EmbeddedProfile kEmbeddedProfiles[] = {
#include "generated/profiles.inc"
};

BuiltInGame readBuiltInGame(const EmbeddedProfile& embedded) {
  BuiltInGame game{std::string(embedded.name), llvm::toStringRef(llvm::ArrayRef(embedded.bytes))};
  FileStore store;
  Diagnostics reportedLater;
  EntryReader in = store.loadBuiltIn(game.name, game.profile).reader(reportedLater);
  KeyedBlock keys(in);
  game.ids = keys.texts("game_ids");
  game.ownFolders = keys.texts("only_this_game_has");
  game.title = keys.text("title");
  game.steamId = keys.text("steam_id");
  game.log = keys.text("log");
  game.files = takeFileRules(in, keys);
  for (const Item& kind : keys.entries("folders"))
    for (const Item& folder : in.words(kind))
      game.meaningful.paths.push_back(folder.value.str());
  return game;
}

} // namespace

std::span<const BuiltInGame> builtInGames() {
  static const auto games = llvm::to_vector<0>(llvm::map_range(kEmbeddedProfiles, readBuiltInGame));
  return games;
}

std::string builtInGameNames() {
  return llvm::join(llvm::map_range(builtInGames(), std::mem_fn(&BuiltInGame::name)), ", ");
}

const BuiltInGame& findBuiltInGame(llvm::StringRef name) {
  for (const BuiltInGame& game : builtInGames())
    if (name.equals_insensitive(game.name))
      return game;
  throw Failure("there is no profile for the game `{}`; there is one for {}", name, builtInGameNames());
}

std::vector<const BuiltInGame*> gamesShownBy(const std::string& root, const FolderIndex& disk) {
  std::vector<const BuiltInGame*> shown;
  for (const BuiltInGame& game : builtInGames())
    if (llvm::any_of(game.ownFolders,
                     [&](const std::string& own) { return disk.find(root, own).has_value(); }))
      shown.push_back(&game);
  return shown;
}

} // namespace bsm
