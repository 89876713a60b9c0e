#include "frontend/games/stored/describe_game.h"

#include "frontend/games/names/signatures.h"
#include "frontend/games/resolve/uses.h"
#include "frontend/games/stored/digests.h"
#include "frontend/games/stored/knowledge_archive.h"
#include "frontend/games/stored/outline.h"

#include <llvm/ADT/SetVector.h>

namespace bsm::games {
namespace {

/// Those that have an iterator, and all that lead to one of them.
llvm::DenseSet<DefinitionId> findScanningRules(const Mod& game, llvm::ArrayRef<DefinitionId> rules) {
  llvm::DenseMap<DefinitionId, std::vector<DefinitionId>> callers;
  llvm::SetVector<DefinitionId> scanning;
  Resolver resolver = game.resolver();
  for (const DefinitionId id : rules) {
    const Declaration& rule = game.definitions[id].declaration();
    forEachStatement(
        resolver.resolveCall(rule.content, game.store[rule.file], *rule.node, rule.argumentsWith({})),
        [&](const Statement& statement) {
          if (statement.is == Meaning::Is::Iterator)
            scanning.insert(id);
          forEachCall(statement,
                      [&](DefinitionId callee, const Scope&, SourceRange) { callers[callee].push_back(id); });
        });
  }
  for (size_t done = 0; done < scanning.size(); ++done)
    scanning.insert_range(callers[scanning[done]]);
  return {scanning.begin(), scanning.end()};
}

/// Where a key has few values, they are all kept, and some may be sentences.
void dropProse(Knowledge& knowledge) {
  for (Key& key : knowledge.keys)
    for (std::string& word : key.values.exceptions)
      if (key.values.are != Values::Are::Files && llvm::any_of(word, llvm::isSpace))
        word = "...";
}

void addRules(const Mod& game, Knowledge& knowledge) {
  std::vector<DefinitionId> rules;
  llvm::copy_if(game.definitions.inLoadOrder, std::back_inserter(rules), [&](DefinitionId id) {
    const Definition& rule = game.definitions[id];
    return isNamedRule(rule.content) && !rule.localTo && game.project.packages[rule.package].isGame;
  });
  const llvm::DenseSet<DefinitionId> scanning = findScanningRules(game, rules);
  Signatures signatures;
  signatures.update(game, rules, /*namesChanged=*/true);
  for (const DefinitionId id : rules) {
    const Definition& rule = game.definitions[id];
    Knowledge::Outlined& file = knowledge.outlined[rule.declaration().origin->id];
    if (const Signature& signature = *signatures.find(id); !signature.scopes.all() || scanning.contains(id))
      file.rules[Name(rule.name)] = {signature.scopes, signature.because, scanning.contains(id)};
  }
}

} // namespace

NamesFile describeGame(const Mod& game) {
  const Project& project = game.project;
  NamesFile names{.game = project.game ? project.game->name : "",
                  .languages = project.lint.languages,
                  .files = digestFiles(project),
                  .definitions = digestDefinitions(game)};
  if (project.profile->logs)
    names.logs = *project.profile->logs;

  std::map<std::string, const ProjectFile*> byPath;
  for (const auto& [folded, file] : filesOfGame(project))
    byPath[file->relativePath] = file;
  std::vector<FileId> files;
  for (const ProjectFile* file : llvm::make_second_range(byPath))
    files.push_back(file->id);
  // A copy, since what follows must not stand in for files that are here.
  const auto knowledge = restoreKnowledge(storeKnowledge(game.knowledge, files), *project.profile, files);
  for (const auto& [path, file] : byPath) {
    names.outlines[path] = outlineOf(*file, game);
    if (file->content == Content::Text)
      addTextKeys(game.store[file->id].tree, *knowledge);
  }
  addRules(game, *knowledge);
  dropProse(*knowledge);
  names.learnt = storeKnowledge(*knowledge, files);
  return names;
}

} // namespace bsm::games
