#include "frontend/profile/descriptor.h"

#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace bsm {
namespace {

void readMetadata(const std::string& path, Descriptor& descriptor) try {
  using Json = nlohmann::json;
  const Json metadata =
      Json::parse(validUtf8(readFile(path)->getBuffer()), nullptr, /*allow_exceptions=*/true,
                  /*ignore_comments=*/true);
  descriptor.gameId = metadata.value("game_id", "");
  descriptor.replacedFolders =
      metadata.value(Json::json_pointer("/game_custom_data/replace_paths"), std::vector<std::string>());
} catch (const nlohmann::json::exception& error) {
  throw Failure("{} is damaged: {}", displayPath(path), error.what());
}

} // namespace

Descriptor readDescriptor(const std::string& root) {
  Descriptor descriptor;
  if (const std::string path = fileInside(root, kModMetadata); llvm::sys::fs::is_regular_file(path))
    readMetadata(path, descriptor);
  if (const std::string path = fileInside(root, kModDescriptor); llvm::sys::fs::is_regular_file(path)) {
    const LoadedFile file = loadFile({}, path);
    for (const SyntaxNode& entry : file.tree.root().children())
      if (file.tree.key(entry) == "replace_path")
        descriptor.replacedFolders.emplace_back(file.tree.value(entry));
  }
  return descriptor;
}

} // namespace bsm
