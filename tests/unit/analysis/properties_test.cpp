#include "analysis/analyzer.h"
#include "analysis/edits.h"
#include "backend/compile.h"
#include "runtime/game.h"
#include "tests/unit/analysis/scan_game.h"

#include <doctest/doctest.h>
#include <llvm/Support/raw_ostream.h>

namespace bsm::test {
namespace {

struct Project {
  explicit Project(const GameFiles& files) : folder(files), workspace({.path = folder.path}) { check(); }

  void check() {
    workspace.check();
    REQUIRE_MESSAGE(workspace.diagnostics().empty(), workspace.diagnostics().front().message);
    analyzer.analyze(workspace);
  }

  Game start() const {
    return Game(std::make_shared<const VerifiedBundle>(compile(workspace).bundle),
                {.threads = 1, .measureScripts = true});
  }

  /// Calls `compare` with each entry point's figures in the model and in a run.
  void measure(int days, llvm::function_ref<void(const cost::EntryCost&, const ScriptCost&)> compare) const {
    Game game = start();
    while (game.day() < days)
      game.step();
    const IdVector<EntryId, ScriptCost> measured = game.costs();
    for (const cost::EntryCost& line : analyzer.costs().entries()) {
      const std::string_view name = workspace.program().rule(line.entry->rule).name;
      CAPTURE(name);
      const auto& entries = game.bundle().entries;
      REQUIRE(std::ranges::count(entries, name, &EntryPoint::name) == 1);
      compare(line, measured[EntryId(std::ranges::find(entries, name, &EntryPoint::name) - entries.begin())]);
    }
  }

  /// The tables and the number of script errors after some days.
  std::string outcome() const {
    Game game = start();
    uint64_t errors = 0;
    while (game.day() < 6)
      for (const ScriptError& error : game.step().errors)
        errors += error.count;
    std::string text = std::to_string(errors);
    llvm::raw_string_ostream out(text);
    game.dump(out);
    return text;
  }

  GameFolder folder;
  Workspace workspace;
  Analyzer analyzer;
};

TEST_CASE("measured members never pass the bound") {
  unsigned reached = 0;
  const auto compare = [&](const cost::EntryCost& line, const ScriptCost& run) {
    REQUIRE(line.membersBound);
    CHECK(static_cast<double>(run.maxMembers) <= *line.membersBound);
    reached += run.maxMembers > 0 && static_cast<double>(run.maxMembers) == *line.membersBound;
  };
  for (uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Project(randomGame(seed, {.restructures = false, .faults = false, .groups = 60})).measure(8, compare);
    Project(scanGame(seed, ScanGame::Shifting)).measure(4, compare);
    Project(scanGame(seed, ScanGame::Renewing)).measure(4, compare);
  }
  // A bound that no run came near would prove little.
  CHECK(reached > 20);
}

TEST_CASE("where every test passes and collections are even, the estimate is within 10%") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Project(scanGame(seed, ScanGame::Even))
        .measure(200, [](const cost::EntryCost& line, const ScriptCost& run) {
          const double average = static_cast<double>(run.members) / static_cast<double>(run.calls);
          CHECK(std::abs(line.membersPerRun - average) <= average / 10);
        });
  }
}

TEST_CASE("fixes never change a run's result, and an analyzer that is kept agrees with a new one") {
  size_t fixes = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Project project(scanGame(seed, ScanGame::Fixable));
    const std::string before = project.outcome();
    for (FixedFiles fixed;
         (fixed = applyFixes(project.workspace.sources(), project.analyzer.diagnostics())).fixes > 0;) {
      fixes += fixed.fixes;
      for (const auto& [file, text] : fixed.texts)
        project.workspace.setOverlay(project.workspace.sources()[file].path, text);
      project.check();
      Analyzer fresh;
      fresh.analyze(project.workspace);
      CHECK(project.analyzer.diagnostics() == fresh.diagnostics());
    }
    CHECK(project.outcome() == before);
  }
  CHECK(fixes > 200);
}

} // namespace
} // namespace bsm::test
