#pragma once

// What each kind of node reads and changes, and on which row. The warnings, the cost model, the check of
// systems and the optimiser all go by this one account. (runtime/bundle/access.h stands apart, since the
// runtime cannot trust the compiler.)

#include "frontend/rules/node.h"

namespace bsm {

/// One thing that a node reads or changes.
struct Touch {
  /// Each says what `index` is, if it has one. That is none where a game profile does not know it.
  enum class Part : uint8_t {
    /// A FieldId.
    Field,
    /// A CollectionId, whose members are walked, or for a list, changed.
    Members,
    /// A CollectionId: whether a list has one row, which takes no walk.
    Membership,
    /// A ModifierId.
    Modifier,
    /// A ModifierKeyId.
    ModifierKey,
    /// Whether a human controls the row.
    Controller,
    /// A SavedNameId.
    SavedName,
    /// A TableId: whether its present rows are live.
    Liveness,
    /// A TableId: whether it has more rows.
    Growth,
    /// A TableId: the people of a group. A move can change any field, and create and destroy rows.
    People,
    /// The RuleId of an event or action that is fired.
    Fired,
    /// The evaluation's random numbers.
    Draws,
    /// Arithmetic, which can stop the evaluation with an error.
    Errors,
    /// State of an existing game that bsm has no model of, such as a flag.
    Unmodelled,
    /// Whatever a statement that is not understood may touch.
    Unknown,
  };
  /// Add is a change by `add_` or `subtract_`, whose order among others of its kind does not matter.
  enum class Use : uint8_t { Read, Change, Add };
  enum class Row : uint8_t {
    /// The row at which the node's path starts.
    Start,
    /// The row at which it ends, or without a path, `this`.
    Subject,
    /// A row that the node creates.
    New,
    /// Any other row, or none.
    Other,
  };

  Use use;
  Part part;
  Row row = Row::Other;
  uint32_t index = FieldId::kNone;

  bool changes() const { return use != Use::Read; }
};

/// Visits what the node itself touches, along its path too, but not inside it or in a rule that it calls.
/// `scope` is the table of `this`.
void forEachTouch(const Schema& schema, const Node& node, TableId scope,
                  llvm::function_ref<void(Touch)> visit);

/// Whether `child`, a node directly inside `node`, has a `this` of its own, with that of `node` as its
/// `prev`.
bool entersScope(const Node& node, const Node& child);

/// The table of the row that `child` runs on, where `node` runs on `scope`.
TableId scopeInside(const Schema& schema, const Node& node, const Node& child, TableId scope);

} // namespace bsm
