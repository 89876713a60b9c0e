#include "frontend/syntax/parser.h"

#include "frontend/errors.h"
#include "frontend/syntax/antlr_tokens.h"
#include "frontend/syntax/directive_reader.h"
#include "frontend/syntax/tree_builder.h"
#include "support/text.h"

#include <generated/Script.h>

namespace bsm {
namespace {

using grammar::Script;

constexpr bool sameType(TokenKind kind, size_t type) { return static_cast<size_t>(kind) == type; }
static_assert(sameType(TokenKind::Word, Script::WORD) && sameType(TokenKind::String, Script::STRING) &&
              sameType(TokenKind::Missing, Script::MISSING) &&
              sameType(TokenKind::Operator, Script::OPERATOR) && sameType(TokenKind::Open, Script::OPEN) &&
              sameType(TokenKind::Close, Script::CLOSE) &&
              sameType(TokenKind::OpenOptional, Script::OPEN_OPTIONAL) &&
              sameType(TokenKind::CloseOptional, Script::CLOSE_OPTIONAL));

/// The generated parser, joined to its tokens and to the tree that it builds.
class ScriptParser final : public Script {
public:
  ScriptParser(AntlrTokens& tokens, TreeBuilder& builder)
      : Script(&tokens), tokens_(tokens), builder_(builder) {
    setBuildParseTree(false);
    // TokenRepair has mended every mistake, so one that is left is a fault of bsm's.
    setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  }

  // ANTLR's own versions ask for each token several times, and look after a parse tree.
  antlr4::Token* consume() override {
    tokens_.consume();
    return &tokens_;
  }
  antlr4::Token* match(size_t type) override {
    return tokens_.LA(1) == type ? consume() : Script::match(type);
  }

private:
  void startEntry() override { builder_.startEntry(tokens_.matched()); }
  void setOperator() override { builder_.setOperator(tokens_.matched()); }
  void setValue() override { builder_.setValue(tokens_.matched()); }
  void openValue() override { builder_.openValue(tokens_.matched()); }
  void openBare() override { builder_.openBare(tokens_.matched()); }
  void close() override { builder_.close(tokens_.matched()); }

  AntlrTokens& tokens_;
  TreeBuilder& builder_;
};

ParseResult parseTokens(FileId file, std::string_view text, TokenRepair& repair) {
  AntlrTokens tokens(repair);
  TreeBuilder builder(file, text);
  ScriptParser(tokens, builder).file();
  ParseResult result{std::move(builder).finish(repair.surplusBraces), {}, std::move(repair.diagnostics)};
  result.directives = readDirectives(result.tree, repair.directives, result.diagnostics);
  return result;
}

} // namespace

std::optional<Diagnostic> encodingError(FileId file, std::string_view text) {
  const size_t zero = text.find('\0');
  // A tool may have put a mark of UTF-8 in front.
  const size_t first = Lexer(text).next().begin;
  if (isUtf16(text) || (zero >= first + 2 && isUtf16(text.substr(first))))
    return Diagnostic{&error::kEncoding, {file}, "this file is UTF-16; save it as UTF-8"};
  if (zero == std::string_view::npos)
    return std::nullopt;
  const auto at = static_cast<uint32_t>(zero);
  return Diagnostic{
      &error::kEncoding, {file, at, at + 1}, "this is a zero byte, so the file is damaged or not text"};
}

ParseResult parse(FileId file, std::string_view text) {
  if (std::optional<Diagnostic> error = encodingError(file, text))
    return {TreeBuilder(file, "").finish({}), {}, {std::move(*error)}};

  TokenRepair repair(file, text, {});
  ParseResult result = parseTokens(file, text, repair);
  if (!repair.needsPlan)
    return result;
  TokenRepair planned(file, text, planRepairs(text));
  return parseTokens(file, text, planned);
}

} // namespace bsm
