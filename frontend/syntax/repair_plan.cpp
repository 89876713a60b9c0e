#include "frontend/syntax/repair_plan.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

/// After a lost quote, strings and the text between them change places. The sign of that is a string over
/// several lines whose closing quote looks like an opening one.
uint32_t findUnclosedQuote(std::string_view text) {
  uint32_t suspect = Lexer::kNowhere;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    if (token.kind == TokenKind::UnclosedString)
      return std::min(suspect, token.begin);
    if (token.kind != TokenKind::String)
      continue;
    const llvm::StringRef contents = text.substr(token.begin + 1, token.end - token.begin - 2);
    const bool opensAnother =
        contents.rtrim().ends_with("=") || (token.end < text.size() && llvm::isAlnum(text[token.end]));
    if (hasLineEnd(contents) && opensAnother)
      suspect = std::min(suspect, token.begin);
  }
  return Lexer::kNowhere;
}

struct Pairing {
  std::vector<uint32_t> unclosedBraces;
  bool optionalsCross = false;
};

Pairing pairBrackets(Lexer lexer) {
  Pairing pairing;
  std::vector<size_t> optionalDepths;
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    std::vector<uint32_t>& open = pairing.unclosedBraces;
    if (token.kind == TokenKind::Open) {
      open.push_back(token.begin);
    } else if (token.kind == TokenKind::Close && !open.empty()) {
      pairing.optionalsCross |= !optionalDepths.empty() && optionalDepths.back() == open.size();
      open.pop_back();
    } else if (token.kind == TokenKind::OpenOptional) {
      optionalDepths.push_back(open.size());
    } else if (token.kind == TokenKind::CloseOptional && !optionalDepths.empty()) {
      pairing.optionalsCross |= optionalDepths.back() != open.size();
      optionalDepths.pop_back();
    }
  }
  return pairing;
}

size_t indentWidth(llvm::StringRef indent) {
  constexpr size_t kTabWidth = 4;
  return indent.count(' ') + kTabWidth * indent.count('\t');
}

/// A block has lost its `}` where an entry starts a line indented no deeper than the block's key.
std::vector<uint32_t> findMissingBraces(std::string_view text, Lexer lexer,
                                        const std::vector<uint32_t>& unclosed) {
  std::vector<uint32_t> closeBefore;
  std::vector<size_t> openIndents;
  size_t indent = 0;
  Token previous;
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    const llvm::StringRef gap = text.substr(previous.end, token.begin - previous.end);
    const bool startsLine = previous.end == 0 || hasLineEnd(gap);
    if (startsLine)
      indent = indentWidth(gap.substr(startOfLine(gap, gap.size())));
    if (token.kind == TokenKind::Comment) {
      previous.end = token.end;
      continue;
    }
    const bool startsEntry = (token.kind == TokenKind::Word || token.kind == TokenKind::String) &&
                             previous.kind != TokenKind::Operator;
    // Blocks before the first unclosed one are whole, however they are indented.
    while (startsLine && startsEntry && token.begin > unclosed.front() && !openIndents.empty() &&
           indent <= openIndents.back() && closeBefore.size() < unclosed.size()) {
      closeBefore.push_back(token.begin);
      openIndents.pop_back();
    }
    if (token.kind == TokenKind::Open)
      openIndents.push_back(indent);
    else if (token.kind == TokenKind::Close && !openIndents.empty())
      openIndents.pop_back();
    previous = token;
  }
  return closeBefore;
}

} // namespace

RepairPlan planRepairs(std::string_view text) {
  RepairPlan plan{.unclosedQuote = findUnclosedQuote(text)};
  const Lexer lexer(text, plan.unclosedQuote);
  const Pairing pairing = pairBrackets(lexer);
  plan.ignoreOptionals = pairing.optionalsCross;
  if (!pairing.unclosedBraces.empty())
    plan.closeBefore = findMissingBraces(text, lexer, pairing.unclosedBraces);
  return plan;
}

} // namespace bsm
