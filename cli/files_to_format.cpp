#include "cli/files_to_format.h"

#include "cli/diagnostics/render.h"
#include "frontend/profile/descriptor.h"
#include "frontend/project/layout.h"
#include "frontend/project/lint_file.h"
#include "frontend/project/manifest.h"
#include "frontend/source/listing.h"
#include "frontend/syntax_check.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/platform.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>

namespace bsm {
namespace {

/// Where any of the existing games keeps script. Formatting needs no profile, so it serves games that have
/// none.
constexpr llvm::StringRef kGamesFolders =
    "common content_source customizable_localization data_binding decisions dlc events flags gfx gui history "
    "in_game interface loading_screen main_menu map map_data missions music notifications portraits "
    "prescripted_countries setup sound tests tutorial";

/// A game or a mod.
struct Root {
  std::string folder;
  LintFile lint;
  bool builtOnBsm = false;

  llvm::StringRef relative(llvm::StringRef path) const {
    return path.drop_front(joinPath(folder, "").size());
  }

  bool loads(llvm::StringRef path) const {
    if (builtOnBsm)
      return isInContentFolder(relative(path));
    return llvm::is_contained(llvm::split(kGamesFolders, ' '), relative(path).split('/').first.lower());
  }
};

Root readRoot(const std::string& folder) {
  FileStore store;
  Project project;
  // With these given, the file's own are not looked for, and need not be on this machine.
  const ProjectOptions unused{.game = "-", .bases = {"-"}, .scriptDocs = "-"};
  Root root{folder, readLintFile(folder, unused, store, project), hasManifest(folder)};
  for (const ProjectFile& file : project.files) {
    const Diagnostics& syntax = store[file.id].syntaxErrors;
    if (syntax.empty() && project.diagnostics.empty())
      continue;
    renderText(llvm::errs(), syntax.empty() ? project.diagnostics : syntax, store.sources);
    throw Failure("nothing was formatted: until {} is mended, it is not known what it excludes",
                  displayPath(store.path(file.id)));
  }
  return root;
}

class FileSifter {
public:
  /// `path` is a real path. Nothing if the file is to be left alone.
  std::optional<Evidence> judge(const std::string& path) {
    const std::vector<const Root*>& roots = rootsOf(llvm::sys::path::parent_path(path).str());
    if (llvm::any_of(roots, [&](const Root* root) { return root->lint.excludes(root->relative(path)); }))
      return std::nullopt;
    if (llvm::StringRef(path).ends_with_insensitive(".bsm"))
      return Evidence::Certain;
    if (roots.empty())
      return Evidence::None;
    return roots.back()->loads(path) ? std::optional(Evidence::Place) : std::nullopt;
  }

private:
  /// Those at and above a folder, the nearest last.
  const std::vector<const Root*>& rootsOf(const std::string& folder) {
    if (const auto known = above_.find(folder); known != above_.end())
      return known->second;
    std::vector<const Root*> roots;
    if (!folder.empty()) {
      roots = rootsOf(llvm::sys::path::parent_path(folder).str());
      const auto isHere = [&](std::string_view name) {
        return llvm::sys::fs::exists(joinPath(folder, name));
      };
      if (hasManifest(folder) || isHere(kLintFile) || isHere(kModDescriptor) || isHere(kModMetadata))
        roots.push_back(&roots_.emplace_back(readRoot(folder)));
    }
    return above_[folder] = std::move(roots);
  }

  std::deque<Root> roots_;
  std::map<std::string, std::vector<const Root*>> above_;
};

} // namespace

std::map<std::string, Evidence> filesToFormat(std::span<const std::string> paths, bool siftNamed) {
  std::map<std::string, Evidence> files;
  FileSifter sifter;
  for (const std::string& given : paths) {
    const std::string path = absolutePath(given);
    const bool isFolder = llvm::sys::fs::is_directory(path);
    if (!isFolder && !siftNamed) {
      files[path] = Evidence::Certain;
      continue;
    }
    if (!isFolder && (!isScriptName(path) || isLink(path)))
      continue;
    for (const std::string& file : scriptFilesIn({&path, 1})) {
      // What a link leads to is formatted under its own name, if that is among the given ones.
      const std::string real = realPath(file);
      if (real != realPath(path) + file.substr(path.size()))
        continue;
      if (const std::optional<Evidence> evidence = sifter.judge(real))
        files.try_emplace(file, *evidence);
    }
  }
  return files;
}

bool looksLikeScript(const LoadedFile& file, Evidence evidence) {
  if (evidence == Evidence::Certain)
    return true;
  size_t words = 0;
  size_t looseWords = 0;
  size_t entries = 0;
  bool hasBlock = false;
  const SyntaxNode* word = nullptr;
  for (const SyntaxNode& node : file.tree.root().children()) {
    // `scripted_effect name = { }` starts with a bare word.
    if (word && !node.isBare() &&
        !hasLineEnd(file.tree.text.substr(word->valueEnd, node.keyBegin - word->valueEnd)))
      --looseWords;
    word = node.op == Operator::None && node.isScalar() ? &node : nullptr;
    ++(word ? words : entries);
    looseWords += word ? 1 : 0;
    hasBlock |= node.isBlock() && node.op == Operator::Equal;
  }
  // A file with errors is only reported, so a few loose words need not rule it out.
  return words <= entries &&
         (evidence == Evidence::Place || (hasBlock && (looseWords == 0 || !file.diagnostics.empty())));
}

} // namespace bsm
