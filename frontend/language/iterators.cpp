#include "frontend/language/rule_checker.h"

namespace bsm {
namespace {

using Mode = node::Scan::Mode;

Mode modeOf(Prefix prefix) {
  switch (prefix) {
  case Prefix::Every: return Mode::Every;
  case Prefix::Ordered: return Mode::Ordered;
  case Prefix::Random: return Mode::Random;
  default: return Mode::Any;
  }
}

} // namespace

CollectionId RuleChecker::findCollection(llvm::StringRef name, Scope scope) {
  CollectionId id = model_.findCollection(name, scope.self);
  const llvm::ArrayRef<CollectionId> named = model_.collectionsNamed(name);
  if (!id && !scope.self && named.size() == 1)
    id = named.front();
  if (id) {
    const Collection& collection = schema_.collections[id];
    in_->mention(name,
                 collection.kind == Collection::Kind::Table ? Symbol::Kind::Table : Symbol::Kind::Collection,
                 model_.nameOf(collection.owner), Type::link(collection.members));
  }
  return id;
}

node::Scan RuleChecker::scan(const Item& item, Prefix prefix, CollectionId collection, Role role,
                             Scope scope) {
  const Scope inner = enter(scope, schema_.collections[collection].members);
  const bool tests = fitsRole(prefix, Role::Condition);
  node::Scan scan{.mode = modeOf(prefix), .collection = collection};
  node::Scan::Parts parts;
  KeyedBlock keys(*in_, item);
  if (tests) {
    scan.test = node::Scan::Test::One;
    takeQuota(keys, scope, scan, parts);
  } else {
    // In a formula, `max` is a step.
    if (scan.mode == Mode::Ordered || (scan.mode == Mode::Every && role == Role::Effect))
      parts.max = optionalValue(keys.take("max"), Type{}, scope, Draws::Yes);
    if (const std::optional<Item> limit = keys.take("limit")) {
      parts.limitEntry = in_->wholeRange(*limit);
      parts.limit = block(*limit, Role::Condition, inner);
    }
    if (scan.mode != Mode::Every)
      parts.rank =
          optionalValue(keys.take(scan.mode == Mode::Ordered ? "order_by" : "weight"), Type{}, inner);
  }
  const size_t errors = record_.diagnostics.size();
  parts.body = statements(item, keys.rest(), role, inner);
  if (scan.mode == Mode::Ordered && !parts.rank && item.isBlock() && errors == record_.diagnostics.size())
    in_->keyError(error::kSyntax, item, "`{}` needs an `order_by`", item.key);
  scan.parts = make(parts);
  return scan;
}

/// `count >= V`, `count = all` or `percent > V`.
void RuleChecker::takeQuota(KeyedBlock& keys, Scope scope, node::Scan& scan, node::Scan::Parts& parts) {
  const std::optional<Item> count = keys.take("count");
  const std::optional<Item> percent = keys.take("percent");
  if (count && percent)
    in_->keyError(error::kDuplicate, count->node < percent->node ? *percent : *count,
                  "give `count` or `percent`, not both");
  const std::optional<Item>& quota = count ? count : percent;
  if (!quota || (quota->node->op == Operator::None && !in_->expectAssignment(*quota)))
    return;
  if (count && count->value.equals_insensitive("all")) {
    in_->expectAssignment(*count);
    scan.test = node::Scan::Test::All;
    return;
  }
  scan.test = count ? node::Scan::Test::Count : node::Scan::Test::Percent;
  scan.comparison = comparisonOf(quota->node->op);
  parts.quota = value(*quota, Type{}, scope);
}

} // namespace bsm
