#include "frontend/project/lint_file.h"

#include "frontend/read/keyed_block.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/GlobPattern.h>

namespace bsm {
namespace {

void readLevel(EntryReader& in, const Item& item, LintSettings& settings) {
  const std::optional<llvm::StringRef> level = in.word(item);
  if (!level)
    return;
  LintSettings::Level entry{item.key.str(), in.keyRange(item)};
  if (level->equals_insensitive("warning"))
    entry.severity = Severity::Warning;
  else if (level->equals_insensitive("error"))
    entry.severity = Severity::Error;
  if (entry.severity || level->equals_insensitive("off"))
    settings.levels.push_back(std::move(entry));
  else
    in.valueError(error::kManifest, item, "a rule's level is `off`, `warning` or `error`");
}

std::vector<LintSettings::Threshold> readCounts(EntryReader& in, const Items& items) {
  std::vector<LintSettings::Threshold> counts;
  for (const Item& item : items)
    if (const std::optional<uint64_t> count = in.count(item, 0, kLargestCount))
      counts.push_back({item.key.str(), in.keyRange(item), static_cast<double>(*count)});
  return counts;
}

void readOptions(KeyedBlock& keys, const std::string& root, ProjectOptions& options) {
  const auto path = [&](const char* key) {
    const std::string written = keys.text(key);
    return written.empty() ? written : resolvePath(root, written);
  };
  const std::string game = keys.text("game");
  const std::string profile = path("profile");
  if (options.game.empty() && options.profile.empty()) {
    options.game = game;
    // Errors in a profile show its lines, so a mod must not be able to name any file as one.
    if (!profile.empty() && !isInside(root, profile))
      throw Failure("the `profile` of {} must be inside its folder; give another with --profile",
                    displayPath(joinPath(root, kLintFile)));
    options.profile = profile;
  }
  if (const std::string docs = path("script_docs"); options.scriptDocs.empty())
    options.scriptDocs = docs;
  if (const std::vector<std::string> bases = keys.texts("base"); options.bases.empty() && !options.noBase)
    for (const std::string& base : bases)
      options.bases.push_back(resolvePath(root, base));
}

} // namespace

bool LintFile::excludes(llvm::StringRef relativePath) const {
  const std::string folded = foldedPath(relativePath);
  return llvm::any_of(excluded, [&](const std::string& pattern) {
    const llvm::GlobPattern glob = llvm::cantFail(llvm::GlobPattern::create(pattern));
    for (llvm::StringRef path = folded; !glob.match(path); path = path.rsplit('/').first)
      if (!path.contains('/'))
        return false;
    return true;
  });
}

LintFile readLintFile(const std::string& root, const ProjectOptions& given, FileStore& store,
                      Project& project) {
  LintFile lint{given};
  const std::string path = fileInside(root, kLintFile);
  if (!store.exists(path))
    return lint;
  const ParsedFile& file = store.load(path);
  project.files.push_back({.id = file.tree.file, .relativePath = std::string(kLintFile)});
  EntryReader in = file.reader(project.diagnostics);
  in.onlyKind = &error::kManifest;
  KeyedBlock keys(in);
  readOptions(keys, root, lint.options);
  for (const Item& item : keys.entries("rules"))
    readLevel(in, item, project.lint);
  project.lint.thresholds = readCounts(in, keys.entries("thresholds"));
  if (std::vector<std::string> languages = keys.texts("languages"); !languages.empty())
    project.lint.languages = std::move(languages);
  project.lint.prefixes = keys.texts("prefixes");
  project.tableSizes = readCounts(in, keys.entries("tables"));
  for (const Item& item : keys.words("exclude")) {
    std::string pattern = foldedPath(item.value);
    if (llvm::Error error = llvm::GlobPattern::create(pattern).takeError())
      in.valueError(error::kManifest, item, "{}", llvm::toString(std::move(error)));
    else
      lint.excluded.push_back(pattern.empty() ? "*" : std::move(pattern));
  }
  keys.rejectRest();
  return lint;
}

} // namespace bsm
