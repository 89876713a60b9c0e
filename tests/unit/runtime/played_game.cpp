#include "tests/unit/runtime/played_game.h"

#include "backend/compile.h"
#include "cli/diagnostics/render.h"
#include "cli/run/open_game.h"
#include "frontend/syntax/parser.h"
#include "frontend/workspace.h"
#include "support/format.h"

#include <doctest/doctest.h>

namespace bsm::test {

uint64_t gameCount(uint64_t usual) {
  const char* wanted = std::getenv("BSM_TEST_GAMES");
  return wanted ? std::stoull(wanted) : usual;
}

CompiledGame::CompiledGame(const GameFiles& files) {
  const GameFolder folder(files);
  Workspace workspace({.path = folder.path});
  workspace.check();
  std::string errors;
  llvm::raw_string_ostream out(errors);
  renderText(out, workspace.diagnostics(), workspace.sources());
  REQUIRE(errors == "");
  // Through their bytes, so that nothing is lost in a bundle's file.
  optimised = loadBundle(encodeBundle(compile(workspace).bundle));
  plain = loadBundle(encodeBundle(compile(workspace, {.optimise = false}).bundle));
  Diagnostics mistakes;
  commands_ = readCommandsFile(parse(FileId(0), files.at("orders.commands")).tree, mistakes);
  REQUIRE(mistakes.empty());
}

std::string CompiledGame::step(Game& game) const {
  if (const auto today = commands_.find(game.day() + 1); today != commands_.end())
    for (const Command& command : today->second.atStart)
      game.submit(command);
  const DayReport& report = game.step();
  std::string text =
      formatted("day {}: {} requests, {} people, {} short, {} lines\n", report.day, report.moves.requests,
                report.moves.people, report.moves.shortfall, report.log.size() + report.logDropped);
  for (const DayReport::Outcome& outcome : report.commands)
    text += formatted("{} {}\n", outcome.type, nameOf(outcome.result));
  for (const ScriptError& error : report.errors)
    text += describe(error, game) + '\n';
  for (const auto& [name, value] : game.partChecksums())
    text += formatted("{} {:x}\n", name, value);
  return text;
}

} // namespace bsm::test
