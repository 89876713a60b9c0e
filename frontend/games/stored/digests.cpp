#include "frontend/games/stored/digests.h"

#include "frontend/games/learn/learn.h"
#include "frontend/source/listing.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

namespace bsm::games {
namespace {

uint32_t digestOfBody(const SyntaxTree& tree, const SyntaxNode& node) {
  return digestOfText(llvm::StringRef(tree.text).slice(node.valueBegin, node.valueEnd));
}

uint32_t digestOfFile(const std::string& path) {
  return isGameFileName(path) && llvm::sys::fs::is_regular_file(path)
             ? digestOfText(readFile(path)->getBuffer())
             : 0;
}

llvm::StringRef nameOfDefinition(const SyntaxTree& tree, const SyntaxNode& node, Content content,
                                 const Knowledge& knowledge) {
  if (content == Content::Event)
    for (const SyntaxNode& key : node.children())
      if (key.isScalar() && knowledge.term(Name(tree.key(key))).is(Dialect::Trait::IdKey))
        return tree.value(key);
  return withoutOverride(tree.key(node), knowledge.profile);
}

} // namespace

uint32_t digestOfText(llvm::StringRef text) {
  const auto isMark = [](char c) { return c == '{' || c == '}' || c == '=' || c == '<' || c == '>'; };
  text.consume_front("\xEF\xBB\xBF");
  std::string plain;
  plain.reserve(text.size());
  bool quoted = false;
  bool apart = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    quoted &= letter != '\n';
    if (letter == '\r' || (!quoted && llvm::isSpace(letter))) {
      apart = true;
    } else if (!quoted && letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else {
      if (std::exchange(apart, false) && !plain.empty() && !isMark(plain.back()) && !isMark(letter))
        plain += ' ';
      quoted ^= letter == '"' && !plain.ends_with('\\');
      plain += letter;
    }
  }
  return std::max(static_cast<uint32_t>(llvm::xxh3_64bits(plain)), uint32_t{1});
}

uint32_t digestOf(const Declaration& declaration, const Mod& mod) {
  if (mod.project.isOutlined(declaration.origin->package))
    return mod.project.names->definitions.find(keyOfDefinition(*declaration.origin, declaration.name))
        .value_or(0);
  return digestOfBody(mod.store[declaration.file].tree, *declaration.node);
}

uint64_t keyOfDefinition(const ProjectFile& file, llvm::StringRef name) {
  const llvm::StringRef kind = file.content == Content::Condition ? "trigger"
                               : file.content == Content::Effect  ? "effect"
                               : file.content == Content::Formula ? "value"
                               : file.content == Content::Event   ? "event"
                                                                  : file.path().rsplit('/').first;
  return keyOfPath((kind + ":" + name).str());
}

std::map<std::string, const ProjectFile*> filesOfGame(const Project& project) {
  std::map<std::string, const ProjectFile*> files;
  for (const ProjectFile& file : project.files) {
    if (!file.relativePath.contains('/') || !project.packages[file.package].isGame)
      continue;
    if (const ProjectFile*& last = files[foldedPath(file.relativePath)];
        !last || last->package <= file.package)
      last = &file;
  }
  return files;
}

Digests digestDefinitions(const Mod& mod) {
  if (mod.project.names)
    return mod.project.names->definitions;
  const auto files = llvm::to_vector(llvm::make_second_range(filesOfGame(mod.project)));
  std::vector<Digests> byFile(files.size());
  forEachInParallel(files.size(), [&](size_t at) {
    const ProjectFile& file = *files[at];
    if (!isResolved(file) || file.content == Content::Interface || file.content == Content::Action)
      return;
    const SyntaxTree& tree = mod.store[file.id].tree;
    for (const SyntaxNode& node : tree.root().children())
      if (!node.isBare() && !node.definesConstant && (node.isBlock() || file.content == Content::Formula))
        byFile[at].entries.emplace_back(
            keyOfDefinition(file, nameOfDefinition(tree, node, file.content, mod.knowledge)),
            digestOfBody(tree, node));
  });
  // The definitions of one name share a digest, whichever file each is in.
  std::map<uint64_t, uint32_t> sums;
  for (const Digests& some : byFile)
    for (const auto& [key, digest] : some.entries)
      sums[key] += digest;
  return {{sums.begin(), sums.end()}};
}

std::optional<uint32_t> digestOfGamesFile(llvm::StringRef path, const Project& project) {
  if (project.names)
    return project.names->files.find(keyOfPath(path));
  for (const Package& package : llvm::reverse(project.packages))
    if (const std::optional<std::string> found =
            package.isGame ? project.disk->find(package.root, path) : std::nullopt)
      return digestOfFile(*found);
  return std::nullopt;
}

Digests digestFiles(const Project& project) {
  std::map<uint64_t, uint32_t> digests;
  for (const Package& package : llvm::make_filter_range(project.packages, std::mem_fn(&Package::isGame))) {
    const auto addFolder = [&](const std::string& folder) {
      return digests.try_emplace(keyOfPath(folder)), true;
    };
    const std::vector<std::string> paths =
        listScripts(package.root, addFolder, [](std::string_view) { return true; }).scripts;
    std::vector<uint32_t> found(paths.size());
    forEachInParallel(paths.size(),
                      [&](size_t at) { found[at] = digestOfFile(joinPath(package.root, paths[at])); });
    for (const auto [path, digest] : llvm::zip_equal(paths, found))
      digests[keyOfPath(path)] = digest;
  }
  return {{digests.begin(), digests.end()}};
}

} // namespace bsm::games
