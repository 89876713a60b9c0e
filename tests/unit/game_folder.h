#pragma once

#include <map>
#include <string>

namespace bsm::test {

/// Each file's text, by its path in the game.
using GameFiles = std::map<std::string, std::string>;

/// A temporary folder that holds the files while it lives.
class GameFolder {
public:
  explicit GameFolder(const GameFiles& files);
  GameFolder(const GameFolder&) = delete;
  ~GameFolder();

  std::string path;
};

} // namespace bsm::test
