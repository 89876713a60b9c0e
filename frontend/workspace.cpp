#include "frontend/workspace.h"

#include "frontend/check/checker.h"
#include "frontend/check/large_stack.h"
#include "frontend/check/wasm_blocks.h"
#include "frontend/games/cost/cost_rules.h"
#include "frontend/games/index/game_indexer.h"
#include "frontend/games/learn/learn.h"
#include "frontend/games/names/name_index.h"
#include "frontend/project/digest.h"
#include "frontend/project/ignored_files.h"
#include "frontend/project/model_reader.h"
#include "frontend/project/own_indexer.h"
#include "frontend/source/listing.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

bool shapesModel(Content content) {
  return content == Content::Schema || content == Content::Setup || content == Content::Modifier;
}

Vocabulary vocabularyOf(const Project& project) {
  return project.profile ? project.profile->vocabulary : Vocabulary(Vocabulary::Dialect::Own);
}

/// What a file in the wrong encoding defines is unknown elsewhere, and that is no further mistake.
void dropNamesOfUnreadFiles(Diagnostics& diagnostics, const Sources& sources) {
  std::string unread;
  for (const Diagnostic& found : diagnostics)
    if (found.kind == &error::kEncoding)
      std::ranges::remove_copy(sources[found.range.file].text(), std::back_inserter(unread), '\0');
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(unread, words, " \t\r\n={}\"\xFF\xFE");
  const llvm::DenseSet<llvm::StringRef> names(llvm::from_range, words);
  std::erase_if(diagnostics, [&](const Diagnostic& found) {
    if (found.kind != &error::kUnknownName)
      return false;
    const llvm::StringRef word = sources.text(found.range);
    return names.contains(word) || names.contains(word.split('_').second) ||
           names.contains(word.substr(word.find_last_of(".:") + 1));
  });
}

/// The program, which lasts until the schema, the setup or a modifier is edited.
struct Checked {
  Checked(const Project& project, const FileStore& store, const Definitions& definitions, uint64_t revision)
      : modelRevision(revision), model(program, vocabularyOf(project)), saved(program),
        context{project, store, definitions, model, saved, program}, checker(context) {
    program.open = project.profile != nullptr;
    program.settings = project.settings;
    ModelReader{project, store, model, modelDiagnostics}.read(definitions);
  }

  uint64_t modelRevision;
  Diagnostics modelDiagnostics;
  Program program;
  Model model;
  SavedNames saved;
  CheckContext context;
  Checker checker;
};

/// The project, which lasts until a file comes or goes or a manifest is edited.
struct Loaded {
  Project project;
  std::vector<FileId> files;
  Definitions definitions;
  std::unique_ptr<Checked> checked;
  /// Of an existing game. It lasts until a file that it was learnt from is saved.
  std::unique_ptr<games::Knowledge> knowledge;
  games::NameIndex names;
  std::optional<games::Mod> mod;
  std::optional<games::CostRules> costRules;
};

} // namespace

struct Workspace::State {
  ProjectOptions options;
  FileStore store;
  std::unique_ptr<Loaded> loaded;
  bool layoutChanged = true;
  /// A file that the game was learnt from has been saved.
  bool lessonChanged = false;
  Diagnostics diagnostics;

  void noteChange(const std::string& path, bool mayHaveComeOrGone);
  void loadFiles();
  void checkRules();
  void learnGame();
  void finishDiagnostics();
};

void Workspace::State::noteChange(const std::string& path, bool mayHaveComeOrGone) {
  const FileId id = store.find(path);
  const bool steersLoading = id && store.sources[id].isManifest();
  layoutChanged |= steersLoading || (mayHaveComeOrGone && !(id && store.exists(path)));
}

void Workspace::State::loadFiles() {
  if (layoutChanged) {
    loaded.reset();
    loaded = std::make_unique<Loaded>(discoverProject(options, store));
    for (const ProjectFile& file : loaded->project.files)
      loaded->files.push_back(file.id);
    store.keepOnly(loaded->files);
  }
  // If a file cannot be read, it may be gone.
  layoutChanged = true;
  store.load(loaded->files);
  layoutChanged = false;
  for (const ProjectFile& file : loaded->project.files) {
    SourceFile& source = *store.sources.files[file.id];
    source.package = file.package;
    source.relativePath = file.relativePath;
    source.reported = file.reported;
  }
}

void Workspace::State::learnGame() {
  if (std::exchange(lessonChanged, false) || !loaded->knowledge) {
    loaded->knowledge = games::learn(loaded->project, store);
    loaded->names = games::NameIndex();
    loaded->costRules.reset();
  }
  loaded->mod.emplace(loaded->project, store, loaded->definitions, *loaded->knowledge).names = &loaded->names;
  loaded->names.update(*loaded->mod);
}

