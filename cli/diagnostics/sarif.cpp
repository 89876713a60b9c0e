#include "cli/diagnostics/json.h"
#include "cli/uri.h"
#include "support/text.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

/// SARIF reads `{0}` as a placeholder.
std::string withDoubledBraces(std::string_view text) {
  std::string doubled;
  for (const char byte : text)
    doubled.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  return doubled;
}

/// It reads `[text](target)` as a link, unless the brackets are escaped.
Json messageOf(std::string_view text) { return {{"text", withDoubledBraces(withBackslashes(text, "[]\\"))}}; }

Json artifactOf(Places& places, FileId file) { return {{"uri", uriOfPath(places.path(file))}}; }

Json regionOf(const Sources& sources, SourceRange range) {
  const LineColumn begin = sources.begin(range);
  const LineColumn end = sources.end(range);
  return {{"startLine", begin.line},
          {"startColumn", begin.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

Json locationOf(Places& places, SourceRange range) {
  return {
      {"physicalLocation",
       {{"artifactLocation", artifactOf(places, range.file)}, {"region", regionOf(places.sources, range)}}}};
}

Json fixOf(Places& places, const std::vector<TextEdit>& edits) {
  llvm::MapVector<FileId, Json> replacements;
  for (const TextEdit& edit : edits)
    replacements[edit.range.file].push_back({{"deletedRegion", regionOf(places.sources, edit.range)},
                                             {"insertedContent", {{"text", edit.text}}}});
  Json changes;
  for (const auto& [file, inFile] : replacements)
    changes.push_back({{"artifactLocation", artifactOf(places, file)}, {"replacements", inFile}});
  return {{"artifactChanges", changes}};
}

Json resultOf(Places& places, const Diagnostic& diagnostic, size_t ruleIndex) {
  Json result{{"ruleId", diagnostic.kind->name},
              {"ruleIndex", ruleIndex},
              {"level", severityName(diagnostic.severity)}};
  std::string message = fullMessage(diagnostic);
  if (diagnostic.range.file)
    result["locations"].push_back(locationOf(places, diagnostic.range));
  for (const Note& note : diagnostic.notes) {
    if (!note.range.file) {
      message += '\n' + note.message;
      continue;
    }
    Json& related = result["relatedLocations"];
    Json location = locationOf(places, note.range);
    location.update({{"id", related.size()}, {"message", messageOf(note.message)}});
    related.push_back(std::move(location));
  }
  result["message"] = messageOf(message);
  if (!diagnostic.fix.empty())
    result["fixes"].push_back(fixOf(places, diagnostic.fix));
  return result;
}

Json ruleOf(const DiagnosticKind& kind) {
  const std::string help = withDoubledBraces(kind.help);
  // GitHub shows at most 1,024 characters of it, so it stops after the help's first paragraph.
  std::string description =
      std::string(kind.summary) + ' ' + llvm::StringRef(kind.help).trim().split("\n\n").first.str();
  std::ranges::replace(description, '\n', ' ');
  return {{"id", kind.name},
          {"shortDescription", messageOf(kind.summary)},
          {"fullDescription", messageOf(description)},
          {"help", {{"text", help}, {"markdown", help}}},
          {"defaultConfiguration", {{"level", severityName(kind.severity)}}}};
}

void printLog(llvm::raw_ostream& out, Json rules, Json run) {
  run["tool"]["driver"] = {{"name", "bsm"}, {"version", BSM_VERSION}, {"rules", std::move(rules)}};
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  printJson(out, log);
}

} // namespace

void renderSarif(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources) {
  Places places = Places::inRepository(sources);
  llvm::DenseMap<const DiagnosticKind*, size_t> indexes;
  Json rules = Json::array();
  Json run{{"columnKind", "unicodeCodePoints"}, {"results", Json::array()}};
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto [known, added] = indexes.try_emplace(diagnostic.kind, rules.size());
    if (added)
      rules.push_back(ruleOf(*diagnostic.kind));
    run["results"].push_back(resultOf(places, diagnostic, known->second));
  }
  printLog(out, std::move(rules), std::move(run));
}

void renderSarifFailure(llvm::raw_ostream& out, std::string_view message) {
  Json invocation{{"executionSuccessful", false}};
  invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", messageOf(message)}});
  Json run{{"results", Json::array()}};
  run["invocations"].push_back(std::move(invocation));
  printLog(out, Json::array(), std::move(run));
}

} // namespace bsm
