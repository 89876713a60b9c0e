#include "frontend/workspace.h"

#include "frontend/games/cost/cost_rules.h"
#include "frontend/games/index/game_indexer.h"
#include "frontend/games/names/name_index.h"
#include "frontend/games/stored/knowledge_source.h"
#include "frontend/language/checker.h"
#include "frontend/language/large_stack.h"
#include "frontend/language/wasm_blocks.h"
#include "frontend/project/digest.h"
#include "frontend/project/ignored_files.h"
#include "frontend/project/model_reader.h"
#include "frontend/project/own_indexer.h"
#include "frontend/source/listing.h"
#include "frontend/syntax/csv.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

bool shapesModel(Content content) {
  return content == Content::Schema || content == Content::Setup || content == Content::Modifier;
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

/// The program of a game built on bsm, which lasts until the schema, the setup or a modifier is edited.
struct Checked {
  Checked(const Project& project, const FileStore& store, const Definitions& definitions, uint64_t revision)
      : modelRevision(revision), model(program, Vocabulary(Vocabulary::Dialect::Own)), saved(program),
        context{project, store, definitions, model, saved, program}, checker(context) {
    program.settings = project.settings;
    program.languages.assign(project.languages.begin(), project.languages.end());
    std::ranges::stable_partition(program.languages, [](std::string_view name) { return name == "english"; });
    program.wantedLanguages = project.lint.languages;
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
  /// The game's files that are loaded as empty; see ProjectOptions::skipsLearntFiles.
  std::vector<FileId> skipped;
  Diagnostics diagnostics;

  void noteChange(const std::string& path, bool mayHaveComeOrGone);
  void loadFiles();
  void checkOwnGame();
  void checkModOfExistingGame();
  void learnGame();
  void finishDiagnostics();
};

void Workspace::State::noteChange(const std::string& path, bool mayHaveComeOrGone) {
  const FileId id = store.find(path);
  const bool steersLoading = id && store.sources[id].isManifest();
  layoutChanged |= steersLoading || (mayHaveComeOrGone && !(id && store.exists(path)));
}

void Workspace::State::loadFiles() {
  if (layoutChanged || (lessonChanged && !skipped.empty())) {
    layoutChanged = true;
    lessonChanged = false;
    loaded.reset();
    // Their empty text must not be taken for the game's.
    if (!std::exchange(skipped, {}).empty())
      store.keepOnly({});
    loaded = std::make_unique<Loaded>(discoverProject(options, store));
    for (const ProjectFile& file : loaded->project.files)
      loaded->files.push_back(file.id);
    store.keepOnly(loaded->files);
    if (options.skipsLearntFiles)
      loaded->knowledge = games::recallAndSkipFiles(loaded->project, store, options.cacheFolder, skipped);
  }
  // If a file cannot be read, it may be gone.
  layoutChanged = true;
  store.load(loaded->files);
  layoutChanged = false;
  diagnostics = loaded->project.diagnostics;
  for (const ProjectFile& file : loaded->project.files) {
    SourceFile& source = *store.sources.files[file.id];
    source.package = file.package;
    source.relativePath = file.relativePath;
    source.reported = file.reported;
    if (file.content != Content::Ignored)
      llvm::append_range(diagnostics, store[file.id].syntaxErrors);
  }
}

void Workspace::State::learnGame() {
  if (!std::exchange(lessonChanged, false) && loaded->knowledge)
    return;
  loaded->knowledge = games::obtainKnowledge(loaded->project, store, options.cacheFolder);
  loaded->names = games::NameIndex();
  loaded->costRules.reset();
}

void Workspace::State::checkModOfExistingGame() {
  const Project& project = loaded->project;
  games::GameIndexer indexer(project, store);
  std::vector<uint32_t> changedNames;
  runSideBySide([&] { changedNames = loaded->definitions.update(project, store, indexer); },
                [&] { learnGame(); });
  games::Mod& mod = loaded->mod.emplace(project, store, loaded->definitions, *loaded->knowledge);
  mod.names = &loaded->names;
  if (!loaded->costRules)
    loaded->costRules.emplace(project);
  runSideBySide([&] { loaded->costRules->update(mod, changedNames); }, [&] { loaded->names.update(mod); });
  loaded->costRules->program.findings = project.findings;
  findForeignHeaders(project, store, loaded->costRules->program.findings);
  // Excluding a file hides its errors only here, where nothing is built from it.
  std::erase_if(diagnostics,
                [&](const Diagnostic& found) { return !store.sources[found.range.file].reported; });
}

void Workspace::State::checkOwnGame() {
  const Project& project = loaded->project;
  OwnIndexer indexer(project, store);
  std::vector<uint32_t> changedNames = loaded->definitions.update(project, store, indexer);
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
  llvm::append_range(checked->program.findings.conflicts, indexer.conflicts);
  findForeignHeaders(project, store, checked->program.findings);

  for (const ProjectFile& file : project.files)
    if (file.content != Content::Ignored)
      llvm::append_range(diagnostics, store[file.id].constantErrors);
  llvm::append_range(diagnostics, loaded->definitions.diagnostics);
  llvm::append_range(diagnostics, indexer.duplicates);
  llvm::append_range(diagnostics, checked->modelDiagnostics);
  checked->checker.check(std::move(changedNames), diagnostics);
  checked->program.wasm = readWasmBlocks(checked->context, diagnostics);
  dropNamesOfUnreadFiles(diagnostics, store.sources);
}

/// In order of place, and one for each.
void Workspace::State::finishDiagnostics() {
  IdVector<FileId, size_t> order(store.sources.files.size());
  for (const auto [position, id] : llvm::enumerate(loaded->files))
    order[id] = position;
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
  state_->noteChange(absolute, comesOrGoes && (isGameFileName(absolute) || isSheetName(absolute)));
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
  onLargeStack([&] { project().profile ? state_->checkModOfExistingGame() : state_->checkOwnGame(); });
  state_->finishDiagnostics();
}

const games::Mod* Workspace::mod() const { return state_->loaded->mod ? &*state_->loaded->mod : nullptr; }
const Sources& Workspace::sources() const { return state_->store.sources; }
const Program& Workspace::program() const {
  return state_->loaded->costRules ? state_->loaded->costRules->program : context().program;
}
const Project& Workspace::project() const { return state_->loaded->project; }
const LintSettings& Workspace::lintSettings() const { return project().lint; }
const Diagnostics& Workspace::diagnostics() const { return state_->diagnostics; }
const CheckContext& Workspace::context() const {
  if (mod())
    throw Failure("a mod for an existing game runs in that game; bsm can only check it");
  return state_->loaded->checked->context;
}
FileId Workspace::findFile(const std::string& path) const { return state_->store.find(absolutePath(path)); }

std::optional<CompleteProgram> Workspace::completeProgram() const {
  return mod() || !diagnostics().empty() ? std::nullopt : std::optional(CompleteProgram(program()));
}

ContentDigests Workspace::contentDigests() const {
  return digestContent(project(), state_->store, context().model.sheetDigests);
}

std::vector<std::string> Workspace::inputs() const {
  std::vector<std::string> paths = project().otherInputs;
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
    Model model(program, Vocabulary(Vocabulary::Dialect::Own));
    Diagnostics known;
    ModelReader{project, state_->store, model, known, &inspection}.read(context().definitions);
  } else {
    onLargeStack([&] { state_->loaded->checked->checker.inspect(inspection); });
  }
  return inspection;
}

} // namespace bsm
