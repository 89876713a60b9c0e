#pragma once

#include <Parser.h>

namespace bsm::grammar {

/// The actions of Script.g4. Each concerns the token that was just matched.
class ScriptBase : public antlr4::Parser {
public:
  using Parser::Parser;

protected:
  /// A bare value, until an operator makes it a key.
  virtual void startEntry() = 0;
  virtual void setOperator() = 0;
  virtual void setValue() = 0;
  /// A block after an operator.
  virtual void openValue() = 0;
  /// A block with no operator before it.
  virtual void openBare() = 0;
  virtual void close() = 0;
};

} // namespace bsm::grammar
