#include "cli/diagnostics/json.h"
#include "cli/json_text.h"
#include "cli/run/run_printer.h"
#include "cli/run/spool.h"
#include "runtime/bundle/mod_set.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {
namespace {

/// To the nanosecond, which keeps the digits few.
double rounded(double ms) { return std::round(ms * 1e6) / 1e6; }

Json toJson(const Migration& migration) {
  Json losses = Json::array();
  for (const auto& [kind, name, count, reason] : migration.losses)
    losses.push_back({{"kind", kind}, {"name", name}, {"count", count}, {"reason", reason}});
  return {{"changes", migration.changes}, {"losses", std::move(losses)}, {"actions", migration.actions}};
}

/// An array of the document that grows with the run, and so is kept as text: an item to a line.
class LongArray {
public:
  void add(const Json& item) { addText(jsonText(item)); }
  void addText(std::string_view item) {
    text_.append(text_.empty() ? "\n    " : ",\n    ");
    text_.append(item);
  }

  void printTo(llvm::raw_ostream& out) const {
    text_.printTo(out << '[');
    out << (text_.empty() ? "]" : "\n  ]");
  }

private:
  Spool text_;
};

class JsonPrinter : public RunPrinter {
public:
  using RunPrinter::RunPrinter;

  void printDay(const DayReport& report) override {
    const int64_t day = report.day;
    if (day > 0) {
      const auto [requests, people, shortfall] = report.moves;
      days_.add({{"day", day},
                 {"ms", rounded(report.ms)},
                 {"over_target", isOverTarget(report)},
                 {"checksum", checksum()},
                 {"moves", {{"requests", requests}, {"people", people}, {"short", shortfall}}},
                 {"moves_ms", rounded(report.movesMs)},
                 {"log_dropped", report.logDropped}});
    }
    addHappenings(report);
  }

  void printMigration(const Migration&, const DayReport& report) override { addHappenings(report); }

  void finish(const std::optional<Difference>& difference) override {
    const LongArray waiting = waitingEvents();
    Json rest{{"version", 1},
              {"day", game_.day()},
              {"checksum", checksum()},
              {"mod_set", ModSet::of(game_.bundle()).digest()},
              {"ironman", game_.ironman()},
              {"log_dropped", logDropped_},
              {"players", players()},
              {"mods", mods()}};
    if (scriptCount_)
      rest["scripts"] = scripts();
    if (const Migration* migration = game_.migration())
      rest["migration"] = toJson(*migration);
    if (difference)
      rest["difference"] = {{"day", difference->day}, {"parts", difference->parts}};
    llvm::raw_ostream& out = llvm::outs();
    out << llvm::StringRef(jsonText(rest, 2)).drop_back(std::string_view("\n}").size());
    const auto print = [&](std::string_view key, const LongArray& array) {
      array.printTo(out << ",\n  \"" << key << "\": ");
    };
    print("days", days_);
    print("waiting", waiting);
    print("log", log_);
    print("errors", errors_);
    print("commands", commands_);
    out << "\n}\n";
    out.flush();
  }

private:
  void addHappenings(const DayReport& report) {
    const int64_t day = report.day;
    addLog(report);
    logDropped_ += report.logDropped;
    for (const auto& [kind, siteId, row, message, count] : report.errors) {
      const Site& site = game_.bundle().sites[siteId];
      errors_.add({{"day", day},
                   {"kind", nameOf(kind)},
                   {"message", message},
                   {"file", game_.bundle().files[site.file]},
                   {"line", site.line},
                   {"column", site.column},
                   {"row", game_.pathOf(row)},
                   {"count", count}});
    }
    for (const auto& [player, type, result, reason] : report.commands) {
      Json command{{"day", day}, {"player", player}, {"type", type}, {"result", nameOf(result)}};
      if (!reason.empty())
        command["reason"] = reason;
      commands_.add(command);
    }
  }

  void addLog(const DayReport& report) {
    // Most lines are said many times.
    llvm::DenseMap<llvm::StringRef, std::string> items;
    for (const std::string& line : report.log) {
      std::string& item = items[line];
      if (item.empty())
        item = jsonText(Json{{"day", report.day}, {"text", line}});
      log_.addText(item);
    }
  }

  LongArray waitingEvents() const {
    LongArray events;
    game_.forEachWaitingEvent(/*withText=*/true,
                              [&](const WaitingEvent& event) { events.add(describeEvent(event)); });
    return events;
  }

  Json describeEvent(const WaitingEvent& event) const {
    Json saved = Json::object();
    for (const auto& [name, value] : event.saved)
      saved[game_.bundle().savedNames[name]] = describeValue(value);
    Json choices = Json::array();
    for (const auto& [name, isAvailable, text] : event.choices)
      choices.push_back({{"name", name}, {"text", text}, {"available", isAvailable}});
    return {{"country", game_.spell(event.country)},
            {"event", game_.bundle().entries[event.event].name},
            {"options", event.availableOptions()},
            {"timeout_day", event.timeoutDay},
            {"id", event.id},
            {"row", game_.pathOf(event.row)},
            {"saved", std::move(saved)},
            {"title", event.title ? Json(*event.title) : Json()},
            {"desc", event.desc ? Json(*event.desc) : Json()},
            {"choices", std::move(choices)}};
  }

  Json describeValue(TypedValue value) const {
    if (value.type.isNumeric())
      return Json::parse(game_.spell(value));
    if (value.type.kind == Type::Kind::Bool)
      return value.value != 0;
    return value.type.isLink() && value.value == Setup::kEmptyLink ? Json() : Json(game_.show(value));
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

  Json describeHindrance(const ScriptCost::Hindrance& hindrance) const {
    Json json{{"reason", hindrance.why}, {"file", nullptr}, {"line", nullptr}};
    if (hindrance.site) {
      const Site& site = game_.bundle().sites[hindrance.site];
      json["file"] = game_.bundle().files[site.file];
      json["line"] = site.line;
    }
    return json;
  }

  Json scripts() const {
    Json scripts = Json::array();
    for (const auto& [entry, cost] : dearestScripts()) {
      scripts.push_back({{"kind", nameOf(entry->kind)},
                         {"name", entry->name},
                         {"calls", cost.calls},
                         {"members", cost.members},
                         {"max_members", cost.maxMembers},
                         {"ms", rounded(cost.ms)},
                         {"batched", rounded(cost.batchedShare())}});
      if (const ScriptCost::Hindrance* hindrance = cost.worstHindrance())
        scripts.back()["not_batched"] = describeHindrance(*hindrance);
      if (entry->wasm)
        scripts.back()["fuel"] = cost.fuel;
    }
    return scripts;
  }

  LongArray days_;
  LongArray log_;
  LongArray errors_;
  LongArray commands_;
  uint64_t logDropped_ = 0;
};

} // namespace

std::unique_ptr<RunPrinter> makeJsonPrinter(const Game& game, std::optional<size_t> scriptCount) {
  return std::make_unique<JsonPrinter>(game, scriptCount);
}

} // namespace bsm
