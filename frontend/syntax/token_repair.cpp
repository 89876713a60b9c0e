#include "frontend/syntax/token_repair.h"

#include "frontend/errors.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>

namespace bsm {
namespace {

/// Past this a file is not script, and more errors would only cost time and memory.
constexpr size_t kMaxErrors = 100;

TokenKind closingOf(Token opening) {
  return opening.kind == TokenKind::Open ? TokenKind::Close : TokenKind::CloseOptional;
}

} // namespace

TokenRepair::TokenRepair(FileId file, std::string_view text, RepairPlan plan)
    : file_(file), text_(text), plan_(std::move(plan)), lexer_(text) {
  advance();
  advance();
}

Token TokenRepair::next() {
  for (Token result;; advance()) {
    if (plan_.ignoreOptionals && skipIgnoredOptional())
      continue;
    if (state_ == State::AfterOperator ? mendValue(result) : mendEntry(result))
      return previous_ = result;
  }
}

void TokenRepair::advance() {
  current_ = following_;
  while ((following_ = lexer_.next()).kind == TokenKind::Comment)
    if (llvm::StringRef(spelling(following_)).ltrim("# \t").starts_with("bsm:"))
      directives.push_back(following_);
}

Token TokenRepair::take(State next) {
  const Token token = current_;
  state_ = next;
  advance();
  return token;
}

Token TokenRepair::missing(State next) {
  state_ = next;
  return {TokenKind::Missing, previous_.end, previous_.end};
}

// Each mend function gives the next token for the parser, or returns false to drop the current one.

bool TokenRepair::mendValue(Token& result) {
  if (current_.kind == TokenKind::Operator) {
    report(error::kSyntax, current_,
           formatted("`{}` cannot follow `{}`", spelling(current_), spelling(previous_)));
    return false;
  }
  const bool startsNextEntry = following_.kind == TokenKind::Operator && !isOpening(current_.kind) &&
                               hasLineEnd(spelling({.begin = previous_.end, .end = current_.begin}));
  if (startsNextEntry || isClosing(current_.kind) || current_.kind == TokenKind::End) {
    report(error::kSyntax, previous_, formatted("expected a value after `{}`", spelling(previous_)));
    result = missing(State::BetweenEntries);
  } else {
    result = isOpening(current_.kind) ? takeOpening() : takeScalar(State::BetweenEntries);
  }
  return true;
}

bool TokenRepair::mendEntry(Token& result) {
  if (insertedBraces_ < plan_.closeBefore.size() && plan_.closeBefore[insertedBraces_] <= current_.begin) {
    ++insertedBraces_;
    if (!open_.empty()) {
      result = insertClosing();
      return true;
    }
  }
  switch (current_.kind) {
  case TokenKind::Operator:
    if (state_ == State::AfterKey) {
      result = take(State::AfterOperator);
    } else {
      report(error::kSyntax, current_, formatted("expected a key before `{}`", spelling(current_)));
      result = missing(State::AfterKey);
    }
    return true;
  case TokenKind::Open:
  case TokenKind::OpenOptional: result = takeOpening(); return true;
  case TokenKind::Close:
  case TokenKind::CloseOptional: return mendClosing(result);
  case TokenKind::End:
    for (const Token optional : std::exchange(ignoredOptionals_, {}))
      report(error::kSyntax, optional, formatted("this `{}` is never closed", spelling(optional)));
    result = open_.empty() ? current_ : insertClosing();
    return true;
  default: result = takeScalar(State::AfterKey); return true;
  }
}

bool TokenRepair::mendClosing(Token& result) {
  if (!open_.empty() && closingOf(open_.back()) == current_.kind) {
    open_.pop_back();
    result = take(State::BetweenEntries);
    return true;
  }
  needsPlan = true;
  if (!bracesSwallowed_ && diagnostics.size() < kMaxErrors) {
    report(error::kSyntax, current_, formatted("this `{}` closes nothing", spelling(current_)));
    if (const auto early = plan_.earlyBraces.find(current_.begin); early != plan_.earlyBraces.end())
      diagnostics.back().notes.push_back({"by the indentation, this `}` is one too many, or has lost its `{`",
                                          {file_, early->second, early->second + 1}});
  }
  if (open_.empty())
    surplusBraces.push_back(current_.begin);
  return false;
}

bool TokenRepair::skipIgnoredOptional() {
  if (current_.kind == TokenKind::OpenOptional)
    ignoredOptionals_.push_back(current_);
  else if (current_.kind == TokenKind::CloseOptional && !ignoredOptionals_.empty())
    ignoredOptionals_.pop_back();
  else
    return false;
  return true;
}

Token TokenRepair::takeScalar(State next) {
  Token token = take(next);
  if (token.kind == TokenKind::Word || token.kind == TokenKind::String) [[likely]]
    return token;
  const bool string = token.kind == TokenKind::UnclosedString;
  report(error::kSyntax, {.begin = token.begin, .end = token.begin + (string ? 1 : 2)},
         string ? "this string is never closed" : "this `@[` is never closed");
  bracesSwallowed_ |= spelling(token).find_first_of("{}") != text_.npos;
  token.kind = TokenKind::Missing;
  return token;
}

Token TokenRepair::takeOpening() {
  if (open_.size() < kMaxNesting) {
    open_.push_back(current_);
    return take(State::BetweenEntries);
  }
  report(error::kTooDeep, current_, formatted("blocks are nested more than {} deep", kMaxNesting));
  Token skipped{TokenKind::Missing, current_.begin};
  for (size_t depth = 0; current_.kind != TokenKind::End && (depth != 0 || skipped.end == 0); advance()) {
    depth += isOpening(current_.kind) - isClosing(current_.kind);
    skipped.end = current_.end;
  }
  bracesSwallowed_ |= current_.kind == TokenKind::End;
  state_ = State::BetweenEntries;
  return skipped;
}

Token TokenRepair::insertClosing() {
  const Token opening = open_.back();
  open_.pop_back();
  needsPlan = true;
  if (!bracesSwallowed_ && diagnostics.size() < kMaxErrors) {
    report(error::kSyntax, opening, formatted("this `{}` is never closed", spelling(opening)));
    if (current_.kind != TokenKind::End)
      diagnostics.back().notes.push_back({formatted("by its indentation, the `{}` belongs after this",
                                                    opening.kind == TokenKind::Open ? '}' : ']'),
                                          {file_, previous_.begin, previous_.end}});
  }
  state_ = State::BetweenEntries;
  return {closingOf(opening), previous_.end, previous_.end};
}

void TokenRepair::report(const DiagnosticKind& kind, Token token, std::string message) {
  if (diagnostics.size() < kMaxErrors)
    diagnostics.push_back({&kind, {file_, token.begin, token.end}, std::move(message)});
}

} // namespace bsm
