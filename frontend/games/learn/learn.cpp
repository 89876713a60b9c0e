#include "frontend/games/learn/learn.h"

#include "frontend/games/learn/lessons.h"
#include "support/parallel.h"

namespace bsm::games {
namespace {

/// The scripted triggers, effects and values of these files alone. It knows that they exist, and not where.
Callees calleesIn(const Lessons& lessons, const Knowledge& knowledge) {
  NameMap<uint8_t> contents;
  for (const auto& [file, parsed] : lessons.scripts) {
    const Place place{.knowledge = &knowledge, .content = file->content};
    Entry before;
    for (const SyntaxNode& node : parsed->tree.root().children()) {
      if (const std::optional<Content> content = namedRuleOf(before.node ? &before : nullptr, place))
        contents[Name(withoutOverride(parsed->tree.key(node), knowledge.profile))] |=
            1U << static_cast<unsigned>(*content);
      before = {{&node, {}, node.isScalar() ? parsed->tree.value(node) : ""}};
    }
  }
  return [contents = std::make_shared<NameMap<uint8_t>>(std::move(contents))](llvm::StringRef name,
                                                                              Content content, FileId) {
    return (contents->lookup(Name(name)) >> static_cast<unsigned>(content) & 1U) != 0 ? DefinitionId(0)
                                                                                      : DefinitionId();
  };
}

} // namespace

bool isResolved(const ProjectFile& file) {
  if (file.content == Content::Interface)
    return file.path().ends_with_insensitive(".gfx");
  return file.content <= Content::Other && file.content != Content::Include && file.path().contains('/') &&
         file.path().ends_with_insensitive(".txt");
}

std::unique_ptr<Knowledge> learn(const Project& project, const FileStore& store) {
  auto knowledge = std::make_unique<Knowledge>(*project.profile);
  knowledge->fromGame = llvm::any_of(project.packages, std::mem_fn(&Package::isGame));

  Lessons lessons;
  lessons.project = &project;
  FileStore saved;
  for (const ProjectFile& file : project.files) {
    if (file.relativePath.empty() || file.content == Content::Ignored ||
        (knowledge->fromGame ? !project.packages[file.package].isGame : file.hidden))
      continue;
    const std::string& path = store.path(file.id);
    const bool edited = store.overlays().contains(path);
    if (edited && !saved.exists(path))
      continue;
    const ParsedFile& parsed = edited ? saved.load(path) : store[file.id];
    lessons.shared.add(file, parsed, *project.profile);
    if (isResolved(file))
      lessons.scripts.push_back({&file, &parsed});
    else if (file.content == Content::Text && llvm::is_contained(project.lint.languages, file.language))
      lessons.texts.push_back({&file, &parsed});
  }
  lessons.callees = calleesIn(lessons, *knowledge);

  if (knowledge->fromGame)
    runSideBySide([&] { learnShapes(lessons, *knowledge); }, [&] { learnWords(lessons, *knowledge); });
  else
    learnShapes(lessons, *knowledge);
  const Evidence evidence = gatherEvidence(lessons, *knowledge);
  learnScopes(evidence, *knowledge);
  learnNames(lessons, evidence, *knowledge);
  return knowledge;
}

} // namespace bsm::games
