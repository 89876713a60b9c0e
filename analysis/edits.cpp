#include "analysis/edits.h"

#include "support/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

constexpr std::string_view kBlanks = " \t";

bool startsLine(llvm::StringRef text, size_t offset) {
  return text.slice(startOfLine(text, offset), offset).trim().empty();
}

/// From `offset` to the next line's start.
llvm::StringRef restOfLine(llvm::StringRef text, size_t offset) {
  return text.slice(offset, startOfNextLine(text, offset));
}

/// The start of the comment lines directly above the line of `offset`, or else of that line.
uint32_t startWithComments(llvm::StringRef text, size_t offset) {
  size_t start = startOfLine(text, offset);
  while (start > 0 && text.slice(startOfLine(text, start - 1), start).ltrim().starts_with('#'))
    start = startOfLine(text, start - 1);
  return start;
}

/// The statement's lines and the comments above them, if no other statement is on those lines.
std::optional<SourceRange> ownLines(llvm::StringRef text, SourceRange statement) {
  const llvm::StringRef rest = restOfLine(text, statement.end);
  if (!startsLine(text, statement.begin) || !rest.split('#').first.trim(" \t\r\n;").empty())
    return std::nullopt;
  return SourceRange{statement.file, startWithComments(text, statement.begin),
                     static_cast<uint32_t>(statement.end + rest.size())};
}

} // namespace

TextEdit removal(const Sources& sources, SourceRange statement) {
  const llvm::StringRef text = sources[statement.file].text();
  const llvm::StringRef rest = restOfLine(text, statement.end);
  const bool first = startsLine(text, statement.begin);
  if (first && rest.trim().empty()) {
    statement.begin = startOfLine(text, statement.begin);
    statement.end += rest.size();
  } else if (first || !rest.trim().empty()) {
    statement.end += rest.size() - rest.ltrim(kBlanks).size();
  } else {
    statement.begin = text.take_front(statement.begin).rtrim(kBlanks).size();
  }
  return {statement};
}

TextEdit insertBefore(const Sources& sources, SourceRange target, std::string_view statement) {
  const llvm::StringRef text = sources[target.file].text();
  std::string gap = "  ";
  if (startsLine(text, target.begin))
    gap = (restOfLine(text, target.begin).ends_with("\r\n") ? "\r\n" : "\n") +
          text.slice(startOfLine(text, target.begin), target.begin).str();
  return {{target.file, target.begin, target.begin}, std::string(statement) + gap};
}

std::vector<TextEdit> moveBefore(const Sources& sources, SourceRange target,
                                 std::span<const SourceRange> statements) {
  const llvm::StringRef text = sources[target.file].text();
  const bool byLines = startsLine(text, target.begin) && llvm::all_of(statements, [&](SourceRange statement) {
                         return ownLines(text, statement).has_value();
                       });
  const uint32_t at = byLines ? startWithComments(text, target.begin) : target.begin;
  std::vector<TextEdit> edits{{{target.file, at, at}}};
  for (const SourceRange statement : statements) {
    edits.push_back(byLines ? TextEdit{*ownLines(text, statement)} : removal(sources, statement));
    edits[0].text += byLines ? sources.text(edits.back().range) : std::string(sources.text(statement)) + "  ";
    // Two neighbours may both claim the blanks between them.
    edits.back().range.begin = std::max(edits.back().range.begin, edits[edits.size() - 2].range.end);
  }
  return edits;
}

FixedFiles applyFixes(const Sources& sources, const Diagnostics& diagnostics) {
  // By the range from a fix's first edit to its last, in each file that it changes.
  std::map<SourceRange, std::vector<TextEdit>> fixes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (std::vector<TextEdit> edits = diagnostic.fix; !edits.empty()) {
      std::ranges::stable_sort(edits, {}, &TextEdit::range);
      for (llvm::ArrayRef<TextEdit> rest = edits; !rest.empty();) {
        const FileId file = rest.front().range.file;
        const auto inFile = rest.take_while([&](const TextEdit& edit) { return edit.range.file == file; });
        fixes.try_emplace({file, inFile.front().range.begin, inFile.back().range.end}, inFile.vec());
        rest = rest.drop_front(inFile.size());
      }
    }
  }
  FixedFiles result;
  std::map<FileId, uint32_t> copied;
  for (const auto& [whole, edits] : fixes) {
    uint32_t& done = copied[whole.file];
    if (whole.begin < done)
      continue;
    for (const TextEdit& edit : edits) {
      result.texts[whole.file].append(sources.text({whole.file, done, edit.range.begin})).append(edit.text);
      done = edit.range.end;
    }
    ++result.fixes;
  }
  for (auto& [file, text] : result.texts)
    text += sources[file].text().substr(copied[file]);
  return result;
}

} // namespace bsm
