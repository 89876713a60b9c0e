#pragma once

#include "frontend/syntax/repair_plan.h"
#include "support/diagnostic.h"

namespace bsm {

inline constexpr size_t kMaxNesting = 256;

/// Error recovery. It stands between the lexer and the parser, reports each mistake once, and drops or
/// inserts tokens so that the grammar accepts the rest. It also keeps the parser's recursion bounded.
class TokenRepair {
public:
  TokenRepair(FileId file, std::string_view text, RepairPlan plan);

  Token next();

  /// Brackets did not pair up, so a parse with planRepairs() will place the mistakes better.
  bool needsPlan = false;
  Diagnostics diagnostics;
  /// The comments that start with `# bsm:`.
  std::vector<Token> directives;
  /// Where each `}` that closes nothing stands.
  std::vector<uint32_t> surplusBraces;

private:
  enum class State : uint8_t { BetweenEntries, AfterKey, AfterOperator };

  void advance();
  Token take(State next);
  Token missing(State next);
  bool mendValue(Token& result);
  bool mendEntry(Token& result);
  bool mendClosing(Token& result);
  bool skipIgnoredOptional();
  Token takeScalar(State next);
  Token takeOpening();
  Token insertClosing();
  void report(const DiagnosticKind& kind, Token token, std::string message);
  std::string_view spelling(Token token) const { return text_.substr(token.begin, token.end - token.begin); }

  FileId file_;
  std::string_view text_;
  RepairPlan plan_;
  Lexer lexer_;
  Token previous_;
  Token current_;
  Token following_;
  State state_ = State::BetweenEntries;
  std::vector<Token> open_;
  std::vector<Token> ignoredOptionals_;
  size_t insertedBraces_ = 0;
  /// An unclosed string or `@[` has swallowed a brace, which is then not reported as well.
  bool bracesSwallowed_ = false;
};

} // namespace bsm
