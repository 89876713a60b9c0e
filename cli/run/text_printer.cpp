#include "cli/run/open_game.h"
#include "cli/run/run_printer.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/WithColor.h>

namespace bsm {
namespace {

class TextPrinter : public RunPrinter {
public:
  using RunPrinter::RunPrinter;

  void printDay(const DayReport& report) override {
    if (report.day > 0)
      printHeading(report);
    else if (!report.log.empty() || !report.errors.empty() || !report.commands.empty())
      out_ << "start\n";
    printHappenings(report);
  }

  void printMigration(const Migration& migration, const DayReport& report) override {
    const std::string changes = llvm::join(migration.changes, "; ");
    out_ << printable("migration: " + (changes.empty() ? "nothing has changed" : changes)) << '\n';
    for (const auto& [kind, name, count, reason] : migration.losses)
      llvm::WithColor(out_, llvm::raw_ostream::YELLOW)
          << printable(formatted("  lost {} {} ({}): {}", kind, name, count, reason)) << '\n';
    for (const std::string& action : migration.actions)
      out_ << printable("  ran " + action) << '\n';
    printHappenings(report);
  }

  void finish(const std::optional<Difference>&) override {
    game_.forEachWaitingEvent(/*withText=*/false, [&](const WaitingEvent& waiting) {
      out_ << printable(formatted("{} waits for {} until day {}", game_.bundle().entries[waiting.event].name,
                                  game_.spell(waiting.country), waiting.timeoutDay))
           << '\n';
    });
    if (daysOverTarget_ > 0)
      out_ << formatted("{} {} took longer than step_target_ms = {}\n", daysOverTarget_,
                        daysOverTarget_ == 1 ? "day" : "days",
                        game_.bundle().settings.stepTargetMs->toString());
    if (scriptCount_)
      printScripts();
    out_.flush();
  }

private:
  void printHappenings(const DayReport& report) {
    for (const auto& [player, type, result, reason] : report.commands) {
      out_ << printable(formatted("  command {} from {}: {}", type, player, nameOf(result))) << '\n';
      if (!reason.empty())
        out_ << "    " << printable(reason) << '\n';
    }
    for (const std::string& line : report.log)
      out_ << "  " << printable(line) << '\n';
    if (report.logDropped > 0)
      out_ << "  (" << report.logDropped << " more lines of log)\n";
    for (const ScriptError& error : report.errors)
      llvm::WithColor(out_, llvm::raw_ostream::RED) << "  " << describe(error, game_) << '\n';
  }

  void printHeading(const DayReport& report) {
    out_ << formatted("day {:<4} {:8.2f} ms  {}", report.day, report.ms, checksum());
    if (report.moves.requests > 0)
      out_ << formatted("  moved {} people", report.moves.people);
    if (isOverTarget(report)) {
      llvm::WithColor(out_, llvm::raw_ostream::YELLOW) << "  over target";
      ++daysOverTarget_;
    }
    out_ << '\n';
  }

  void printScripts() {
    const std::vector<Script> scripts = dearestScripts();
    size_t width = std::string_view("script").size();
    for (const Script& script : scripts)
      width = std::max(width, script.entry->name.size());
    out_ << formatted("\n{:<7}  {:<{}}  {:>12}  {:>14}  {:>12}  {:>12}  batched\n", "kind", "script", width,
                      "calls", "members", "max members", "time");
    for (const auto& [entry, cost] : scripts)
      out_ << formatted("{:<7}  {:<{}}  {:>12}  {:>14}  {:>12}  {:9.2f} ms{}\n", nameOf(entry->kind),
                        printable(entry->name), width, cost.calls, cost.members, cost.maxMembers, cost.ms,
                        entry->wasm ? formatted("  {} fuel", cost.fuel) : batching(cost));
  }

  std::string batching(const ScriptCost& cost) const {
    std::string text = formatted("  {:>6}%", static_cast<int>(100 * cost.batchedShare()));
    if (const ScriptCost::Hindrance* hindrance = cost.worstHindrance()) {
      const Bundle& bundle = game_.bundle();
      text += "  ";
      if (const SiteId site = hindrance->site)
        text +=
            printable(formatted("{}:{}: ", bundle.files[bundle.sites[site].file], bundle.sites[site].line));
      text += hindrance->why;
    }
    return text;
  }

  llvm::raw_ostream& out_ = llvm::outs();
  uint64_t daysOverTarget_ = 0;
};

} // namespace

std::unique_ptr<RunPrinter> makeTextPrinter(const Game& game, std::optional<size_t> scriptCount) {
  return std::make_unique<TextPrinter>(game, scriptCount);
}

} // namespace bsm
