#pragma once

#include "frontend/symbols.h"

namespace bsm::lsp {

/// How the protocol knows one kind of symbol.
struct KindInfo {
  int symbolKind;
  int completionKind;
  std::string_view tokenType;
};

constexpr KindInfo infoOf(Symbol::Kind kind) {
  using enum Symbol::Kind;
  switch (kind) {
  case Condition:
  case Formula:
  case Effect: return {12, 3, "function"};
  case Event:
  case Action: return {24, 23, "event"};
  case Command:
  case System:
  case Hook: return {6, 2, "method"};
  case Polled:
  case Key:
  case Modifier: return {19, 7, "class"};
  case Include: return {1, 17, "function"};
  case ModifierKey: return {7, 10, "property"};
  case Table: return {23, 22, "type"};
  case Field: return {8, 5, "property"};
  case Collection: return {18, 5, "type"};
  case Enum: return {10, 13, "enum"};
  case EnumValue: return {22, 20, "enumMember"};
  case Row: return {19, 12, "enumMember"};
  case Text: return {15, 1, "property"};
  case Variable:
  case SavedName: return {13, 6, "variable"};
  case Constant: return {14, 21, "macro"};
  case Keyword: break;
  }
  return {20, 14, "keyword"};
}

} // namespace bsm::lsp
