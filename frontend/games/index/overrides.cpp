#include "frontend/games/index/overrides.h"

#include "frontend/games/mod.h"

#include <llvm/ADT/MapVector.h>

namespace bsm::games {
namespace {

/// Laws, buildings and the like. Unlike rules and events, they are not in the project's index.
bool holdsOtherDefinitions(const ProjectFile& file, const FileRules& rules) {
  const bool isGrouped = file.content != Content::Category && file.polled && file.polled->grouped;
  return !file.hidden && !isGrouped && file.path().contains('/') && !rules.addsUp.holds(file.path()) &&
         (file.content == Content::Other || file.content == Content::Polled ||
          file.content == Content::Category);
}

/// The top-level blocks of one folder's files.
class FolderDefinitions {
public:
  FolderDefinitions(const Mod& mod, llvm::ArrayRef<const ProjectFile*> files) : mod_(mod) {
    forEachBlock(files, /*onlyReported=*/true, [&](const Declaration& block) { byName_[Name(block.name)]; });
    forEachBlock(files, /*onlyReported=*/false, [&](const Declaration& block) {
      ofBases_ += block.origin->reported ? 0 : 1;
      if (const auto named = byName_.find(Name(block.name)); named != byName_.end())
        named->second.push_back(block);
    });
  }

  void visitEach(llvm::function_ref<void(const Definition&)> visit) const {
    for (const auto& [name, blocks] : byName_) {
      if (!isName(blocks))
        continue;
      Definition definition{Content::Other, blocks.front().name};
      for (const Declaration& block : blocks)
        if (block.name == definition.name)
          definition.parts.push_back(&block);
      applyOverrides(definition, mod_.project.profile->files);
      visit(definition);
    }
  }

private:
  void forEachBlock(llvm::ArrayRef<const ProjectFile*> files, bool onlyReported,
                    llvm::function_ref<void(const Declaration&)> visit) const {
    for (const ProjectFile* file : files) {
      if (onlyReported && !file->reported)
        continue;
      const SyntaxTree& tree = mod_.store[file->id].tree;
      for (const SyntaxNode& node : tree.root().children()) {
        if (node.isBare() || node.isError() || !node.isBlock())
          continue;
        Declaration block{Content::Other, tree.key(node), tree.keyRange(node), file->id, &node};
        block.origin = file;
        takePrefix(block, mod_.project.profile->files);
        visit(block);
      }
    }
  }

  /// In some folders the keys are not names but words of the game's, such as `ideas` or `focus_tree`. Such a
  /// folder has few different keys, and they stand again and again.
  bool isName(llvm::ArrayRef<Declaration> blocks) const {
    constexpr size_t kLeastNames = 8;
    constexpr size_t kMostRepeats = 3;
    const auto plain =
        llvm::make_filter_range(blocks, [](const Declaration& block) { return !block.prefix; });
    const auto inGame = [&](const Declaration& block) {
      return mod_.project.packages[block.origin->package].isGame;
    };
    const bool needsPrefixes = mod_.project.profile->files.needsPrefix(blocks.front().origin->path());
    return llvm::count_if(plain, inGame) <= 1 &&
           !llvm::is_contained(mod_.shared.includeWords, blocks.front().name) &&
           llvm::range_size(plain) <= kMostRepeats &&
           (needsPrefixes || llvm::range_size(plain) < blocks.size() ||
            byName_.size() + ofBases_ >= kLeastNames);
  }

