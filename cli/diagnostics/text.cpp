#include "support/text.h"

#include "cli/diagnostics/excerpt.h"
#include "cli/diagnostics/render.h"
#include "support/format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Unicode.h>

namespace bsm {
namespace {

using Colour = llvm::raw_ostream::Colors;

constexpr size_t kMostShownOfNumerous = 10;

/// Terminal cells: two for a Chinese character, none for a combining accent.
size_t cellsOf(std::string_view text) {
  size_t cells = 0;
  for (size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = characterSize(text);
    const int width = llvm::sys::unicode::columnWidthUTF8(text.substr(0, size));
    cells += width < 0 ? 1 : width;
  }
  return cells;
}

class TextRenderer {
public:
  TextRenderer(llvm::raw_ostream& out, const Sources& sources) : out_(out), places_(sources) {
    out.enable_colors(out.has_colors() && !llvm::sys::Process::GetEnv("NO_COLOR"));
  }

  void render(const Diagnostic& diagnostic) {
    const Colour colour = diagnostic.severity == Severity::Error ? Colour::RED : Colour::YELLOW;
    place(diagnostic.range);
    bold(colour, formatted("{}[{}]: ", severityName(diagnostic.severity), diagnostic.kind->name));
    bold(Colour::SAVEDCOLOR, printable(fullMessage(diagnostic)));
    out_ << '\n';
    if (diagnostic.range.file)
      source(diagnostic.range, colour);
    for (const Note& note : diagnostic.notes)
      remark(note.range, note.range.file ? "note: " : "help: ", note.message);
    if (!diagnostic.fix.empty())
      remark({}, "help: ", "`bsm check --fix` makes this change");
    out_ << '\n';
  }

  /// Counts by file the warnings of one kind that were not shown.
  void renderRest(const DiagnosticKind& kind, const llvm::MapVector<FileId, size_t>& counts) {
    size_t all = 0;
    for (const size_t count : llvm::make_second_range(counts))
      all += count;
    bold(Colour::YELLOW, formatted("{}: ", kind.name));
    bold(Colour::SAVEDCOLOR, formatted("{} more, which `--format json` lists\n", all));
    for (const auto& [file, count] : counts)
      out_ << formatted("{:5} in {}\n", count, printable(places_.path(file)));
    out_ << '\n';
  }

private:
  void bold(Colour colour, std::string_view text) {
    out_.changeColor(colour, true) << text;
    out_.resetColor();
  }

  void place(SourceRange range) {
    if (range.file)
      bold(Colour::SAVEDCOLOR, printable(places_.label(range)) + ": ");
  }

  void remark(SourceRange range, std::string_view label, std::string_view message) {
    out_ << "  ";
    if (range.file)
      out_ << printable(places_.label(range)) << ": ";
    bold(Colour::CYAN, label);
    out_ << printable(message) << '\n';
  }

  void source(SourceRange range, Colour colour) {
    const Excerpt excerpt = excerptOf(places_.sources, range);
    const std::string number = formatted("{:5}", places_.sources.begin(range).line);
    bold(Colour::BLUE, number + " | ");
    out_ << excerpt.before << excerpt.marked << excerpt.after << '\n';
    bold(Colour::BLUE, std::string(number.size(), ' ') + " | ");
    out_.indent(cellsOf(excerpt.before));
    bold(colour, "^" + std::string(std::max<size_t>(cellsOf(excerpt.marked), 1) - 1, '~'));
    out_ << '\n';
  }

  llvm::raw_ostream& out_;
  Places places_;
};

} // namespace

void renderText(llvm::raw_ostream& out, const Diagnostics& diagnostics, const Sources& sources) {
  TextRenderer renderer(out, sources);
  llvm::DenseMap<const DiagnosticKind*, size_t> shown;
  llvm::MapVector<const DiagnosticKind*, llvm::MapVector<FileId, size_t>> rest;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.kind->numerous && ++shown[diagnostic.kind] > kMostShownOfNumerous)
      ++rest[diagnostic.kind][diagnostic.range.file];
    else
      renderer.render(diagnostic);
  }
  for (const auto& [kind, counts] : rest)
    renderer.renderRest(*kind, counts);
}

} // namespace bsm
