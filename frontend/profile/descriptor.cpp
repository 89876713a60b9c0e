#include "frontend/profile/descriptor.h"

#include "frontend/errors.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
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

bool hasDescriptor(const std::string& folder, const FolderIndex& disk) {
  return disk.find(folder, kModDescriptor) || disk.find(folder, kModMetadata);
}

std::optional<std::string> modOfLauncherFile(const std::string& path) {
  namespace paths = llvm::sys::path;
  if (!paths::extension(path).equals_insensitive(".mod") ||
      paths::filename(path).equals_insensitive(kModDescriptor) || !llvm::sys::fs::is_regular_file(path))
    return std::nullopt;
  FileStore store;
  const SyntaxTree& tree = store.load(path).tree;
  const auto entries = tree.root().children();
  const auto entry = llvm::find_if(entries, [&](const SyntaxNode& node) {
    return llvm::StringRef(tree.key(node)).equals_insensitive("path");
  });
  if (entry == entries.end())
    return std::nullopt;
  // The path starts from the folder above `mod`, or is that of another machine.
  const llvm::StringRef beside = paths::parent_path(path);
  std::string folder = resolvePath(paths::parent_path(beside), std::string(tree.value(*entry)));
  if (llvm::sys::fs::is_directory(folder))
    return folder;
  if (std::optional<std::string> moved = FolderIndex().find(beside.str(), paths::filename(folder)))
    return moved;
  throw Failure("{} says `path = \"{}\"`, but there is no such folder", displayPath(path),
                tree.value(*entry));
}

Descriptor readDescriptor(const std::string& root, FileStore& store, const std::string& launcherFile) {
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
  if (!launcherFile.empty()) {
    const SyntaxTree& tree = store.load(launcherFile).tree;
    descriptor.files.push_back(tree.file);
    readModFile(tree, descriptor);
  }
  return descriptor;
}

} // namespace bsm
