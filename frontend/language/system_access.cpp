#include "frontend/language/system_access.h"

#include "frontend/errors.h"
#include "frontend/rules/touch.h"
#include "support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

/// Two walks: the first finds the fields that the system writes and sums, and the second tests everything.
class AccessChecker {
public:
  AccessChecker(const Program& program, const Rule& system) : program_(program), system_(system) {}

  llvm::DenseSet<FieldId> findSums() && {
    walkSystem();
    return std::move(summed_);
  }

  void check(Diagnostics& diagnostics) && {
    walkSystem();
    diagnostics_ = &diagnostics;
    walkSystem();
  }

private:
  void walkSystem() {
    visited_.clear();
    for (const Body body : {system_.entry->trigger, system_.body})
      walk(body, /*own=*/true);
  }

  void walk(Body body, bool own) {
    for (const Node& node : body)
      walk(node, own);
  }

  /// `own`: whether `this` is the system's own row.
  void walk(const Node& node, bool own) {
    const Path* path = pathOf(node);
    const bool startsOwn =
        path ? path->origin == Path::Origin::Root || (path->origin == Path::Origin::This && own) : own;
    const bool reachesOwn = startsOwn && (!path || path->links.empty());
    forEachTouch(program_.schema, node, {}, [&](Touch touch) {
      const bool onOwn =
          touch.row == Touch::Row::Start ? startsOwn : touch.row == Touch::Row::Subject && reachesOwn;
      touch.changes() ? checkChange(node, touch, onOwn) : checkRead(node, touch, onOwn);
    });
    if (const RuleId callee = calleeOf(node); callee && visited_.insert({callee, reachesOwn}).second) {
      calls_.push_back({formatted("in `{}`, called here", program_.rule(callee).name), node.range});
      walk(program_.rule(callee).body, reachesOwn);
      calls_.pop_back();
    }
    forEachChild(
        node, [&](const Node& child) { walk(child, entersScope(node, child) ? path && reachesOwn : own); });
  }

  void checkRead(const Node& node, Touch read, bool own) {
    const FieldId field(read.index);
    if (read.part != Touch::Part::Field || !field)
      return;
    const std::string& name = program_.schema.fields[field].name;
    if (summed_.contains(field))
      report(node, formatted("this system adds to `{}` on other rows, so it may not read it", name));
    else if (!own && written_.contains(field))
      report(node, formatted("this system writes `{}`, so it may read it only on its own row", name));
  }

  void checkWrite(const Node& node, Touch write, bool own) {
    const FieldId field(write.index);
    if (write.use == Touch::Use::Add)
      (own ? written_ : summed_).insert(field);
    else if (own && summed_.contains(field))
      report(node, formatted("this system adds to `{}` on other rows, so it may change it in no other way",
                             program_.schema.fields[field].name));
    else if (own)
      written_.insert(field);
    else if (write.row != Touch::Row::New)
      report(node, "a system may not change another row, except by `add_` and `subtract_`");
  }

  /// Without an `amount`, a move reads the group's size.
  void checkMove(const Node& node) {
    if (!system_.scope)
      return;
    const std::optional<Population>& population = program_.schema.tables[system_.scope].population;
    if (population && !node.as<node::MovePopulation>()->parts->amount)
      checkRead(node, {Touch::Use::Read, Touch::Part::Field, Touch::Row::Subject, population->size.index},
                true);
  }

  void checkChange(const Node& node, Touch change, bool own) {
    using enum Touch::Part;
    const auto refuse = [&](const char* what) { report(node, formatted("a system may not {}", what)); };
    switch (change.part) {
    case Field: return checkWrite(node, change, own);
    case People: return own ? checkMove(node) : refuse("move another row");
    case Membership:
    case Members: return refuse("change a list");
    case Growth: return refuse("create a row");
    case Liveness: return refuse("destroy a row");
    case Modifier:
    case ModifierKey: return refuse("add or remove a modifier");
    case Controller: return refuse("change who controls a row");
    case Fired: return refuse("fire an event or action");
    // The evaluation's own, or a mistake that has been reported.
    case SavedName:
    case Draws:
    case Errors:
    case Unmodelled:
    case Unknown: return;
    }
  }

  void report(const Node& node, std::string message) {
    if (!diagnostics_)
      return;
    Diagnostic& error =
        diagnostics_->emplace_back(Diagnostic{&error::kSystemAccess, node.range, std::move(message)});
    llvm::append_range(error.notes, llvm::reverse(calls_));
    if (!calls_.empty())
      error.notes.push_back({formatted("in the system `{}`", system_.name), system_.range});
  }

  const Program& program_;
  const Rule& system_;
  /// Null in the first walk.
  Diagnostics* diagnostics_ = nullptr;
  /// On its own row.
  llvm::DenseSet<FieldId> written_;
  llvm::DenseSet<FieldId> summed_;
  llvm::DenseSet<std::pair<RuleId, unsigned>> visited_;
  std::vector<Note> calls_;
};

} // namespace

void checkSystemAccess(const Program& program, RuleId system, Diagnostics& diagnostics) {
  AccessChecker(program, program.rule(system)).check(diagnostics);
}

llvm::DenseSet<FieldId> findSummedFields(const Program& program, RuleId system) {
  return AccessChecker(program, program.rule(system)).findSums();
}

} // namespace bsm
