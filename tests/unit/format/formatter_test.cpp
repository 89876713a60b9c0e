#include "frontend/format/formatter.h"
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parser.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringRef.h>

#include <random>

namespace bsm {
namespace {

class ScriptMaker {
public:
  explicit ScriptMaker(unsigned seed) : random_(seed) {}

  std::string entries(int depth) {
    std::string text = gap();
    for (unsigned count = random_() % 4; count > 0; --count)
      text += entry(depth) + " " + gap();
    return text;
  }

private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string gap() {
    return pick({"", "", " ", "   ", "\t", ";", "\n", "\r\n\t", "\n\n\n  ", "# { \n", "  # bsm: allow(a)\n",
                 "\r", "\xA0", " ;; ", "\n\x1A"});
  }
  std::string scalar() {
    return pick({"a", "-1.5", "\"s # {\"", "$P|2$", "@[ 1+ 2]", "caf\xE9", "b.c:d", "\x82\xA0\x82\xA2"});
  }
  std::string block(int depth) { return depth == 0 ? scalar() : "{" + entries(depth - 1) + "}"; }

  std::string entry(int depth) {
    switch (random_() % 6) {
    case 0: return scalar();
    case 1: return block(depth);
    case 2: return "[[P]" + (depth == 0 ? "" : entries(depth - 1)) + "]";
    case 3:
      return "key" + gap() + pick({"=", "?=", "<", ">="}) + gap() + (random_() % 8 == 0 ? " >=" : scalar());
    default: return "key" + gap() + "=" + gap() + pick({"", "", "rgb ", "rgb"}) + block(depth);
    }
  }

  std::mt19937 random_;
};

std::vector<std::string> tokensOf(const std::string& text) {
  std::vector<std::string> tokens;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next())
    tokens.push_back(llvm::StringRef(text).slice(token.begin, token.end).rtrim().str());
  return tokens;
}

std::string withoutBlanks(std::string text) {
  std::erase_if(text, [](char byte) { return llvm::StringRef(" \t\r\n").contains(byte); });
  return text;
}

std::vector<std::pair<SyntaxKind, uint32_t>> shapeOf(const ParseResult& parsed) {
  std::vector<std::pair<SyntaxKind, uint32_t>> shape;
  shape.reserve(parsed.tree.nodes.size());
  for (const SyntaxNode& node : parsed.tree.nodes)
    shape.emplace_back(node.kind, node.size);
  return shape;
}

TEST_CASE("formatting keeps tokens, comments and structure, and formatting again changes nothing") {
  int formatted = 0;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    const std::string text = ScriptMaker(seed).entries(4);
    const ParseResult before = parse(FileId(0), text);
    if (!before.diagnostics.empty())
      continue;
    INFO(text);
    const std::string once = formatScript(text);
    const ParseResult after = parse(FileId(0), once);
    REQUIRE(after.diagnostics.empty());
    REQUIRE(tokensOf(once) == tokensOf(text));
    REQUIRE(withoutBlanks(once) == withoutBlanks(text));
    REQUIRE(shapeOf(after) == shapeOf(before));
    REQUIRE(formatScript(once) == once);
    ++formatted;
  }
  CHECK(formatted > 2500);
}

} // namespace
} // namespace bsm