void Workspace::State::checkRules() {
  const Project& project = loaded->project;
  OwnIndexer own(project, store);
  std::optional<games::GameIndexer> ofGame;
  std::vector<uint32_t> changedNames = loaded->definitions.update(
      project, store, project.profile ? static_cast<Indexer&>(ofGame.emplace(project, store)) : own);
  if (project.profile)
    learnGame();
  uint64_t modelRevision = 0;
  for (const ProjectFile& file : project.files)
    if (shapesModel(file.content))
      modelRevision = std::max(modelRevision, store[file.id].revision);
  std::unique_ptr<Checked>& checked = loaded->checked;
  if (!checked || checked->modelRevision != modelRevision) {
    checked.reset();
    checked = std::make_unique<Checked>(project, store, loaded->definitions, modelRevision);
  }
  checked->program.findings = project.findings;
  findForeignHeaders(project, store, checked->program.findings);
  llvm::append_range(checked->program.findings.conflicts, own.conflicts);

  diagnostics = project.diagnostics;
  for (const ProjectFile& file : project.files) {
    if (file.content == Content::Ignored)
      continue;
    llvm::append_range(diagnostics, store[file.id].syntaxErrors);
    // The existing games have constants that all files share, and numbers of other ranges.
    if (!project.profile)
      llvm::append_range(diagnostics, store[file.id].constantErrors);
  }
  llvm::append_range(diagnostics, loaded->definitions.diagnostics);
  llvm::append_range(diagnostics, own.duplicates);
  llvm::append_range(diagnostics, checked->modelDiagnostics);
  if (loaded->mod) {
    if (!loaded->costRules)
      loaded->costRules.emplace(project);
    loaded->costRules->update(*loaded->mod, changedNames);
    loaded->costRules->program.findings = checked->program.findings;
  }
  checked->checker.check(std::move(changedNames), diagnostics);
  checked->program.wasm = readWasmBlocks(checked->context, diagnostics);
}

/// In order of place, and one for each. Excluding a file hides its errors only where nothing is built from
/// it.
void Workspace::State::finishDiagnostics() {
  dropNamesOfUnreadFiles(diagnostics, store.sources);
  IdVector<FileId, size_t> order(store.sources.files.size());
  for (const auto [position, id] : llvm::enumerate(loaded->files))
    order[id] = position;
  if (loaded->project.profile)
    std::erase_if(diagnostics,
                  [&](const Diagnostic& found) { return !store.sources[found.range.file].reported; });
  const auto place = [&](const Diagnostic& found) {
    return std::pair(order[found.range.file], found.range.begin);
  };
  std::ranges::stable_sort(diagnostics, {}, place);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, place).begin(), diagnostics.end());
}

Workspace::Workspace(ProjectOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Workspace::~Workspace() = default;

void Workspace::setOverlay(const std::string& path, std::optional<std::string> text) {
  const std::string absolute = absolutePath(path);
  const bool comesOrGoes = text.has_value() != state_->store.overlays().contains(absolute);
  state_->store.setOverlay(absolute, std::move(text));
  state_->noteChange(absolute, comesOrGoes && isGameFileName(absolute));
}

void Workspace::fileChanged(const std::string& path) {
  const std::string absolute = absolutePath(path);
  state_->store.markChanged(absolute);
  if (const FileId id = state_->store.find(absolute); id && state_->loaded && state_->loaded->knowledge)
    state_->lessonChanged |= !state_->loaded->knowledge->fromGame || !state_->store.sources[id].reported;
  state_->noteChange(absolute, /*mayHaveComeOrGone=*/true);
}

void Workspace::check() {
  state_->loadFiles();
  onLargeStack([&] { state_->checkRules(); });
  state_->finishDiagnostics();
}

const games::Mod* Workspace::mod() const { return state_->loaded->mod ? &*state_->loaded->mod : nullptr; }
const Sources& Workspace::sources() const { return state_->store.sources; }
const Program& Workspace::program() const {
  return state_->loaded->costRules ? state_->loaded->costRules->program : context().program;
}
const LintSettings& Workspace::lintSettings() const { return context().project.lint; }
const Diagnostics& Workspace::diagnostics() const { return state_->diagnostics; }
const CheckContext& Workspace::context() const { return state_->loaded->checked->context; }
FileId Workspace::findFile(const std::string& path) const { return state_->store.find(absolutePath(path)); }

std::optional<CompleteProgram> Workspace::completeProgram() const {
  return program().open || !diagnostics().empty() ? std::nullopt : std::optional(CompleteProgram(program()));
}

ContentDigests Workspace::contentDigests() const { return digestContent(context().project, state_->store); }

std::vector<std::string> Workspace::inputs() const {
  std::vector<std::string> paths = context().project.otherInputs;
  for (const FileId id : state_->loaded->files)
    paths.push_back(state_->store.path(id));
  for (const WasmBlock& block : program().wasm)
    paths.push_back(block.path);
  return paths;
}

Inspection Workspace::inspect(FileId file) {
  Inspection inspection{file};
  const Project& project = context().project;
  if (llvm::any_of(project.files, [&](const ProjectFile& known) {
        return known.id == file && shapesModel(known.content);
      })) {
    Program program;
    Model model(program, vocabularyOf(project));
    Diagnostics known;
    ModelReader{project, state_->store, model, known, &inspection}.read(context().definitions);
  } else {
    onLargeStack([&] { state_->loaded->checked->checker.inspect(inspection); });
  }
  return inspection;
}

} // namespace bsm
