#pragma once

#include "frontend/syntax/lexer.h"
#include "frontend/syntax/tree.h"

#include <span>

namespace bsm {

/// Turns the grammar's actions (see grammar/script_base.h) into a SyntaxTree.
class TreeBuilder {
public:
  TreeBuilder(FileId file, std::string_view text);

  void startEntry(Token token);
  void setOperator(Token token);
  void setValue(Token token);
  void openValue(Token token);
  void openBare(Token token);
  void close(Token token);

  SyntaxTree finish(std::span<const uint32_t> surplusBraces) &&;

private:
  bool lastWordTouches(Token opening) const;
  void markEntriesCutLoose(std::span<const uint32_t> surplusBraces);

  SyntaxTree tree_;
  std::vector<uint32_t> open_;
};

} // namespace bsm
