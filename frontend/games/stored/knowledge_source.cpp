#include "frontend/games/stored/knowledge_source.h"

#include "frontend/games/index/overrides.h"
#include "frontend/games/learn/learn.h"
#include "frontend/games/resolve/expander.h"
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

/// A check reads the game's rules and events for their cost, what any file can put in, and what the mod hides
/// or may override.
std::vector<FileId> filesThatOnlyTeach(const Project& project, const Knowledge& knowledge) {
  NameSet contested;
  for (const ProjectFile& file : project.files)
    if (file.reported)
      contested.insert(rivalsOf(file, knowledge));
  std::vector<FileId> files;
  for (const ProjectFile& file : project.files) {
    if (!file.path().contains('/') || !project.packages[file.package].isGame || file.hidden ||
        SharedText::comesFrom(file, *project.profile))
      continue;
    if (file.content == Content::Text || file.content == Content::Interface ||
        (file.content == Content::Other && !contested.contains(rivalsOf(file, knowledge))))
      files.push_back(file.id);
  }
  return files;
}

} // namespace

std::unique_ptr<Knowledge> obtainKnowledge(const Project& project, const FileStore& store,
                                           const std::string& cacheFolder) {
  if (project.names)
    return fromNamesFile(project, store);
  const GameCache cache(project, store, cacheFolder);
  std::unique_ptr<Knowledge> knowledge = cache.read();
  if (!knowledge) {
    knowledge = learn(project, store);
    cache.write(*knowledge);
  }
  return knowledge;
}

std::unique_ptr<Knowledge> recallAndSkipFiles(const Project& project, FileStore& store,
                                              const std::string& cacheFolder, std::vector<FileId>& skipped) {
  if (!project.profile || project.names)
    return nullptr;
  std::unique_ptr<Knowledge> knowledge = GameCache(project, store, cacheFolder).read();
  if (knowledge)
    for (const FileId file : filesThatOnlyTeach(project, *knowledge)) {
      store.loadBuiltIn(store.path(file), "");
      skipped.push_back(file);
    }
  return knowledge;
}

} // namespace bsm::games
