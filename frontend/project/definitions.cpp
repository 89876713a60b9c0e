#include "frontend/project/definitions.h"

#include "support/parallel.h"

#include <llvm/ADT/Hashing.h>

#include <atomic>

namespace bsm {

std::vector<uint32_t> Definitions::update(const Project& project, const FileStore& store, Indexer& indexer) {
  for (Definition& definition : all_) {
    definition.parts.clear();
    definition.overridden.clear();
    definition.related.clear();
  }
  inLoadOrder.clear();
  diagnostics.clear();

  reindexChangedFiles(project, indexer);
  for (const IndexedFile& indexed : files_) {
    llvm::append_range(diagnostics, indexed.found.diagnostics);
    for (const auto [id, declaration] : llvm::zip_equal(indexed.ids, indexed.found.declarations)) {
      if (all_[id].parts.empty())
        inLoadOrder.push_back(id);
      all_[id].parts.push_back(&declaration);
    }
  }
  for (const DefinitionId id : inLoadOrder) {
    Definition& definition = all_[id];
    if (definition.parts.size() > 1)
      indexer.settle(definition);
    definition.package = 0;
    for (const Declaration* part : definition.parts)
      definition.package = std::max(definition.package, part->origin->package);
  }
  for (const DefinitionId id : inLoadOrder)
    relate(id);

  std::vector<uint32_t> changedNames;
  for (Definition& definition : all_) {
    if (const uint64_t stamp = stampOf(definition, store); std::exchange(definition.stamp, stamp) == stamp)
      continue;
    uint64_t signature = 0;
    for (const Declaration* part : definition.parts)
      signature = llvm::hash_combine(signature, part->scope, part->hasParameters) | 1U;
    if (std::exchange(definition.signature, signature) != signature)
      changedNames.push_back(fingerprintOf(definition.name));
  }
  return changedNames;
}

void Definitions::reindexChangedFiles(const Project& project, const Indexer& indexer) {
  files_.resize(project.files.size());
  std::vector<size_t> changed;
  for (const auto [position, file] : llvm::enumerate(project.files))
    if (const uint64_t revision = indexer.revisionOf(file);
        std::exchange(files_[position].revision, revision) != revision)
      changed.push_back(position);
  std::atomic<size_t> count = 0;
  forEachInParallel(changed.size(), [&](size_t at) {
    const ProjectFile& file = project.files[changed[at]];
    FileDeclarations& found = files_[changed[at]].found;
    found = indexer.index(file);
    count += found.declarations.size();
  });
  if (all_.empty()) {
    all_.reserve(count);
    byName_ = decltype(byName_)(count);
  }
  for (const size_t position : changed) {
    IndexedFile& indexed = files_[position];
    indexed.ids.clear();
    for (const Declaration& declaration : indexed.found.declarations)
      indexed.ids.push_back(intern(declaration));
  }
}

DefinitionId Definitions::search(llvm::StringRef name, Content content, FileId from) const {
  const auto named = byName_.find(name);
  DefinitionId global;
  if (named == byName_.end())
    return global;
  for (const DefinitionId id : named->second) {
    const Definition& definition = all_[id];
    if (definition.content != content || definition.parts.empty())
      continue;
    if (!definition.localTo)
      global = id;
    else if (definition.localTo == from)
      return id;
  }
  return global;
}

DefinitionId Definitions::intern(const Declaration& declaration) {
  const FileId localTo = declaration.local ? declaration.file : FileId();
  filter_.add(fingerprintOf(declaration.name));
  auto& named = *byName_.try_emplace(declaration.name).first;
  for (const DefinitionId id : named.second)
    if (all_[id].content == declaration.content && all_[id].localTo == localTo &&
        all_[id].block == declaration.block)
      return id;
  return named.second.emplace_back(
      all_.add({declaration.content, named.first(), localTo, declaration.block}));
}

void Definitions::relate(DefinitionId id) {
  const bool polled = all_[id].content == Content::Polled;
  for (const llvm::StringRef name : all_[id].declaration().related) {
    const DefinitionId other = find(name, polled ? Content::Category : Content::Action, {});
    if (other && polled)
      all_[id].related.push_back(other);
    else if (other && (all_[other].related.empty() || all_[other].related.back() != id))
      all_[other].related.push_back(id);
  }
}

uint64_t Definitions::stampOf(const Definition& definition, const FileStore& store) const {
  uint64_t stamp = 0;
  const auto mix = [&](const Definition& mixed) {
    for (const Declaration* part : mixed.parts) {
      stamp = llvm::hash_combine(stamp, store[part->file].revision, store[part->origin->id].revision,
                                 part->nameRange.begin);
      for (const Argument& argument : part->argumentsWith({}))
        stamp = llvm::hash_combine(stamp, argument.name, argument.value);
    }
  };
  mix(definition);
  for (const DefinitionId related : definition.related)
    mix(all_[related]);
  return stamp;
}

} // namespace bsm
