#include "frontend/games/stored/cache.h"

#include "frontend/games/stored/knowledge_archive.h"
#include "frontend/project/names_file.h"
#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace bsm::games {
namespace {

namespace fs = llvm::sys::fs;

constexpr FileFormat kCacheFormat{"cache", "BSMC", 1};
constexpr llvm::StringRef kCacheExtension = ".learnt";

/// Its game's path names a file, so a patch takes the place of the one before.
std::string cacheFileOf(const Project& project, const std::string& folder) {
  std::string source = project.logsFolder + llvm::join(project.lint.languages, " ");
  for (const Package& package : project.packages)
    source += package.isWholeGame ? package.root : "";
  return joinPath(folder,
                  llvm::utohexstr(llvm::xxh3_64bits(source), /*LowerCase=*/true) + kCacheExtension.str());
}

bool isOfGame(const ProjectFile& file, const Project& project) {
  return !file.relativePath.empty() && file.path().contains('/') && project.packages[file.package].isGame;
}

/// One that is too large is loaded as empty.
uint64_t hashFile(const std::string& path) {
  const auto bytes = readFile(path, kMaxFileBytes);
  return llvm::xxh3_64bits(bytes ? bytes->getBuffer() : "");
}

/// Of all that learning goes by. Times would miss a file that was changed and given its old time.
uint64_t hashLessons(const Project& project, const FileStore& store, llvm::ArrayRef<FileId> files) {
  std::vector<std::pair<std::string, uint64_t>> parts(files.size());
  forEachInParallel(files.size(), [&](size_t at) {
    const std::string& path = store.path(files[at]);
    parts[at] = {path,
                 store.find(path) ? llvm::xxh3_64bits(store.sources[files[at]].text()) : hashFile(path)};
  });
  for (const ProjectFile& file : project.files)
    if (const bool isProfile = file.relativePath.empty(); isProfile)
      parts.emplace_back("profile", llvm::xxh3_64bits(store.sources[file.id].text()));
  if (project.profile->logs)
    for (const std::string& log : project.profile->logs->files)
      parts.emplace_back(log, hashFile(log));
  // Another build of bsm may learn otherwise.
  fs::file_status program;
  if (const std::error_code error = fs::status(fs::getMainExecutable("", nullptr), program))
    throw Failure("cannot tell which build this is: {}", error.message());
  parts.emplace_back("program's size", program.getSize());
  parts.emplace_back("program's time", program.getLastModificationTime().time_since_epoch().count());
  return llvm::xxh3_64bits(ArchiveWriter::encode(parts));
}

using Cached = std::pair<uint64_t, NamesSection>;

/// Nothing else would ever remove the file of a game that has moved or gone.
void removeOldFiles(const std::string& folder) {
  constexpr size_t kMostFiles = 16;
  std::vector<std::pair<llvm::sys::TimePoint<>, std::string>> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (const auto status = entry->status();
        status && llvm::sys::path::extension(entry->path()) == kCacheExtension)
      found.emplace_back(status->getLastModificationTime(), entry->path());
  std::ranges::sort(found, std::greater());
  for (size_t at = kMostFiles; at < found.size() && !error; ++at)
    error = fs::remove(found[at].second);
}

} // namespace

GameCache::GameCache(const Project& project, const FileStore& store, const std::string& folder)
    : project_(project), store_(store), folder_(folder) {
  for (const ProjectFile& file : project.files)
    if (isOfGame(file, project))
      files_.push_back(file.id);
  // Learning goes by a file as it is saved.
  const auto isEdited = [&](FileId id) { return store.overlays().contains(store.path(id)); };
  if (folder.empty() || files_.empty() || llvm::any_of(files_, isEdited))
    return;
  try {
    lessons_ = hashLessons(project, store, files_);
  } catch (const Failure&) {
    lessons_.reset();
  }
}

std::unique_ptr<Knowledge> GameCache::read() const try {
  const std::string path = cacheFileOf(project_, folder_);
  const auto bytes = lessons_ && fs::is_regular_file(path) ? readFile(path, kMaxNamesFileBytes) : nullptr;
  if (!bytes)
    return nullptr;
  Cached cached;
  ArchiveReader(kCacheFormat, bytes->getBuffer())(cached);
  return cached.first == lessons_ ? restoreKnowledge(cached.second, *project_.profile, files_) : nullptr;
} catch (const Failure&) {
  return nullptr;
}

void GameCache::write(Knowledge& knowledge) const try {
  if (!lessons_ || fs::create_directories(folder_))
    return;
  // Of the text that was learnt, since a patch may have come in between.
  const uint64_t lessons = hashLessons(project_, store_, files_);
  for (const ProjectFile& file : project_.files)
    if (file.content == Content::Text && isOfGame(file, project_))
      addTextKeys(store_[file.id].tree, knowledge);
  replaceFile(cacheFileOf(project_, folder_), [&](llvm::raw_ostream& out) {
    out << seal(kCacheFormat, ArchiveWriter::encode(Cached(lessons, storeKnowledge(knowledge, files_))));
  });
  removeOldFiles(folder_);
} catch (const Failure&) {
  return;
}

} // namespace bsm::games
