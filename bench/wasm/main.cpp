// Times the system of samples/hearth/mods/prospects as a wasm mod, as a script, and as the same C compiled
// natively.

#include "backend/compile.h"
#include "bench/wasm/native.h"
#include "frontend/workspace.h"
#include "runtime/game.h"
#include "support/failure.h"
#include "support/stopwatch.h"

#include <llvm/Support/raw_ostream.h>

#include <random>

namespace bsm::bench {
namespace {

constexpr uint32_t kProvinces = 27'357;
constexpr uint32_t kGroups = 1'000'000;
constexpr int kDays = 15;
const std::string kHearth = BSM_SOURCE_DIR "/samples/hearth";

/// A fifth of the groups seek work, and half of the provinces have a better neighbor. With `churn` there are
/// more groups, of no people, which go as the game starts: so serials have gaps, as they do in a long game.
Columns makeColumns(bool churn) {
  std::mt19937 random(1);
  Columns columns;
  for (uint32_t province = 0; province < kProvinces; ++province) {
    columns["province.market_access"].push_back(random() % Fixed::kScale);
    columns["province.destination"].push_back(random() % kProvinces);
  }
  for (uint32_t groups = 0; groups < kGroups;) {
    const bool empty = churn && random() % 3 == 0;
    columns["pop.size"].push_back(empty ? 0 : 1'000 + random() % 10'000);
    columns["pop.location"].push_back(random() % kProvinces);
    columns["pop.seeking_work"].push_back(!empty && random() % 5 == 0);
    groups += !empty;
  }
  return columns;
}

/// Hearth with this mod, on these rows. Of its rules, only the mod's system runs.
SharedBundle makeBundle(const std::string& mod, const Columns& columns) {
  Workspace workspace({.path = kHearth, .mods = {mod}});
  workspace.setOverlay(
      kHearth + "/actions/bench.bsm",
      "cull = { on_start = yes  scope = pop  trigger = { size = 0 }  effect = { destroy = yes } }");
  workspace.check();
  Bundle bundle = compile(workspace).bundle;
  for (EntryPoint& entry : bundle.entries) {
    entry.every = entry.name.ends_with("seek_better_markets");
    entry.onStart = entry.name == "cull";
  }
  for (const FieldId id : bundle.schema.fields.ids()) {
    const Field& field = bundle.schema.fields[id];
    std::vector<int64_t>& cells = bundle.setup.columns[id] = {};
    if (const auto found = columns.find(qualifiedName(bundle.schema, id)); found != columns.end()) {
      for (const int64_t value : found->second)
        cells.push_back(field.type.kind == Type::Kind::Int ? Fixed::whole(value).raw : value);
      bundle.setup.rowNames[field.table].resize(cells.size());
    }
  }
  return std::make_shared<VerifiedBundle>(std::move(bundle));
}

/// The least time of any day.
class Contestant {
public:
  Contestant(const std::string& mod, const Columns& columns)
      : game_(makeBundle(mod, columns), {.threads = 1}) {}

  uint64_t step() {
    const DayReport& report = game_.step();
    if (!report.errors.empty())
      throw Failure("{}", report.errors.front().message);
    ms = std::min(ms, report.ms - report.movesMs);
    return report.moves.requests;
  }

  double ms = INFINITY;

private:
  Game game_;
};

void measure(bool churn) {
  const Columns columns = makeColumns(churn);
  Contestant wasm(BSM_SAMPLE_MOD, columns);
  Contestant script(kHearth + "/mods/prospects_script", columns);
  loadNative(columns);
  double nativeMs = INFINITY;
  for (int day = 1; day <= kDays; ++day) {
    const uint64_t requests = wasm.step();
    const bool scriptAgrees = script.step() == requests;
    const Stopwatch clock;
    const uint64_t nativeRequests = runNative(Settings().portionRows);
    nativeMs = std::min(nativeMs, clock.ms());
    // The native side applies no moves, so only its first day is the same.
    if (!scriptAgrees || (day == 1 && nativeRequests != requests))
      throw Failure("the requests of day {} differ", day);
  }
  llvm::outs() << formatted("{:<20} {:9.2f} {:9.2f} {:9.2f} {:13.2f}x\n",
                            churn ? "serials with gaps" : "a new game", nativeMs, wasm.ms, script.ms,
                            wasm.ms / nativeMs);
}

} // namespace
} // namespace bsm::bench

int main() try {
  llvm::outs() << "ms a day                native      wasm    script  wasm / native\n";
  bsm::bench::measure(/*churn=*/false);
  bsm::bench::measure(/*churn=*/true);
} catch (const std::exception& error) {
  llvm::errs() << error.what() << '\n';
  return 1;
}
