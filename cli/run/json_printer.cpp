#include "cli/diagnostics/json.h"
#include "cli/run/run_printer.h"
#include "runtime/bundle/mod_set.h"

namespace bsm {
namespace {

/// To the nanosecond, which keeps the digits few.
double rounded(double ms) { return std::round(ms * 1e6) / 1e6; }

class JsonPrinter : public RunPrinter {
public:
  using RunPrinter::RunPrinter;

  void printDay(const DayReport& report) override {
    const int64_t day = report.day;
    if (day > 0) {
      const auto [requests, people, shortfall] = report.moves;
      days_.push_back({{"day", day},
                       {"ms", rounded(report.ms)},
                       {"over_target", isOverTarget(report)},
                       {"checksum", checksum()},
                       {"moves", {{"requests", requests}, {"people", people}, {"short", shortfall}}},
                       {"moves_ms", rounded(report.movesMs)},
                       {"log_dropped", report.logDropped}});
    }
    for (const std::string& line : report.log)
      log_.push_back({{"day", day}, {"text", line}});
    logDropped_ += report.logDropped;
    for (const auto& [kind, siteId, message, count] : report.errors) {
      const Site& site = game_.bundle().sites[siteId];
      errors_.push_back({{"day", day},
                         {"kind", nameOf(kind)},
                         {"message", message},
                         {"file", game_.bundle().files[site.file]},
                         {"line", site.line},
                         {"column", site.column},
                         {"count", count}});
    }
    for (const auto& [player, type, result] : report.commands)
      commands_.push_back({{"day", day}, {"player", player}, {"type", type}, {"result", nameOf(result)}});
  }

  void finish(const std::optional<Difference>& difference) override {
    Json document{{"version", 1},
                  {"day", game_.day()},
                  {"checksum", checksum()},
                  {"mod_set", ModSet::of(game_.bundle()).digest()},
                  {"ironman", game_.ironman()},
                  {"days", std::move(days_)},
                  {"waiting", waiting()},
                  {"log", std::move(log_)},
                  {"log_dropped", logDropped_},
                  {"errors", std::move(errors_)},
                  {"commands", std::move(commands_)},
                  {"players", players()},
                  {"mods", mods()}};
    if (scriptCount_)
      document["scripts"] = scripts();
    if (difference)
      document["difference"] = {{"day", difference->day}, {"parts", difference->parts}};
    printJson(llvm::outs(), document);
    llvm::outs().flush();
  }

private:
  Json waiting() const {
    Json events = Json::array();
    for (const auto& [country, event, options, timeoutDay] : game_.waitingEvents())
      events.push_back(
          {{"country", country}, {"event", event}, {"options", options}, {"timeout_day", timeoutDay}});
    return events;
  }

  Json players() const {
    Json players = Json::object();
    for (const auto& [name, role, countries] : game_.players())
      players[name] = {{"role", nameOf(role)}, {"countries", countries}};
    return players;
  }

  Json mods() const {
    Json mods = Json::object();
    for (const ContentDigest& package : game_.bundle().packages | std::views::drop(1))
      mods[package.name] = {{"stopped", false}};
    for (const WasmModule& module : game_.bundle().modules)
      mods[game_.bundle().packages[module.package].name]["stopped"] = game_.isStopped(module);
    return mods;
  }

  Json scripts() const {
    Json scripts = Json::array();
    for (const auto& [entry, cost] : dearestScripts()) {
      scripts.push_back({{"kind", nameOf(entry->kind)},
                         {"name", entry->name},
                         {"calls", cost.calls},
                         {"members", cost.members},
                         {"max_members", cost.maxMembers},
                         {"ms", rounded(cost.ms)}});
      if (entry->wasm)
        scripts.back()["fuel"] = cost.fuel;
    }
    return scripts;
  }

  Json days_ = Json::array();
  Json log_ = Json::array();
  Json errors_ = Json::array();
  Json commands_ = Json::array();
  uint64_t logDropped_ = 0;
};

} // namespace

std::unique_ptr<RunPrinter> makeJsonPrinter(const Game& game, std::optional<size_t> scriptCount) {
  return std::make_unique<JsonPrinter>(game, scriptCount);
}

} // namespace bsm
