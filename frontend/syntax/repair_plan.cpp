#include "frontend/syntax/repair_plan.h"

#include "frontend/syntax/unpaired_braces.h"

namespace bsm {

RepairPlan planRepairs(std::string_view text) {
  RepairPlan plan;
  size_t depth = 0;
  bool hasSurplus = false;
  std::vector<size_t> optionalDepths;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    if (token.kind == TokenKind::Open) {
      ++depth;
    } else if (token.kind == TokenKind::Close && depth > 0) {
      plan.ignoreOptionals |= !optionalDepths.empty() && optionalDepths.back() == depth;
      --depth;
    } else if (token.kind == TokenKind::Close) {
      hasSurplus = true;
    } else if (token.kind == TokenKind::OpenOptional) {
      optionalDepths.push_back(depth);
    } else if (token.kind == TokenKind::CloseOptional && !optionalDepths.empty()) {
      plan.ignoreOptionals |= optionalDepths.back() != depth;
      optionalDepths.pop_back();
    }
  }
  if (depth > 0)
    plan.closeBefore = findMissingBraces(text);
  if (hasSurplus)
    plan.earlyBraces = findEarlyBraces(text);
  return plan;
}

} // namespace bsm
