#include "analysis/mistakes/linter.h"

#include "analysis/mistakes/verdict.h"
#include "frontend/games/learn/learn.h"
#include "support/parallel.h"

namespace bsm::games {
namespace {

constexpr const Mistake* kMistakes[] = {
#define BSM_MISTAKE(constant) &mistake::constant,
#include "analysis/mistakes/mistakes.def"
#undef BSM_MISTAKE
};

std::vector<Finding> checkFile(const Mod& mod, const ProjectFile& file) {
  std::vector<Finding> findings;
  Report report(mod, findings);
  report.file = &file;
  forEachStatementAndCall(mod, file, [&](const Statement& statement, const Expansion* expansion) {
    if (statement.node->isError() || (expansion && !usesParameter(statement)))
      return;
    report.statement = &statement;
    report.expansion = expansion;
    for (const Mistake* mistake : kMistakes) {
      report.rule = mistake->kind;
      if (mistake->checkStatement)
        mistake->checkStatement(statement, report);
    }
    if (!statement.parent)
      report.topBefore = statement.reading->includer ? nullptr : statement.node;
  });
  return findings;
}

std::vector<Finding> checkText(const Mod& mod, const ProjectFile& file) {
  std::vector<Finding> findings;
  Report report(mod, findings);
  for (const Mistake* mistake : kMistakes) {
    report.rule = mistake->kind;
    if (mistake->checkText)
      mistake->checkText(file, report);
  }
  return findings;
}

std::vector<Finding> checkMod(const Mod& mod) {
  std::vector<Finding> findings;
  Report report(mod, findings);
  for (const Mistake* mistake : kMistakes) {
    report.rule = mistake->kind;
    if (mistake->checkMod)
      mistake->checkMod(report);
  }
  return findings;
}

} // namespace

struct Linter::File {
  uint64_t stamp = 0;
  std::vector<Finding> findings;
  uint64_t revision = 0;
  std::vector<Finding> ofText;
};

Linter::Linter() = default;
Linter::~Linter() = default;

Diagnostics Linter::check(const Mod& mod, const std::function<bool(Diagnostic&)>& admit) {
  const std::vector<ProjectFile>& all = mod.project.files;
  files_.resize(all.size());
  std::vector<size_t> stale;
  std::vector<size_t> edited;
  for (const auto [at, file] : llvm::enumerate(all)) {
    const bool checked = file.reported && !file.hidden && isResolved(file) &&
                         !mod.project.profile->files.art.holds(file.path());
    if (const uint64_t stamp = checked ? mod.names->files[at].stamp : 0;
        std::exchange(files_[at].stamp, stamp) != stamp) {
      files_[at].findings.clear();
      if (checked)
        stale.push_back(at);
    }
    if (const uint64_t revision = file.reported ? mod.store[file.id].revision : 0;
        std::exchange(files_[at].revision, revision) != revision)
      edited.push_back(at);
  }
  const auto checkFiles = [&] {
    forEachInParallel(stale.size(),
                      [&](size_t at) { files_[stale[at]].findings = checkFile(mod, all[stale[at]]); });
    forEachInParallel(edited.size(),
                      [&](size_t at) { files_[edited[at]].ofText = checkText(mod, all[edited[at]]); });
  };
  std::vector<Finding> ofMod;
  runSideBySide([&] { ofMod = checkMod(mod); }, checkFiles);

  std::vector<const Finding*> findings;
  for (const File& file : files_) {
    llvm::append_range(findings, llvm::make_pointer_range(file.findings));
    llvm::append_range(findings, llvm::make_pointer_range(file.ofText));
  }
  llvm::append_range(findings, llvm::make_pointer_range(ofMod));
  return giveVerdict(std::move(findings), mod, admit);
}

std::vector<const DiagnosticKind*> allMistakes() {
  std::vector<const DiagnosticKind*> kinds{&kOtherPatch};
  for (const Mistake* mistake : kMistakes)
    if (!llvm::is_contained(allErrors(), mistake->kind) && !llvm::is_contained(kinds, mistake->kind))
      kinds.push_back(mistake->kind);
  return kinds;
}

} // namespace bsm::games
