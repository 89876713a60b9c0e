#include "tests/fuzz/targets.h"

#include "analysis/analyzer.h"
#include "backend/compile.h"
#include "frontend/format/formatter.h"
#include "frontend/profile/script_docs.h"
#include "frontend/project/project.h"
#include "frontend/source/load.h"
#include "runtime/game.h"
#include "support/archive.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>

namespace bsm::fuzz {
namespace {

const std::string kGame = BSM_SOURCE_DIR "/tests/fixtures/game";

void require(bool holds, const char* promise) {
  if (!holds)
    throw std::logic_error(promise);
}

/// Nothing where the input is refused with a message, as bad input should be.
template <typename Work>
auto unlessRefused(Work work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Failure&) {
    return std::nullopt;
  }
}

/// Asks for all that a game can tell, and holds it to its promise about saves.
void play(Game& game, const SharedBundle& bundle) {
  game.submit({"alice", "choose_country", {{"country", "red"}}});
  for (int day = 0; day < 4; ++day) {
    for (const WaitingEvent& event : game.waitingEvents(/*withText=*/true))
      game.submit({"alice", "choose_option", {{"id", std::to_string(event.id)}, {"option", "take"}}});
    game.submit({"alice", "raze", {{"country", "red"}, {"target", formatted("p{}", day)}}});
    game.step();
  }
  game.players();
  game.dump(llvm::nulls());
  // A forged bundle may give two things one name, and a save then cannot tell them apart.
  unlessRefused([&] { return Game(bundle, game.save(), {.threads = 1}).checksum(); });
}

/// With a checksum that fits, and its own version if that is one that is read.
std::string reseal(FileFormat format, llvm::StringRef file) {
  const size_t frame = seal(format, "").size();
  const size_t header = format.magic.size() + sizeof(format.version);
  if (file.size() < frame)
    return seal(format, "");
  format.version = std::clamp(versionOf(file), format.oldest, format.version);
  return seal(format, file.substr(header, file.size() - frame));
}

SharedBundle compileFixture(const std::vector<std::string>& mods) {
  ProjectOptions options{.path = kGame};
  for (const std::string& mod : mods)
    options.mods.push_back(joinPath(kGame + "/mods", mod));
  Workspace workspace(options);
  workspace.check();
  return std::make_shared<VerifiedBundle>(compile(workspace).bundle);
}

void layOver(Workspace& workspace, const std::string& root, llvm::StringRef section) {
  const auto [path, text] = section.split('\n');
  const auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '/' || c == '.'; };
  // The game's own manifest stays, since its limits keep each run short.
  if (llvm::all_of(path, isPlain) && path.contains('/') && !path.contains("..") && !path.contains("project"))
    workspace.setOverlay(joinPath(root, path), text.str());
}

} // namespace

void parser(std::string_view input) {
  const LoadedFile file = loadText(FileId(0), "input.bsm", input);
  for (const Diagnostic& diagnostic : file.diagnostics) {
    require(diagnostic.range.begin <= diagnostic.range.end && diagnostic.range.end <= input.size(),
            "a diagnostic lies within its file");
    file.source->lines().position(diagnostic.range.end);
  }
  if (file.diagnostics.empty()) {
    const LoadedFile formatted = loadText(FileId(0), "input.bsm", formatScript(file.source->text()));
    require(formatted.diagnostics.empty() && formatted.tree.nodes.size() == file.tree.nodes.size(),
            "formatting keeps the tree");
  }
}

void checker(std::string_view input) {
  ProjectOptions options{.path = kGame};
  if (llvm::StringRef text = input; text.consume_front("--- game "))
    options.game = text.split('\n').first;
  else if (text.contains("--- mods/host/"))
    options.mods = {options.path + "/mods/host"};
  Workspace workspace(options);
  const std::string sections = '\n' + std::string(input);
  for (const llvm::StringRef section : llvm::split(sections, "\n--- "))
    layOver(workspace, options.path, section);
  if (!unlessRefused([&] { return workspace.check(), true; }))
    return;
  Analyzer().analyze(workspace);
  if (!workspace.completeProgram() || !findErrors(workspace).empty())
    return;
  const SharedBundle bundle = loadBundle(encodeBundle(compile(workspace).bundle));
  Game game(bundle, {.threads = 1});
  play(game, bundle);
  require(Game(bundle, game.save(), {.threads = 1}).checksum() == game.checksum(), "a save resumes exactly");
}

void scriptDocs(std::string_view input) {
  static const Profile kProfile = [] {
    Workspace workspace({.path = kGame, .game = "vic3"});
    workspace.check();
    return *workspace.project().profile;
  }();
  ScriptDocs docs;
  unlessRefused([&] {
    parseScriptDocs(input.starts_with('{') ? "docs.json" : "docs.log", input, docs);
    Profile profile = kProfile;
    applyScriptDocs(docs, profile);
    return true;
  });
}

void bundle(std::string_view input) {
  const auto verified = unlessRefused([&] {
    Bundle decoded = decodeBundle(reseal(kBundleFormat, input));
    // A bundle may ask for any amount of time within its limits.
    for (const LimitKey& key : kLimitKeys)
      decoded.settings.limits.*key.value = std::min<uint64_t>(decoded.settings.limits.*key.value, 10'000);
    return std::make_shared<const VerifiedBundle>(std::move(decoded));
  });
  if (auto game = verified ? unlessRefused([&] { return Game(*verified, {.threads = 1}); }) : std::nullopt)
    play(*game, *verified);
}

void save(std::string_view input) {
  static const std::array kBundles{compileFixture({}), compileFixture({"host"}),
                                   compileFixture({"trade", "host"})};
  const std::string bytes = reseal(kSaveFormat, input);
  for (const SharedBundle& bundle : kBundles) {
    std::optional<Game> game = unlessRefused([&] { return Game::migrate(bundle, bytes, {.threads = 1}); });
    if (!game)
      continue;
    require(Game(bundle, game->save(), {.threads = 1}).checksum() == game->checksum(),
            "a migrated game can be saved and loaded");
    play(*game, bundle);
  }
}

void names(std::string_view input) {
  llvm::SmallString<128> temporary;
  int descriptor = -1;
  require(!llvm::sys::fs::createTemporaryFile("bsm", "names", descriptor, temporary), "a file can be made");
  const llvm::FileRemover remover(temporary);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << reseal(kNamesFormat, input);
  const std::string path(temporary);
  Workspace workspace(
      {.path = BSM_SOURCE_DIR "/tests/fixtures/learnt/mod", .bases = {path}, .previous = path});
  if (unlessRefused([&] { return workspace.check(), true; }))
    Analyzer().analyze(workspace);
}

} // namespace bsm::fuzz
