#include "cli/lsp/open_project.h"

#include "backend/compile.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>

namespace bsm::lsp {
namespace {

/// Of scripts, texts, the interface, descriptors, script_docs logs and wasm modules.
constexpr std::string_view kWatchedExtensions[] = {"bsm", "txt",  "yml", "gui",  "gfx",
                                                   "mod", "json", "log", "wasm", "wat"};

constexpr size_t kMostRulesAnalyzedAtOnce = 5'000;

/// The one stretch in which two texts differ.
class TextChange {
public:
  TextChange(std::string_view before, std::string_view after)
      : begin_(std::ranges::mismatch(before, after).in1 - before.begin()),
        growth_(after.size() - before.size()) {
    const auto tail = before.substr(begin_) | std::views::reverse;
    end_ =
        begin_ + (tail.end() - std::ranges::mismatch(tail, after.substr(begin_) | std::views::reverse).in1);
  }

  /// False if the range's own text has changed.
  bool move(SourceRange& range) const {
    if (range.end <= begin_)
      return true;
    const bool follows = range.begin >= end_;
    range.begin += growth_;
    range.end += growth_;
    return follows;
  }

private:
  uint32_t begin_;
  uint32_t end_;
  /// Wraps round if the text shrank.
  uint32_t growth_;
};

/// A report names a cause once, with its other places as notes. An editor marks each of them.
Diagnostics atEveryPlace(const Diagnostics& folded) {
  Diagnostics all;
  for (const Diagnostic& found : folded) {
    // Some rules' findings in one file are folded too. Each such note quotes a name of its own.
    const bool foldsByFile = llvm::is_contained(
        {kMissingText, std::string_view("never-set"), std::string_view("duplicate")}, found.kind->name);
    const auto isPlace = [&](const Note& note) {
      return note.message == games::kAlsoHere ||
             (foldsByFile && note.range.file == found.range.file && llvm::is_contained(note.message, '`'));
    };
    Diagnostic place = found;
    std::erase_if(place.notes, isPlace);
    all.push_back(place);
    for (const Note& note : llvm::make_filter_range(found.notes, isPlace)) {
      place = {found.kind,
               note.range,
               note.message == games::kAlsoHere ? place.message : note.message,
               place.notes,
               {},
               note.range.end - note.range.begin == found.range.end - found.range.begin ? found.suggestion
                                                                                        : "",
               found.severity};
      all.push_back(place);
    }
  }
  return all;
}

} // namespace

bool OpenProject::covers(const std::string& path) const {
  return llvm::any_of(roots_, [&](const std::string& folder) { return isAtOrBeneath(path, folder); }) ||
         workspace_.findFile(path);
}

void OpenProject::setText(const std::string& path, std::optional<std::string> text) {
  if (text ? !covers(path) && failure.empty() : !overlaid_.contains(path))
    return;
  const bool comesOrGoes = text ? overlaid_.insert(path).second : overlaid_.erase(path) != 0;
  workspace_.setOverlay(path, std::move(text));
  // Typing in a mod that stands in a game's folder is nothing to the game's other mods.
  if (comesOrGoes || workspace_.findFile(path) || !failure.empty())
    noteChange(path);
}

/// Which folders a project covers is known only once it has loaded.
bool OpenProject::takeUnseenDocuments() {
  const size_t seen = overlaid_.size();
  for (const auto& [path, document] : documents_)
    if (isLocalPath(path) && !overlaid_.contains(path))
      setText(path, document.bytes());
  return overlaid_.size() != seen;
}

/// Editors report every file, those of version control too, and an unknown one makes a project load anew.
bool OpenProject::mayRead(const std::string& path) const {
  if (llvm::StringRef(path).contains("/.git/"))
    return false;
  if (llvm::is_contained(kWatchedExtensions, llvm::StringRef(path).rsplit('.').second.lower()) ||
      llvm::sys::fs::is_directory(path))
    if (covers(path) || !failure.empty())
      return true;
  return llvm::any_of(inputs_, [&](const std::string& input) { return isAtOrBeneath(input, path); });
}

void OpenProject::changedOnDisk(const std::string& path) {
  if (!mayRead(path))
    return;
  workspace_.fileChanged(path);
  noteChange(path);
}

bool OpenProject::lookAtDisk(llvm::function_ref<bool(const std::string&)> isWatched) {
  std::vector<std::string> paths;
  std::ranges::remove_copy_if(inputs_, std::back_inserter(paths), isWatched);
  const std::vector<std::string> changed = disk_.changesAmong(paths);
  for (const std::string& path : changed) {
    workspace_.fileChanged(path);
    noteChange(path);
  }
  return !changed.empty();
}

void OpenProject::noteChange(const std::string& path) {
  checked_ = false;
  const FileId file = workspace_.findFile(path);
  (file ? versions_[file] : layoutVersion_) = newVersion();
  if (file && !warnings_.empty())
    earlierTexts_.try_emplace(file, workspace_.sources()[file].text());
}

uint64_t OpenProject::newVersion() {
  static uint64_t versions = 0;
  return ++versions;
}

void OpenProject::moveWarnings() {
  const Sources& sources = workspace_.sources();
  std::map<FileId, TextChange> changes;
  for (const auto& [file, text] : std::exchange(earlierTexts_, {}))
    if (sources.files[file])
      changes.try_emplace(file, text, sources[file].text());
  const auto isLost = [&](SourceRange& range) {
    const auto change = changes.find(range.file);
    return range.file &&
           (!sources.files[range.file] || (change != changes.end() && !change->second.move(range)));
  };
  Diagnostics kept;
  for (Diagnostic& warning : warnings_) {
    Diagnostic moved{warning.kind, warning.range, std::move(warning.message), {}, {}, {}, warning.severity};
    for (Note& note : warning.notes)
      if (!isLost(note.range))
        moved.notes.push_back(std::move(note));
    if (!isLost(moved.range))
      kept.push_back(std::move(moved));
  }
  warnings_ = std::move(kept);
}

void OpenProject::check() {
  try {
    workspace_.check();
    errors_ = findErrors(workspace_);
    language_ = ide::Language::of(workspace_, std::move(language_));
    roots_ = language_->roots();
    inputs_ = workspace_.inputs();
    failure.clear();
  } catch (const Failure& cause) {
    failure = cause.what();
    // The cause is in what it read when it last loaded, or in one of its manifests.
    std::error_code error;
    for (llvm::sys::fs::directory_iterator entry(root, error), end; !error && entry != end;
         entry.increment(error))
      inputs_.push_back(absolutePath(entry->path()));
    inputs_.push_back(root);
    llvm::sort(inputs_);
    inputs_.erase(llvm::unique(inputs_), inputs_.end());
  }
}

bool OpenProject::refresh() {
  if (checked_)
    return failure.empty();
  analyzed_ = false;
  takeUnseenDocuments();
  do {
    check();
  } while (takeUnseenDocuments());
  checked_ = true;
  moveWarnings();
  return failure.empty();
}

const Analyzer& OpenProject::analysis() {
  if (!std::exchange(analyzed_, true)) {
    analyzer_.analyze(workspace_);
    warnings_ = atEveryPlace(analyzer_.diagnostics());
  }
  return analyzer_;
}

bool OpenProject::owesSlowAnalysis() const {
  const Program& program = workspace_.program();
  return !analyzed_ && program.calleesFirst.size() + program.unreached.size() > kMostRulesAnalyzedAtOnce;
}

Diagnostics OpenProject::diagnostics() const {
  Diagnostics all = errors_;
  llvm::append_range(all, warnings_);
  return all;
}

} // namespace bsm::lsp
