#include "frontend/read/file_store.h"

#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Support/FileSystem.h>

namespace bsm {

FileId FileStore::idOf(const std::string& path) {
  FileId& id = ids_[path];
  if (!id) {
    id = slots_.add({path});
    sources.files.emplace_back();
  }
  return id;
}

FileId FileStore::find(const std::string& path) const {
  const FileId id = ids_.lookup(path);
  return id && slots_[id].parsed ? id : FileId();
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
    slots_[id].changed = true;
}

void FileStore::load(std::vector<Request> requests) {
  std::erase_if(requests, [&](const Request& request) {
    const Slot& slot = slots_[request.id];
    return slot.parsed && !slot.changed && (!slot.emptied || request.syntaxOnly);
  });
  std::ranges::sort(requests, {},
                    [](const Request& request) { return std::pair(request.id, request.syntaxOnly); });
  requests.erase(std::ranges::unique(requests, {}, &Request::id).begin(), requests.end());
  const uint64_t firstRevision = std::exchange(revisions_, revisions_ + requests.size()) + 1;
  forEachInParallel(requests.size(), [&](size_t index) {
    const auto overlay = overlays_.find(path(requests[index].id));
    parse(requests[index],
          overlay == overlays_.end() ? std::nullopt : std::optional<std::string_view>(overlay->second),
          firstRevision + index);
  });
}

const ParsedFile& FileStore::load(const std::string& path) {
  // A pipe or a device in place of a manifest would never end.
  if (bool other = false; !llvm::sys::fs::is_other(path, other) && other)
    throw Failure("{} is not a file", displayPath(path));
  const FileId id = idOf(path);
  load(std::vector<Request>{{id}});
  return (*this)[id];
}

const ParsedFile& FileStore::loadBuiltIn(const std::string& name, std::string_view text) {
  const FileId id = idOf(name);
  if (!slots_[id].parsed)
    parse({id}, text, ++revisions_);
  return (*this)[id];
}

void FileStore::parse(Request request, std::optional<std::string_view> text, uint64_t revision) {
  const FileId id = request.id;
  LoadedFile loaded = text ? loadText(id, path(id), *text) : loadFile(id, path(id));
  slots_[id].emptied =
      request.syntaxOnly && !text && loaded.diagnostics.empty() && loaded.source->directives.allows.empty();
  if (slots_[id].emptied)
    loaded = loadText(id, path(id), "");
  auto parsed = std::make_unique<ParsedFile>(std::move(loaded.tree));
  parsed->syntaxErrors = std::move(loaded.diagnostics);
  parsed->constants = Constants(parsed->tree, parsed->constantErrors);
  parsed->revision = revision;
  sources.files[id] = std::move(loaded.source);
  slots_[id].parsed = std::move(parsed);
  slots_[id].changed = false;
}

void FileStore::keepOnly(std::span<const FileId> ids) {
  llvm::BitVector kept(slots_.size());
  for (const FileId id : ids)
    kept.set(id.index);
  for (const FileId id : slots_.ids()) {
    if (!kept.test(id.index)) {
      slots_[id].parsed.reset();
      sources.files[id].reset();
    }
  }
}

} // namespace bsm
