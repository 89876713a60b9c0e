#pragma once

#include "frontend/syntax/token_repair.h"

#include <Token.h>
#include <TokenStream.h>

namespace bsm {

/// Shows bsm's tokens to ANTLR without making an object for each: the stream is its own current token.
/// An LL(1) parser that builds no parse tree never looks ahead or back, or asks for text.
class AntlrTokens final : public antlr4::TokenStream, public antlr4::Token {
public:
  explicit AntlrTokens(TokenRepair& source) : source_(source), current_(source.next()) {}

  bsm::Token matched() const { return matched_; }

  void consume() override { matched_ = std::exchange(current_, source_.next()); }
  size_t LA(ssize_t) override { return getType(); }
  antlr4::Token* LT(ssize_t) override { return this; }
  size_t getType() const override {
    return current_.kind == TokenKind::End ? IntStream::EOF : static_cast<size_t>(current_.kind);
  }

  // What the interfaces demand and the parser does not use.
  ssize_t mark() override { return 0; }
  void release(ssize_t) override {}
  size_t index() override { return 0; }
  void seek(size_t) override {}
  size_t size() override { return 0; }
  std::string getSourceName() const override { return {}; }
  antlr4::Token* get(size_t) const override { return nullptr; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }
  std::string getText() const override { return {}; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getTokenIndex() const override { return 0; }
  size_t getStartIndex() const override { return current_.begin; }
  size_t getStopIndex() const override { return current_.end - 1; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
  std::string toString() const override { return {}; }

private:
  TokenRepair& source_;
  bsm::Token current_;
  bsm::Token matched_;
};

} // namespace bsm
