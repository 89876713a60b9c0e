#include "runtime/game.h"

#include "runtime/batch/kernels.h"
#include "runtime/day/scheduler.h"
#include "runtime/save/save.h"
#include "runtime/state/checksums.h"
#include "runtime/state/dump.h"

namespace bsm {

Game::Game(SharedBundle bundle, const GameOptions& options)
    : state_(std::make_unique<GameState>(std::move(bundle))) {
  state_->seed = options.seed;
  state_->world.populate(state_->bundle.setup);
  scheduler_ = std::make_unique<Scheduler>(*state_, options);
  scheduler_->start();
}

Game::Game(SharedBundle bundle, std::string_view save, const GameOptions& options)
    : state_(std::make_unique<GameState>(std::move(bundle))) {
  restoreSave(*state_, save);
  scheduler_ = std::make_unique<Scheduler>(*state_, options);
}

Game::Game(std::unique_ptr<GameState> state, const GameOptions& options)
    : state_(std::move(state)), scheduler_(std::make_unique<Scheduler>(*state_, options)) {}

Game Game::migrate(SharedBundle bundle, std::string_view save, const GameOptions& options) {
  auto state = std::make_unique<GameState>(std::move(bundle));
  Migration migration = migrateSave(*state, save);
  Game game(std::move(state), options);
  game.scheduler_->runActions(migration.actions);
  game.migration_ = std::move(migration);
  return game;
}

Game::Game(Game&&) noexcept = default;
Game& Game::operator=(Game&&) noexcept = default;
Game::~Game() = default;

void Game::restart(uint64_t seed) {
  state_->clear();
  migration_.reset();
  state_->seed = seed;
  state_->world.populate(state_->bundle.setup);
  scheduler_->start();
}

void Game::submit(Command command) { state_->commands.push_back(std::move(command)); }

const DayReport& Game::step() {
  scheduler_->step();
  return report();
}

const DayReport& Game::report() const { return scheduler_->report(); }
Evaluation Game::evaluate(EntryId probe, Slot row) { return scheduler_->evaluate(probe, row); }

const Bundle& Game::bundle() const { return state_->bundle; }
const World& Game::world() const { return state_->world; }
int64_t Game::day() const { return state_->day; }
uint64_t Game::seed() const { return state_->seed; }
bool Game::isStopped(const WasmModule& module) const { return state_->isStopped(module); }
bool Game::ironman() const { return state_->players.ironman; }

std::string Game::rowId(TableId table, Slot row) const {
  return state_->rowId(table, world().rows(table).serials[row]);
}
std::string Game::pathOf(RowRef row) const { return state_->pathOf(row); }
Slot Game::findRow(TableId table, std::string_view id) const { return state_->findRow(table, id); }

std::vector<WaitingEvent> Game::waitingEvents() const { return scheduler_->waitingEvents(); }

std::vector<PlayerReport> Game::players() const {
  const Players& players = state_->players;
  std::map<std::string_view, std::vector<std::string>> countries;
  if (const TableId playable = bundle().schema.playable) {
    const Rows& rows = world().rows(playable);
    rows.forEach([&](Slot row) {
      countries[players.controllerOf(rows.serials[row])].push_back(rowId(playable, row));
    });
  }
  std::vector<PlayerReport> reports;
  reports.reserve(players.byName.size());
  for (const auto& [name, player] : players.byName)
    reports.push_back({name, player.role, std::move(countries[name])});
  return reports;
}

IdVector<EntryId, ScriptCost> Game::costs() const { return scheduler_->costs(); }

uint64_t Game::checksum() const {
  uint64_t sum = 0;
  for (const auto& [name, value] : partChecksums())
    sum += stableHash(hashText(name), value);
  return sum;
}

std::vector<PartChecksum> Game::partChecksums() const { return hashParts(*state_); }
std::string Game::save() const { return encodeSave(*state_); }
void Game::dump(llvm::raw_ostream& out) const { dumpWorld(*state_, out); }

std::vector<std::string> instructionSets() {
  std::vector<std::string> names;
  for (const Kernels* kernels : availableKernels())
    names.emplace_back(kernels->name);
  return names;
}

} // namespace bsm
