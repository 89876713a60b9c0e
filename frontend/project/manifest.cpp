#include "frontend/project/manifest.h"

#include "frontend/project/file_names.h"
#include "frontend/read/keyed_block.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

class ManifestReader {
public:
  ManifestReader(FileStore& store, Project& project) : store_(store), project_(project) {}

  void readGame(const std::string& root) {
    EntryReader in = startPackage(root, kGameManifest);
    KeyedBlock keys(in);
    Settings& settings = project_.settings;
    settings.name = project_.packages.back().name = readName(in, keys);
    settings.version = keys.text("version");
    if (const std::optional<Item> limits = keys.take("limits"))
      readLimits(in, *limits);
    settings.portionRows = keys.count("portion_rows", 1, INT32_MAX).value_or(settings.portionRows);
    if (const std::optional<Item> target = keys.take("step_target_ms")) {
      settings.stepTargetMs = in.number(*target);
      if (settings.stepTargetMs && settings.stepTargetMs->raw < 0)
        in.valueError(error::kManifest, *target, "`step_target_ms` cannot be negative");
    }
    const Items mods = keys.words("mods");
    keys.rejectRest();
    for (const Item& mod : mods) {
      const std::string folder = resolvePath(root, in.text(mod).value_or(""));
      if (store_.exists(joinPath(folder, kModManifest))) {
        readMod(folder);
      } else {
        refuseMisnamed(folder, kModManifest);
        in.valueError(error::kManifest, mod, "there is no {} in `{}`", kModManifest, mod.value);
      }
    }
  }

  void readMod(const std::string& root) {
    const auto isThisMod = [&](const Package& loaded) {
      return llvm::sys::fs::equivalent(loaded.root, root);
    };
    if (llvm::any_of(llvm::drop_begin(project_.packages), isThisMod))
      return;
    EntryReader in = startPackage(root, kModManifest);
    KeyedBlock keys(in);
    project_.packages.back().name = readName(in, keys);
    keys.text("version");
    keys.text("game");
    for (const Item& dependency : keys.words("depends"))
      readDependency(in, dependency);
    keys.takeAll("wasm");
    for (const char* setting : {"limits", "portion_rows", "step_target_ms"})
      for (const Item& item : keys.takeAll(setting))
        project_.findings.settingsInMods.push_back({setting, in.keyRange(item)});
    keys.rejectRest();
  }

private:
  EntryReader startPackage(const std::string& root, std::string_view name) {
    const ParsedFile& file = store_.load(fileInside(root, name));
    project_.files.push_back(
        {file.tree.file, static_cast<uint32_t>(project_.packages.size()), std::string(name)});
    project_.packages.push_back({.root = root, .manifest = file.tree.file});
    EntryReader in = file.reader(project_.diagnostics);
    in.onlyKind = &error::kManifest;
    // What a damaged manifest seems to lack is no second mistake.
    in.muted = !file.syntaxErrors.empty();
    return in;
  }

  std::string readName(EntryReader& in, KeyedBlock& keys) {
    const std::optional<Item> item = keys.require("name");
    const std::optional<std::string> name = item ? in.text(*item) : std::nullopt;
    if (name && name->empty())
      in.valueError(error::kManifest, *item, "the name is empty");
    else if (const Package* other = name ? findMod(*name) : nullptr)
      in.valueError(error::kManifest, *item, "the mod in {} is called `{}` too", displayPath(other->root),
                    *name);
    return name.value_or("");
  }

  void readLimits(EntryReader& in, const Item& block) {
    KeyedBlock keys(in, block);
    Limits& limits = project_.settings.limits;
    for (const LimitKey& key : kLimitKeys)
      limits.*key.value = keys.count(key.name, 0, key.most).value_or(key.defaultIn(limits));
    keys.rejectRest();
  }

  void readDependency(EntryReader& in, const Item& item) {
    Package& mod = project_.packages.back();
    const Package* needed = findMod(in.text(item).value_or(""));
    if (!needed || needed == &mod) {
      in.valueError(error::kManifest, item, "`{}` needs the mod `{}` to be loaded before it", mod.name,
                    item.value);
      return;
    }
    mod.dependencies.insert(needed - project_.packages.data());
    mod.dependencies.insert(needed->dependencies.begin(), needed->dependencies.end());
  }

  const Package* findMod(const std::string& name) const {
    const auto found =
        std::ranges::find(project_.packages.begin() + 1, project_.packages.end(), name, &Package::name);
    return found == project_.packages.end() ? nullptr : &*found;
  }

  FileStore& store_;
  Project& project_;
};

} // namespace

bool hasManifest(const std::string& folder, const FileStore& store) {
  return store.exists(joinPath(folder, kGameManifest)) || store.exists(joinPath(folder, kModManifest));
}

void readManifests(const std::string& root, std::span<const std::string> moreMods, FileStore& store,
                   Project& project) {
  ManifestReader reader(store, project);
  reader.readGame(root);
  for (const std::string& mod : moreMods) {
    const std::string manifest = joinPath(mod, kModManifest);
    // One that is out of reach is left for reading it to report.
    if (!store.exists(manifest) &&
        llvm::sys::fs::access(manifest, llvm::sys::fs::AccessMode::Exist) != std::errc::permission_denied) {
      refuseMisnamed(mod, kModManifest);
      throw Failure("{} is not a mod: it has no {}", displayPath(mod), kModManifest);
    }
    reader.readMod(mod);
  }
}

std::optional<std::string> gameOfMod(const std::string& root, FileStore& store) {
  Diagnostics reportedLater;
  const std::string manifest = fileInside(root, kModManifest);
  EntryReader in = store.load(manifest).reader(reportedLater);
  const std::string game = KeyedBlock(in).text("game");
  if (game.empty())
    return std::nullopt;
  std::string folder = resolvePath(root, game);
  if (!store.exists(joinPath(folder, kGameManifest)))
    throw Failure("{} says `game = \"{}\"`, but there is no {} there", displayPath(manifest), game,
                  kGameManifest);
  return folder;
}

} // namespace bsm
