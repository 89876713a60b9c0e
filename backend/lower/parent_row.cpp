#include "backend/lower/parent_row.h"

#include "backend/name_uses.h"
#include "frontend/rules/touch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

/// Keeps each search short, since one starts at every statement.
constexpr unsigned kMostNodes = 150;
constexpr unsigned kFewestInstructions = 3;

bool dependsOnRowsAlone(Touch touch) {
  // An error is kept with the parent's result.
  return touch.changes() ? touch.part == Touch::Part::Errors : touch.part != Touch::Part::SavedName;
}

} // namespace

size_t ParentRow::extend(Body nodes) {
  size_t taken = 0;
  for (ParentRow wider = *this; taken < nodes.size() && wider.visit(nodes[taken], 0); ++taken)
    *this = wider;
  return taken;
}

bool ParentRow::isWorthHoisting() const { return scans_ || (link && instructions_ >= kFewestInstructions); }

bool ParentRow::visit(const Path& path, unsigned depth) {
  using enum Path::Origin;
  instructions_ += path.links.size();
  const bool goesBack = path.origin == This || path.origin == Prev;
  const unsigned scopesBack = path.origin == Prev ? path.index + 1 : 0;
  if (path.origin == World || path.origin == Row || (path.isLet && inCallee_) ||
      (goesBack && depth > scopesBack))
    return true;
  const bool fromThis = (goesBack && depth == scopesBack) || (path.origin == Root && rootIsThis_);
  if (!fromThis || path.links.empty() || path.keyOf(0) || (link && link != path.links.front()))
    return false;
  --instructions_;
  link = path.links.front();
  return true;
}

bool ParentRow::visitCall(const Rule& callee, unsigned depth) {
  const llvm::SaveAndRestore called(inCallee_, true);
  if (depth == 0)
    return llvm::all_of(callee.body, [&](const Node& node) { return visit(node, 0); });
  // A callee that runs on the parent can get back to `this` only by `root` or `prev`. So one that is too
  // large to search will do if it uses neither, and it is taken to cost as much as a scan.
  ParentRow inside = *this;
  const bool searched =
      llvm::all_of(callee.body, [&](const Node& node) { return inside.visit(node, depth); });
  if (searched)
    *this = inside;
  else
    scans_ = true;
  return searched || (inside.nodes_ > kMostNodes && !callee.root && (!callee.prev || depth > 1));
}

bool ParentRow::visit(const Node& node, unsigned depth) {
  if (++nodes_ > kMostNodes)
    return false;
  instructions_ += node.as<node::Step>() || node.as<node::Compare>() || node.as<node::ReadField>();
  const Path* path = pathOf(node);
  if (const RuleId callee = calleeOf(node)) {
    const bool moves = path && !path->isJust(Path::Origin::This);
    bool keeps = true;
    forEachChild(node, [&](const Node& operand) { keeps = keeps && visit(operand, depth); });
    return keeps && (!moves || visit(*path, depth)) && visitCall(program_->rule(callee), depth + moves);
  }
  if (path && !visit(*path, depth))
    return false;
  bool keeps = true;
  forEachTouch(program_->schema, node, {}, [&](Touch touch) {
    const bool isOnThis = touch.row == Touch::Row::Subject && !path && depth == 0;
    const bool isOwnName = touch.part == Touch::Part::SavedName && inCallee_ && keepsToLet(node);
    keeps = keeps && !isOnThis && (isOwnName || dependsOnRowsAlone(touch));
    scans_ = scans_ || touch.part == Touch::Part::Members;
  });
  forEachChild(node,
               [&](const Node& child) { keeps = keeps && visit(child, depth + entersScope(node, child)); });
  return keeps;
}

} // namespace bsm
