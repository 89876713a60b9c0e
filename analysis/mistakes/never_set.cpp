#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// The games set names in more ways than can be listed, so any other word of that spelling is taken to.
bool mayBeSet(Name name, const Mod& mod) {
  return mod.names->gameWrites(name) ||
         mod.names->timesWritten(name) > mod.names->count(name, Mention::Is::Read);
}

/// Authors set such a switch by hand.
bool isForConsole(llvm::StringRef word) {
  return llvm::any_of(llvm::split(word, '_'), [](llvm::StringRef syllable) {
    return syllable.equals_insensitive("debug") || syllable.equals_insensitive("test");
  });
}

void checkReads(Report& report) {
  const Mod& mod = report.mod;
  for (const NameIndex::File& file : report.names.files)
    for (const Mention& read : file.names.mentions) {
      if (read.is != Mention::Is::Read || mayBeSet(read.name, mod) || report.text(read.range).contains('$'))
        continue;
      const llvm::StringRef word = report.text(read.range);
      if (isForConsole(word))
        continue;
      Finding& finding =
          report.addFor(word, read.range, "`{}` is read here, but nothing sets or saves it", word);
      finding.fits = [](const Mod& checked, llvm::StringRef meant) { return mayBeSet(Name(meant), checked); };
      finding.doubtful = finding.mayBeElsewhere = !report.knowsAllNames();
      finding.mayBeMade = true;
    }
}

const DiagnosticKind kNeverSetKind{
    "never-set", Severity::Warning, "A variable, flag or saved scope is read, and nothing sets it.",
    R"(The name stands nowhere in the mod or the game but where it is read or removed, and no argument makes it. A name
with `debug` or `test` in it is taken to be set from the console. If another mod sets it, load that with `--base` or allow the warning.

Needs: the game; without it, the name must be a near miss or start with one of the mod's `prefixes`.)"};

} // namespace

const Mistake mistake::kNeverSet{&kNeverSetKind, nullptr, checkReads};

} // namespace bsm::games
