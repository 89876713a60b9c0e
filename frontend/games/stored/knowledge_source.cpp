#include "frontend/games/stored/knowledge_source.h"

#include "frontend/games/learn/learn.h"
#include "frontend/games/stored/cache.h"
#include "frontend/games/stored/knowledge_archive.h"
#include "support/failure.h"
#include "support/files.h"

namespace bsm::games {
namespace {

std::unique_ptr<Knowledge> fromNamesFile(const Project& project, const FileStore& store) {
  const std::string& root = llvm::find_if(project.packages, std::mem_fn(&Package::isGame))->root;
  std::vector<FileId> files;
  for (const std::string& path : llvm::make_first_range(project.names->outlines))
    files.push_back(store.find(joinPath(root, path)));
  try {
    return restoreKnowledge(project.names->learnt, *project.profile, files);
  } catch (const Failure& failure) {
    throw Failure("{}: {}", displayPath(root), failure.what());
  }
}

} // namespace

std::unique_ptr<Knowledge> obtainKnowledge(const Project& project, const FileStore& store,
                                           const std::string& cacheFolder) {
  if (project.names)
    return fromNamesFile(project, store);
  if (cacheFolder.empty() || llvm::none_of(project.packages, std::mem_fn(&Package::isGame)))
    return learn(project, store);
  return learnThroughCache(project, store, cacheFolder);
}

} // namespace bsm::games
