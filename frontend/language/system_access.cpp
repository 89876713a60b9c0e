#include "frontend/language/system_access.h"

#include "frontend/errors.h"
#include "frontend/rules/touch.h"
#include "support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

/// Two walks: the first finds the fields that the system writes, and the second tests everything.
class AccessChecker {
public:
  AccessChecker(const Program& program, const Rule& system, Diagnostics& diagnostics)
      : program_(program), system_(system), diagnostics_(diagnostics) {}

  void check() {
    for (const bool reporting : {false, true}) {
      reporting_ = reporting;
      visited_.clear();
      for (const Body body : {system_.entry->trigger, system_.body})
        walk(body, /*own=*/true);
    }
  }

private:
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
    // The walk has already moved to the end of a scope block's path.
    forEachChild(node,
                 [&](const Node& child) { walk(child, reachesOwn && (path || !entersScope(node, child))); });
  }

  void checkRead(const Node& node, Touch read, bool own) {
    const FieldId field(read.index);
    if (read.part == Touch::Part::Field && field && !own && written_.contains(field))
      report(node, formatted("this system writes `{}`, so it may read it only on its own row",
                             program_.schema.fields[field].name));
  }

  void checkChange(const Node& node, Touch change, bool own) {
    using enum Touch::Part;
    const auto refuse = [&](const char* what) { report(node, formatted("a system may not {}", what)); };
    switch (change.part) {
    case Field:
      if (own)
        written_.insert(FieldId(change.index));
      else if (change.row != Touch::Row::New)
        refuse("change another row");
      return;
    case People: return own ? void() : refuse("move another row");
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
    if (!reporting_)
      return;
    Diagnostic& error =
        diagnostics_.emplace_back(Diagnostic{&error::kSystemAccess, node.range, std::move(message)});
    llvm::append_range(error.notes, llvm::reverse(calls_));
    if (!calls_.empty())
      error.notes.push_back({formatted("in the system `{}`", system_.name), system_.range});
  }

  const Program& program_;
  const Rule& system_;
  Diagnostics& diagnostics_;
  bool reporting_ = false;
  llvm::DenseSet<FieldId> written_;
  llvm::DenseSet<std::pair<RuleId, unsigned>> visited_;
  std::vector<Note> calls_;
};

} // namespace

void checkSystemAccess(const Program& program, RuleId system, Diagnostics& diagnostics) {
  AccessChecker(program, program.rule(system), diagnostics).check();
}

} // namespace bsm
