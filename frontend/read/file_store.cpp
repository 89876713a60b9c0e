#include "frontend/read/file_store.h"

#include "frontend/source/load.h"
#include "frontend/syntax/csv.h"
#include "frontend/syntax/localisation.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

/// For a file that has a reader of its own, which needs only the text.
ParseResult leaveUnparsed(FileId file, std::string_view text) {
  return {{.file = file, .text = text, .nodes = {{.kind = SyntaxKind::Block}}}};
}

Parser parserFor(llvm::StringRef path) {
  if (path.ends_with_insensitive(".json"))
    return leaveUnparsed;
  if (isSheetName(path))
    return parseSheet;
  return path.ends_with_insensitive(".yml") ? parseLocalisation : parse;
}

} // namespace

FileId FileStore::idOf(const std::string& path) {
  FileId& id = ids_[path];
  if (!id) {
    id = files_.add({path});
    sources.files.emplace_back();
  }
  return id;
}

FileId FileStore::find(const std::string& path) const {
  const FileId id = ids_.lookup(path);
  return id && files_[id].parsed ? id : FileId();
}

bool FileStore::exists(const std::string& path) const {
  return overlays_.contains(path) || llvm::sys::fs::exists(path);
}

void FileStore::setOverlay(const std::string& path, std::optional<std::string> text) {
  if (text)
    overlays_[path] = std::move(*text);
  else
    overlays_.erase(path);
  markChanged(path);
}

void FileStore::markChanged(const std::string& path) {
  if (const FileId id = find(path))
    files_[id].changed = true;
}

void FileStore::load(std::vector<FileId> ids) {
  std::erase_if(ids, [&](FileId id) { return files_[id].parsed && !files_[id].changed; });
  std::ranges::sort(ids);
  ids.erase(llvm::unique(ids), ids.end());
  const uint64_t firstRevision = std::exchange(revisions_, revisions_ + ids.size()) + 1;
  forEachInParallel(ids.size(), [&](size_t index) {
    const auto overlay = overlays_.find(path(ids[index]));
    parse(ids[index],
          overlay == overlays_.end() ? std::nullopt : std::optional<std::string_view>(overlay->second),
          firstRevision + index);
  });
}

const ParsedFile& FileStore::load(const std::string& path) {
  // A pipe or a device in place of a manifest would never end.
  if (bool other = false; !llvm::sys::fs::is_other(path, other) && other)
    throw Failure("{} is not a file", displayPath(path));
  const FileId id = idOf(path);
  load(std::vector{id});
  // What it says steers loading, which would otherwise fail for some other reason.
  refuseUtf16(path, sources[id].text());
  return (*this)[id];
}

const ParsedFile& FileStore::loadBuiltIn(const std::string& name, std::string_view text) {
  const FileId id = idOf(name);
  loadBuiltIn({{id, std::string(text)}});
  return (*this)[id];
}

void FileStore::loadBuiltIn(std::vector<std::pair<FileId, std::string>> texts) {
  std::erase_if(texts, [&](const auto& file) {
    return files_[file.first].parsed && sources[file.first].text() == file.second;
  });
  const uint64_t firstRevision = std::exchange(revisions_, revisions_ + texts.size()) + 1;
  forEachInParallel(texts.size(), [&](size_t index) {
    parse(texts[index].first, std::exchange(texts[index].second, {}), firstRevision + index);
  });
}

void FileStore::parse(FileId id, std::optional<std::string_view> text, uint64_t revision) {
  const Parser parser = parserFor(path(id));
  LoadedFile loaded = text ? loadText(id, path(id), *text, parser) : loadFile(id, path(id), parser);
  auto parsed = std::make_unique<ParsedFile>(std::move(loaded.tree));
  parsed->syntaxErrors = std::move(loaded.diagnostics);
  parsed->constants = Constants(parsed->tree, parsed->constantErrors);
  parsed->revision = revision;
  sources.files[id] = std::move(loaded.source);
  files_[id].parsed = std::move(parsed);
  files_[id].changed = false;
}

void FileStore::keepOnly(std::span<const FileId> ids) {
  llvm::BitVector kept(files_.size());
  for (const FileId id : ids)
    kept.set(id.index);
  for (const FileId id : files_.ids()) {
    if (!kept.test(id.index)) {
      files_[id].parsed.reset();
      sources.files[id].reset();
    }
  }
}

} // namespace bsm
