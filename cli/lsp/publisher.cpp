#include "cli/lsp/publisher.h"

#include <llvm/ADT/Hashing.h>

namespace bsm::lsp {
namespace {

/// Of all that toJson() goes by.
llvm::hash_code hashOf(const Diagnostic& found, const OpenProject& project) {
  const auto ofText = [&](const std::string& message, SourceRange range) {
    return llvm::hash_combine(message, range.file.index, range.file ? project.versionOf(range.file) : 0,
                              range.begin, range.end);
  };
  llvm::hash_code hash =
      llvm::hash_combine(found.kind, found.severity, found.suggestion, ofText(found.message, found.range));
  for (const Note& note : found.notes)
    hash = llvm::hash_combine(hash, ofText(note.message, note.range));
  return hash;
}

} // namespace

struct Publisher::Checked {
  const OpenProject& project;
  Diagnostics diagnostics;
  Locator locator;
};

/// What one file is to be told.
struct Publisher::Draft {
  /// Null unless it is open.
  Json version;
  /// Of a document that is in no project.
  Json syntaxErrors = Json::array();
  std::vector<std::pair<const Diagnostic*, Checked*>> found;

  uint64_t hash() const {
    llvm::hash_code all = llvm::hash_combine(std::hash<Json>()(version), std::hash<Json>()(syntaxErrors));
    for (const auto& [diagnostic, checked] : found)
      all = llvm::hash_combine(all, hashOf(*diagnostic, checked->project));
    return all;
  }

  Json parameters(const std::string& uri) const {
    Json list = syntaxErrors;
    // A game's files are read again with each of its mods that is open.
    std::map<std::pair<uint32_t, const DiagnosticKind*>, const Checked*> reporters;
    for (const auto& [diagnostic, checked] : found)
      if (reporters.try_emplace({diagnostic->range.begin, diagnostic->kind}, checked).first->second ==
          checked)
        list.push_back(toJson(*diagnostic, checked->locator));
    Json all{{"uri", uri}, {"diagnostics", std::move(list)}};
    if (!version.is_null())
      all["version"] = version;
    return all;
  }
};

void Publisher::publish(Haste haste) {
  if (!std::exchange(stale_, false) && (!owesWarnings_ || haste == Haste::Yes))
    return;
  owesWarnings_ = false;
  std::map<std::string, Draft> drafts = draftDocuments();
  std::list<Checked> projects = checkProjects(haste);
  for (Checked& checked : projects) {
    llvm::DenseMap<FileId, Draft*> byFile;
    for (const Diagnostic& found : checked.diagnostics) {
      Draft*& draft = byFile[found.range.file];
      if (!draft)
        draft = &drafts[checked.locator.uri(found.range.file)];
      draft->found.emplace_back(&found, &checked);
    }
  }
  send(drafts);
}

void Publisher::send(const std::map<std::string, Draft>& drafts) {
  for (const auto& [uri, report] : published_)
    if (!drafts.contains(uri))
      connection_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
  std::erase_if(published_, [&](const auto& report) { return !drafts.contains(report.first); });
  for (const auto& [uri, draft] : drafts) {
    Report& report = published_[uri];
    const uint64_t hash = draft.hash();
    if (report.hash == hash)
      continue;
    Json parameters = draft.parameters(uri);
    if (parameters != report.parameters)
      connection_.notify("textDocument/publishDiagnostics", parameters);
    report.hash = hash;
    report.parameters = std::move(parameters);
  }
}

std::map<std::string, Publisher::Draft> Publisher::draftDocuments() {
  std::map<std::string, Draft> drafts;
  for (const auto& [path, document] : session_.documents()) {
    Draft& draft = drafts[document.uri];
    draft.version = document.version;
    if (File file = session_.file(path); !file.project)
      for (const Diagnostic& error : file.syntaxErrors())
        draft.syntaxErrors.push_back(toJson(error, file.locator));
  }
  return drafts;
}

std::list<Publisher::Checked> Publisher::checkProjects(Haste haste) {
  std::erase_if(shownFailures_, [&](const auto& shown) {
    return llvm::none_of(session_.projects,
                         [&](const OpenProject& project) { return project.root == shown.first; });
  });
  std::list<Checked> checked;
  for (OpenProject& project : session_.projects) {
    const bool loaded = project.refresh();
    showFailure(project);
    if (!loaded)
      continue;
    if (haste == Haste::Yes && project.owesSlowAnalysis())
      owesWarnings_ = true;
    else
      project.analysis();
    checked.push_back(
        {project, project.diagnostics(), {session_.documents(), project.workspace().sources()}});
  }
  return checked;
}

void Publisher::showFailure(const OpenProject& project) {
  if (std::exchange(shownFailures_[project.root], project.failure) != project.failure &&
      !project.failure.empty())
    connection_.notify("window/showMessage",
                       {{"type", kErrorMessage}, {"message", "bsm: " + project.failure}});
}

} // namespace bsm::lsp
