#include "frontend/rules/rule.h"

namespace bsm {

void forEachNode(const Rule& rule, llvm::function_ref<void(const Node&)> visit) {
  const auto body = [&](Body statements) {
    for (const Node& statement : statements)
      forEachNode(statement, visit);
  };
  const auto value = [&](Value node) {
    if (node)
      forEachNode(*node, visit);
  };
  static constexpr Entry kNoEntry;
  const Entry& entry = rule.entry ? *rule.entry : kNoEntry;
  body(entry.allowed);
  body(entry.trigger);
  value(entry.chance);
  body(rule.body);
  value(entry.recipient);
  for (const Option& option : entry.options) {
    body(option.trigger);
    value(option.aiChance);
    body(option.effect);
  }
}

} // namespace bsm
