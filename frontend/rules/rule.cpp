#include "frontend/rules/rule.h"

#include "support/prefetch.h"

namespace bsm {

void prefetch(const Rule& rule) {
  constexpr size_t kBytes = 512;
  // A node is stored after those inside it, and an entry last of all.
  const void* end = rule.entry ? static_cast<const void*>(rule.entry + 1) : rule.body.end();
  prefetchBytes(std::bit_cast<uintptr_t>(end) - kBytes, kBytes);
}

void forEachChild(const Rule& rule, llvm::function_ref<void(const Node&)> visit) {
  const auto body = [&](Body statements) {
    for (const Node& statement : statements)
      visit(statement);
  };
  const auto value = [&](Value node) {
    if (node)
      visit(*node);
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

void forEachNode(const Rule& rule, llvm::function_ref<void(const Node&)> visit) {
  forEachChild(rule, [&](const Node& child) { forEachNode(child, visit); });
}

} // namespace bsm
