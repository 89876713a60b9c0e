#include "frontend/profile/descriptor.h"

#include "frontend/errors.h"
#include "frontend/read/folder_index.h"
#include "support/files.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

namespace bsm {
namespace {

using Json = nlohmann::json;

/// The launcher writes null for what is left blank.
std::string textAt(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

void readMetadata(const Json& metadata, Descriptor& descriptor) {
  descriptor.identity = {textAt(metadata, "name"), textAt(metadata, "id")};
  descriptor.gameId = textAt(metadata, "game_id");
  descriptor.gameVersion = textAt(metadata, "supported_game_version");
  for (const Json& folder : metadata.value(Json::json_pointer("/game_custom_data/replace_paths"), Json()))
    descriptor.replacedFolders.push_back(foldedPath(folder.get<std::string>()));
  for (const Json& other : metadata.value("relationships", Json()))
    if (textAt(other, "rel_type") == "dependency")
      descriptor.dependencies.push_back({textAt(other, "display_name"), textAt(other, "id")});
}

void readMetadataFile(const SyntaxTree& file, Descriptor& descriptor) {
  const auto damaged = [&](size_t offset, llvm::StringRef what) {
    const auto at = static_cast<uint32_t>(std::min(offset, file.text.size()));
    descriptor.damage = {
        &error::kSyntax, {file.file, at, at}, "the launcher cannot read this: " + what.str()};
  };
  try {
    readMetadata(
        Json::parse(validUtf8(file.text), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true),
        descriptor);
  } catch (const Json::parse_error& error) {
    damaged(error.byte - 1, llvm::StringRef(error.what()).split(" - ").second);
  } catch (const Json::exception& error) {
    damaged(0, llvm::StringRef(error.what()).split("] ").second);
  }
}

void readModFile(const SyntaxTree& tree, Descriptor& descriptor) {
  for (const SyntaxNode& entry : tree.root().children()) {
    const llvm::StringRef key = tree.key(entry);
    if (key.equals_insensitive("name"))
      descriptor.identity.name = unescape(tree.value(entry));
    else if (key.equals_insensitive("supported_version"))
      descriptor.gameVersion = tree.value(entry);
    else if (key.equals_insensitive("replace_path"))
      descriptor.replacedFolders.push_back(foldedPath(tree.value(entry)));
    else if (key.equals_insensitive("dependencies"))
      for (const SyntaxNode& name : entry.children())
        descriptor.dependencies.push_back({unescape(tree.value(name))});
  }
}

} // namespace

Descriptor readDescriptor(const std::string& root, FileStore& store) {
  Descriptor descriptor;
  const FolderIndex disk;
  for (const auto& [name, read] :
       {std::pair(kModMetadata, &readMetadataFile), std::pair(kModDescriptor, &readModFile)}) {
    if (const std::optional<std::string> path = disk.find(root, name)) {
      const SyntaxTree& tree = store.load(fileInside(root, path->substr(joinPath(root, "").size()))).tree;
      descriptor.files.push_back(tree.file);
      read(tree, descriptor);
    }
  }
  return descriptor;
}

} // namespace bsm