  const Mod& mod_;
  llvm::MapVector<Name, llvm::SmallVector<Declaration, 1>> byName_;
  size_t ofBases_ = 0;
};

void forEachReportedRule(const Mod& mod, llvm::function_ref<void(const Definition&)> visit) {
  const auto isReported = [](const Declaration* part) { return part->origin->reported; };
  for (const DefinitionId id : mod.definitions.inLoadOrder)
    if (const Definition& definition = mod.definitions[id];
        (isNamedRule(definition.content) || definition.content == Content::Event) &&
        (llvm::any_of(definition.parts, isReported) || llvm::any_of(definition.overridden, isReported)))
      visit(definition);
}

/// The files of each folder of other definitions that a reported file is in.
std::vector<std::vector<const ProjectFile*>> reportedFolders(const Mod& mod) {
  llvm::MapVector<Name, std::vector<const ProjectFile*>> byFolder;
  for (const ProjectFile& file : mod.project.files)
    if (holdsOtherDefinitions(file, mod.project.profile->files))
      byFolder[rivalsOf(file, mod.knowledge)].push_back(&file);
  std::vector<std::vector<const ProjectFile*>> folders;
  for (auto& [folder, files] : byFolder)
    if (llvm::any_of(files, std::mem_fn(&ProjectFile::reported)))
      folders.push_back(std::move(files));
  return folders;
}

bool isContested(const Definition& definition) {
  return definition.parts.size() + definition.overridden.size() > 1 || definition.declaration().prefix;
}

} // namespace

void takePrefix(Declaration& declaration, const FileRules& rules) {
  const auto [word, name] = declaration.name.split(':');
  if (const FileRules::Prefix* prefix = name.empty() ? nullptr : rules.findPrefix(word);
      prefix && rules.takesPrefixes.holds(declaration.origin->path())) {
    declaration.prefix = prefix;
    declaration.name = name;
  }
}

void applyOverrides(Definition& definition, const FileRules& rules) {
  if (definition.parts.size() == 1)
    return;
  llvm::SmallVector<const Declaration*, 1> all = std::exchange(definition.parts, {});
  // Those with no prefix come first, and then each prefix in its turn, whatever their files are called.
  std::ranges::stable_sort(all, {}, [&](const Declaration* part) {
    return part->prefix ? part->prefix - rules.prefixes.data() : -1;
  });
  for (const Declaration* part : all) {
    const bool adds = part->prefix ? part->prefix->adds : part->content == Content::Action;
    if (!adds && !part->prefix && !part->local && !definition.parts.empty() &&
        rules.keepsFirst(part->origin->path())) {
      definition.overridden.push_back(part);
      continue;
    }
    if (!adds)
      definition.overridden.append(std::exchange(definition.parts, {}));
    definition.parts.push_back(part);
  }
}

Name rivalsOf(const ProjectFile& file, const Knowledge& knowledge) {
  const Folder* known = knowledge.folderOf(file.path());
  return Name(known ? llvm::StringRef(known->path) : file.path().rsplit('/').first);
}

void forEachReportedDefinition(const Mod& mod, llvm::function_ref<void(const Definition&)> visit) {
  forEachReportedRule(mod, visit);
  for (const std::vector<const ProjectFile*>& files : reportedFolders(mod))
    FolderDefinitions(mod, files).visitEach(visit);
}

void Contests::update(const Mod& mod) {
  if (folders_.empty())
    for (std::vector<const ProjectFile*>& files : reportedFolders(mod))
      folders_.push_back({std::move(files)});
  for (Rivals& folder : folders_) {
    uint64_t revision = 0;
    for (const ProjectFile* file : folder.files)
      revision = std::max(revision, mod.store[file->id].revision);
    if (std::exchange(folder.revision, revision) == revision)
      continue;
    folder.contested.clear();
    folder.declarations.clear();
    FolderDefinitions(mod, folder.files).visitEach([&](const Definition& definition) {
      if (!isContested(definition))
        return;
      Definition& kept = folder.contested.emplace_back(definition);
      for (const Declaration*& part : llvm::concat<const Declaration*>(kept.parts, kept.overridden))
        part = &folder.declarations.emplace_front(*part);
    });
  }
}

void Contests::forEach(const Mod& mod, llvm::function_ref<void(const Definition&)> visit) const {
  forEachReportedRule(mod, [&](const Definition& definition) {
    if (isContested(definition))
      visit(definition);
  });
  for (const Rivals& folder : folders_)
    llvm::for_each(folder.contested, visit);
}

} // namespace bsm::games
