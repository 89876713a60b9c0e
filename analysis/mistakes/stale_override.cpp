#include "analysis/mistakes/mistake.h"
#include "frontend/games/index/overrides.h"
#include "frontend/games/stored/digests.h"
#include "support/failure.h"

namespace bsm::games {
namespace {

/// Null if the patch has left it alone, or the mod has caught up.
const char* changeOf(std::optional<uint32_t> before, std::optional<uint32_t> now, uint32_t mods) {
  if (before == now || now == mods)
    return nullptr;
  return !now ? "removed" : !before ? "added" : "changed";
}

class StaleOverrides {
public:
  explicit StaleOverrides(Report& report)
      : report_(report), mod_(report.mod), previous_(*mod_.project.previous),
        definitions_(digestDefinitions(mod_)) {}

  void check() && {
    forEachReportedDefinition(mod_, [&](const Definition& definition) { checkDefinition(definition); });
    for (const ProjectFile& file : mod_.project.files) {
      std::vector<Diagnostic>& stale = byFile_[file.id];
      std::ranges::sort(stale, {}, [](const Diagnostic& found) { return found.range.begin; });
      if (const char* change = changeOfFile(file)) {
        Finding& finding = report_.addFor("", {file.id}, "the mod has its own {}, which the patch has {}",
                                          file.relativePath, change);
        for (const Diagnostic& found : stale)
          finding.diagnostic.notes.push_back({found.message, found.range});
      } else {
        for (const Diagnostic& found : stale)
          report_.addFor("", found.range, "{}", found.message).diagnostic.definition = found.definition;
      }
    }
  }

private:
  const char* changeOfFile(const ProjectFile& file) const {
    if (!file.reported || file.content == Content::Ignored || !file.path().contains('/'))
      return nullptr;
    return changeOf(previous_.files.find(keyOfPath(file.relativePath)),
                    digestOfGamesFile(file.relativePath, mod_.project),
                    digestOfText(mod_.store[file.id].tree.text));
  }

  void checkDefinition(const Definition& definition) {
    const Declaration& own = definition.declaration();
    if (!own.origin->reported || own.local || (own.prefix && own.prefix->adds))
      return;
    // The mod may keep it in another subfolder than the game does.
    const auto* const ofGame = llvm::find_if(definition.overridden, [&](const Declaration* part) {
      return mod_.project.packages[part->origin->package].isGame;
    });
    const uint64_t key =
        keyOfDefinition(*(ofGame == definition.overridden.end() ? own : **ofGame).origin, own.name);
    if (const char* change =
            changeOf(previous_.definitions.find(key), definitions_.find(key), digestOf(own, mod_))) {
      Diagnostic found{report_.rule, own.nameRange,
                       formatted("the mod has its own `{}`, which the patch has {}", own.name, change)};
      found.definition = own.name;
      byFile_[own.origin->id].push_back(std::move(found));
    }
  }

  Report& report_;
  const Mod& mod_;
  const NamesFile& previous_;
  Digests definitions_;
  llvm::DenseMap<FileId, std::vector<Diagnostic>> byFile_;
};

void checkStaleOverrides(Report& report) {
  if (!report.mod.project.previous)
    return;
  if (!report.knowledge.fromGame)
    throw Failure("--previous needs the game as it is now; give it, or its names file, with --base");
  StaleOverrides(report).check();
}

const DiagnosticKind kStaleOverrideKind{
    "stale-override", Severity::Warning, "The mod replaces a file or a definition that a patch has changed.",
    R"(The game's version is not what it was in the earlier patch, so the mod's copy may undo the change.
Comments and layout make no difference, and a copy that equals the game's new version is not
reported. Merge the change into the mod; once all are merged, make this patch the earlier one.

Needs: the game, and `--previous` with the names file of the earlier patch.)"};

} // namespace

const Mistake mistake::kStaleOverride{.kind = &kStaleOverrideKind, .checkMod = checkStaleOverrides};

} // namespace bsm::games
