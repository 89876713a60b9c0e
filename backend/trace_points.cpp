#include "backend/trace_points.h"

#include "frontend/rules/node_groups.h"

namespace bsm {
namespace {

bool isValue(const Node& node) {
  return std::visit([]<typename Kind>(const Kind&) { return std::convertible_to<Kind, node::AnyValue>; },
                    node.what);
}

TracePoint::Role roleOfStatement(const Node& node) {
  const auto* logic = node.as<node::Logic>();
  const auto* call = node.as<node::Call>();
  if ((logic && !logic->any && !logic->negated) || (call && !call->negated) || node.as<node::InScope>() ||
      node.as<node::Branch>() || node.as<node::CallCommand>())
    return TracePoint::Role::AllOf;
  return node.as<node::Step>() ? TracePoint::Role::Step : TracePoint::Role::Plain;
}

} // namespace

PointId addTracePoint(BundleBuilder& builder, const Rule& rule, const Node& node) {
  if (isValue(node))
    return builder.tracePoint(node.range, {TracePoint::Role::Value});
  const WordingId desc = builder.wording(rule.descriptions.lookup(node.range.begin));
  return builder.tracePoint(node.whole(), {.role = roleOfStatement(node), .desc = desc});
}

} // namespace bsm
