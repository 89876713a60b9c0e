#include "runtime/game.h"

#include "runtime/batch/kernels.h"
#include "runtime/day/scheduler.h"
#include "runtime/save/save.h"
#include "runtime/state/checksums.h"
#include "runtime/state/dump.h"
#include "runtime/state/host_writes.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>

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

Judgement Game::apply(const Command& command) { return scheduler_->apply(command); }
std::vector<ScriptError> Game::runProbe(EntryId probe, Slot row) { return scheduler_->runProbe(probe, row); }

void Game::writeColumn(FieldId field, uint32_t key, const void* cells) {
  writeEngineColumn(state_->world, field, key, cells);
}

Evaluation Game::evaluate(EntryId query, Slot row) const {
  return scheduler_->queries().evaluate(query, row);
}
Evaluation Game::explain(EntryId query, Slot row) const { return scheduler_->queries().explain(query, row); }

std::vector<ScriptError> Game::evaluateColumn(EntryId query, std::span<int64_t> values) const {
  return scheduler_->queries().evaluateColumn(query, values);
}

bool Game::wouldPass(const Command& command) const {
  return scheduler_->queries().passes(ruleOn(*state_, command));
}
Judgement Game::judge(const Command& command) const {
  return scheduler_->queries().judge(ruleOn(*state_, command));
}

Preview Game::preview(const Command& command) const {
  const Ruling ruling = ruleOn(*state_, command);
  if (ruling.result != CommandResult::Ok)
    throw Failure("the command would be refused: {}", ruling.reason);
  if (!ruling.effect)
    throw Failure("`{}` has no preview, since it is not a script", command.type);
  return scheduler_->queries().preview(ruling);
}

void Game::forEachWaitingEvent(bool withText, llvm::function_ref<void(WaitingEvent)> visit) const {
  scheduler_->queries().forEachWaitingEvent(withText, visit);
}

std::vector<WaitingEvent> Game::waitingEvents(bool withText) const {
  std::vector<WaitingEvent> events;
  forEachWaitingEvent(withText, [&](WaitingEvent event) { events.push_back(std::move(event)); });
  return events;
}

std::string_view Game::plainText(std::string_view key) const { return scheduler_->queries().plainText(key); }

void Game::setLanguage(std::string_view name) {
  const std::vector<std::string>& languages = bundle().languages;
  const auto found = llvm::find(languages, name);
  if (found == languages.end())
    throw Failure("the game has no text in `{}`{}{}", name, languages.empty() ? "" : ", only in ",
                  llvm::join(languages, ", "));
  scheduler_->queries().language = found - languages.begin();
}

size_t Game::language() const { return scheduler_->queries().language; }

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

std::string Game::spell(TypedValue value) const { return state_->spell(value); }
std::string Game::show(std::optional<TypedValue> value) const { return state_->show(value); }

std::string Game::describe(const ScriptError& error) const {
  const Site& site = bundle().sites[error.site];
  const std::string row = error.row.table == kWorld ? "" : "on " + pathOf(error.row);
  const std::string note =
      error.count > 1 ? formatted("{} times{}", error.count, row.empty() ? "" : ", first " + row) : row;
  return formatted("{}:{}:{}: error[{}]: {}{}", bundle().files[site.file], site.line, site.column,
                   nameOf(error.kind), error.message, note.empty() ? "" : " (" + note + ")");
}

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
