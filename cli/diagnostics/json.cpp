#include "cli/diagnostics/json.h"

#include "cli/json_text.h"

namespace bsm {
namespace {

void addRange(Json& object, Places& places, SourceRange range) {
  addPlace(object, places, range);
  if (!range.file)
    return;
  const LineColumn end = places.sources.end(range);
  object["end_line"] = end.line;
  object["end_column"] = end.column;
}

Json toJson(const Diagnostic& diagnostic, Places& places) {
  Json result;
  result["severity"] = severityName(diagnostic.severity);
  result["rule"] = diagnostic.kind->name;
  result["message"] = fullMessage(diagnostic);
  addRange(result, places, diagnostic.range);
  Json& notes = result["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) {
    Json& item = notes.emplace_back();
    item["message"] = note.message;
    // Advice stands at its diagnostic, so that every note has a place.
    addPlace(item, places, note.range.file ? note.range : diagnostic.range);
  }
  Json& edits = result["fix"] = Json::array();
  for (const TextEdit& edit : diagnostic.fix) {
    Json& item = edits.emplace_back();
    addRange(item, places, edit.range);
    item["text"] = edit.text;
  }
  if (!diagnostic.suggestion.empty())
    result["suggestion"] = diagnostic.suggestion;
  return result;
}

} // namespace

void printJson(llvm::raw_ostream& out, const Json& document) { out << jsonText(document, 2) << '\n'; }

void addPlace(Json& object, Places& places, SourceRange range) {
  if (!range.file) {
    object.update({{"file", nullptr}, {"line", nullptr}, {"column", nullptr}});
    return;
  }
  const LineColumn at = places.sources.begin(range);
  object["file"] = places.path(range.file);
  object["line"] = at.line;
  object["column"] = at.column;
}

void renderJson(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources) {
  Places places(sources);
  Json document{{"version", 1}, {"diagnostics", Json::array()}};
  for (const Diagnostic& diagnostic : diagnostics)
    document["diagnostics"].push_back(toJson(diagnostic, places));
  printJson(out, document);
}

void renderJsonFailure(llvm::raw_ostream& out, std::string_view message) {
  printJson(out, {{"version", 1}, {"error", message}, {"diagnostics", Json::array()}});
}

} // namespace bsm
