#include "cli/lsp/markup.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::lsp {
namespace {

/// A fence that is longer than any run of backticks inside cannot be closed early, unless a line ends.
std::string codeSpanOf(std::string code) {
  std::ranges::replace_if(code, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  const std::string fence(std::ranges::count(code, '`') + 1, '`');
  const std::string margin = fence.size() > 1 || code.empty() ? " " : "";
  return fence + margin + code + margin + fence;
}

std::string markdownOfText(std::string_view text, bool startsLine) {
  std::string escaped;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    // These start a list, a heading or a quotation, but only at the start of a line.
    const size_t mark = line.find_first_not_of(" \t0123456789");
    const bool startsBlock = std::exchange(startsLine, true) && mark < line.size() &&
                             llvm::StringRef("-+=.)#>").contains(line[mark]);
    escaped += line.take_front(startsBlock ? mark : 0).str() + (startsBlock ? "\\" : "") +
               withBackslashes(line.drop_front(startsBlock ? mark : 0), "\\`[<*_~&|$") + '\n';
  }
  escaped.pop_back();
  // Editors make a link of a bare address.
  for (const std::string_view address : {"://", "www."})
    for (size_t at = 0; (at = escaped.find(address, at)) != std::string::npos; at += address.size())
      escaped.insert(at + address.find_first_of(":."), "\\");
  return escaped;
}

} // namespace

Json markupOf(const std::vector<ide::Paragraph>& paragraphs, bool asMarkdown) {
  std::string value;
  for (const ide::Paragraph& paragraph : paragraphs) {
    value += value.empty() ? "" : "\n\n";
    for (const auto& [text, isCode] : paragraph.spans)
      value += !asMarkdown ? text
               : isCode    ? codeSpanOf(text)
                           : markdownOfText(text, value.empty() || value.ends_with('\n'));
  }
  return {{"kind", asMarkdown ? "markdown" : "plaintext"}, {"value", std::move(value)}};
}

} // namespace bsm::lsp
