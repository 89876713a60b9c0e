#include "cli/diagnostics/render.h"
#include "support/format.h"
#include "support/text.h"

namespace bsm {
namespace {

/// Percent-encodes the `special` characters, so that no text can end a command or start another.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char byte : text) {
    if (!special.contains(byte))
      result += byte;
    else
      result += formatted("%{:02X}", byte);
  }
  return printable(result);
}

} // namespace

void renderGithub(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources) {
  Places places = Places::inRepository(sources);
  for (const Diagnostic& diagnostic : diagnostics) {
    out << "::" << severityName(diagnostic.severity) << ' ';
    if (const SourceRange range = diagnostic.range; range.file) {
      const LineColumn begin = sources.begin(range);
      const LineColumn end = sources.end(range);
      out << formatted("file={},line={},endLine={},", escaped(places.path(range.file), "%\r\n:,"), begin.line,
                       end.line);
      // GitHub takes columns only within one line.
      if (begin.line == end.line)
        out << formatted("col={},endColumn={},", begin.column, end.column);
    }
    std::string message = fullMessage(diagnostic);
    for (const Note& note : diagnostic.notes)
      message += '\n' + (note.range.file ? places.label(note.range) + ": " : "") + note.message;
    out << "title=" << diagnostic.kind->name << "::" << escaped(message, "%\r\n") << '\n';
  }
}

} // namespace bsm
