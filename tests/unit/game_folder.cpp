#include "tests/unit/game_folder.h"

#include "support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm::test {

GameFolder::GameFolder(const GameFiles& files) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("bsm-game", folder))
    throw std::system_error(error);
  path = folder.str();
  for (const auto& [name, text] : files) {
    const std::string file = joinPath(path, name);
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file));
    replaceFile(file, [&](llvm::raw_ostream& out) { out << text; });
  }
}

GameFolder::~GameFolder() { std::ignore = llvm::sys::fs::remove_directories(path); }

} // namespace bsm::test
