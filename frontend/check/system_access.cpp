#include "frontend/check/system_access.h"

#include "frontend/errors.h"
#include "support/format.h"
#include "support/overloaded.h"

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
    const bool reachesOwn = path ? checkPath(node, *path, own) : own;
    checkNode(node, reachesOwn);
    if (const RuleId callee = calleeOf(node); callee && visited_.insert({callee, reachesOwn}).second) {
      calls_.push_back({formatted("in `{}`, called here", program_.rule(callee).name), node.range});
      walk(program_.rule(callee).body, reachesOwn);
      calls_.pop_back();
    }
    const auto* scan = node.as<node::Scan>();
    forEachChild(
        node, [&](const Node& child) { walk(child, reachesOwn && !(scan && scan->runsOnMembers(child))); });
  }

  bool checkPath(const Node& node, const Path& path, bool own) {
    own = path.origin == Path::Origin::Root || (path.origin == Path::Origin::This && own);
    for (const FieldId link : path.links)
      checkRead(node, link, std::exchange(own, false));
    return own;
  }

  void checkRead(const Node& node, FieldId field, bool own) {
    if (!own && written_.contains(field))
      report(node, formatted("this system writes `{}`, so it may read it only on its own row",
                             program_.schema.fields[field].name));
  }

  void checkNode(const Node& node, bool own) {
    const auto refuse = [&](const char* what) { report(node, formatted("a system may not {}", what)); };
    std::visit(Overloaded{
                   [&](const node::ReadField& read) { checkRead(node, read.field, own); },
                   [&](const node::Scan& scan) {
                     if (const FieldId link = program_.schema.collections[scan.collection].link)
                       checkRead(node, link, /*own=*/false);
                   },
                   [&](const node::ChangeField& change) {
                     if (own)
                       written_.insert(change.field);
                     else
                       refuse("change another row");
                   },
                   [&](const node::MovePopulation&) { return own ? void() : refuse("move another row"); },
                   [&](const node::ChangeList&) { refuse("change a list"); },
                   [&](const node::Create&) { refuse("create a row"); },
                   [&](const node::Destroy&) { refuse("destroy a row"); },
                   [&](const node::AddModifier&) { refuse("add a modifier"); },
                   [&](const node::RemoveModifier&) { refuse("remove a modifier"); },
                   [&](const node::Fire&) { refuse("fire an event or action"); },
                   [](const auto&) {},
               },
               node.what);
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
