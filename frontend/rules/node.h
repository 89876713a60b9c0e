#pragma once

// The statements and values of typed rules: all that analysis and the back end know of a script.

#include "support/fixed.h"
#include "support/model/modifiers.h"
#include "support/model/schema.h"
#include "support/source_range.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>
#include <string_view>
#include <variant>

namespace bsm {

using RuleId = Id<struct RuleTag>;
using SavedNameId = Id<struct SavedNameTag>;

enum class Role : uint8_t { Condition, Formula, Effect };

struct Node;

/// Statements in order. As a condition, true when all are.
struct Body {
  const Node* first = nullptr;
  size_t count = 0;

  const Node* begin() const { return first; }
  const Node* end() const;
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  const Node& operator[](size_t position) const;
};

/// A node that gives a value. Null where an optional one was left out.
using Value = const Node*;

/// A way from the current row to another. It is empty if it meets an empty link, a destroyed row, or a name
/// that is not saved with a row of `start`.
struct Path {
  enum class Origin : uint8_t { This, Root, Prev, World, Row, Saved, Unknown };
  Origin origin = Origin::This;
  /// The serial of a Row, the SavedNameId of a Saved, or for Prev how many more `.prev` follow it.
  uint32_t index = 0;
  /// The tables of the first and the last row. None where they are not known.
  TableId start;
  TableId table;
  std::span<const FieldId> links;
  /// Empty unless a link is a keyed field. Then one for each link, null for the others. A key is read from
  /// the row on which the statement stands.
  std::span<const Value> keys;
  /// A Saved that a `let` of the same rule names.
  bool isLet = false;

  bool isJust(Origin expected) const {
    return origin == expected && links.empty() && (origin != Origin::Prev || index == 0);
  }
  Value keyOf(size_t link) const { return keys.empty() ? nullptr : keys[link]; }
};

enum class Comparison : uint8_t { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

namespace node {

// Values. One whose path is empty makes a comparison false, and is otherwise 0, `no`, the first enum value
// or the empty link.

struct Number {
  Fixed value;
};
/// A marker (0 or 1) or the position of an enum value.
struct Choice {
  uint32_t value;
};
/// Always empty: `none`, or a path through a `prev` that does not exist.
struct Empty {};
struct Day {};
/// The row at the end of a path.
struct Row {
  const Path* path;
};
/// Of any type but a link, which is a Row.
struct ReadField {
  const Path* path;
  FieldId field;
  /// Null unless the field is keyed. Where it is empty, so is the value.
  Value key = nullptr;
};
struct ReadModifier {
  const Path* path;
  ModifierKeyId key;
};
/// Empty unless the name holds a value of `type`, which is Number, Bool or Enum.
struct ReadSaved {
  SavedNameId name;
  Type type;
  /// A `let` of the same rule names it.
  bool isLet = false;
};
/// Unless the path is just `this`, the formula runs with the caller's `this` as `prev`.
struct CallFormula {
  const Path* path;
  RuleId rule;
};
/// Has a running number of its own.
struct InlineFormula {
  Body body;
};
/// A number from `low` to `high`, both included, and whole if both are. Only effects hold one.
struct Draw {
  Value low;
  Value high;
};

// Conditions.

struct Always {
  bool value;
};
/// Both sides have `type`, which is Number for ints too. Only numbers are ordered.
struct Compare {
  Comparison comparison;
  Type type;
  Value left;
  Value right;
};
/// The value is not empty. It is a Row, a ReadSaved or Empty.
struct Exists {
  Value value;
  /// `path = none`.
  bool negated = false;
};
/// AND, OR, and with `negated` NAND, NOR and NOT.
struct Logic {
  bool any;
  bool negated;
  Body body;
};
struct HasModifier {
  ModifierId modifier;
};
/// Of a list, or of a collection that follows a link.
struct HasMember {
  CollectionId list;
  Value member;
};
struct IsAi {
  bool expected;
};

// Conditions that only a game profile gives.

/// Holds for at most `rows` rows of the current table: `tag = GER`, `is_player = yes`. Or else it holds for
/// a `share` of any table's rows: `is_owned_by = ROOT`.
struct NamesRows {
  enum class Sort : uint8_t {
    Plain,
    /// Few rows have what it asks for: an origin, a modifier.
    Rare,
    /// Its answer for a row stays the same all game, so it need be asked only once.
    Lasting,
    /// The engine can answer it without running script.
    Quick,
    /// It asks for the date.
    Date,
  };
  double rows;
  double share = 1;
  Sort sort = Sort::Plain;
};
/// Tests, as a condition, or sets, as an effect, a flag on the current row or a global one.
struct Flag {
  enum class Use : uint8_t { Test, Set, Clear };
  Use use;
  bool global;
  /// How long a flag that is set lasts; 0 for ever.
  uint32_t days;
  std::string_view name;
};

// Formulas.

struct Step {
  enum class Op : uint8_t {
    Set,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
    Round,
    Floor,
    Ceiling,
    Abs,
#define BSM_FUNCTION(name, word, operands) name,
#include "support/functions.def"
#undef BSM_FUNCTION
  };
  /// Min raises to at least `operand`, and Max lowers to at most it.
  Op op;
  /// Null unless takesOperand(op).
  Value operand;

  static bool takesOperand(Op op);
};

// Statements of every role. Their bodies have the role of the block that they stand in.

/// A name and what it is given. An empty number is 0.
struct Binding {
  SavedNameId name;
  Type type;
  Value value;
};
/// Gives names, each in turn, to the rest of its block and to what that calls or fires. Among conditions it
/// neither holds nor fails.
struct Let {
  std::span<const Binding> names;
};
/// An `if` with the `else_if`s and `else` that follow it. An `else` has an empty limit.
struct Branch {
  struct Arm {
    SourceRange key;
    Body limit;
    Body body;
  };
  std::span<const Arm> arms;
};
struct InScope {
  const Path* path;
  Body body;
};
struct Scan {
  enum class Mode : uint8_t { Any, Every, Ordered, Random };
  /// What an `any_` asks of its members: one that passes, all of them, or a comparison with `quota`.
  enum class Test : uint8_t { One, All, Count, Percent };
  /// A way to the same members that visits fewer.
  struct Narrower {
    /// The iterator or link, and the row that it starts from as that is written; empty for the current one.
    std::string_view key;
    std::string_view owner;
    /// None for a link.
    CollectionId collection;
    /// What shows that only those members matter.
    SourceRange test;
    /// Writing `key` in place of the iterator changes no result.
    bool replaces;
  };
  struct Parts {
    /// Empty for Any.
    Body limit;
    Body body;
    /// Computed in the outer scope, `max` before the scan and `quota` after it.
    Value max = nullptr;
    Value quota = nullptr;
    /// `order_by` or `weight`, computed on each member that passes.
    Value rank = nullptr;
    /// The whole `limit = { ... }` entry, if there is one.
    SourceRange limitEntry;

    // From a game profile.
    const Narrower* narrower = nullptr;
    /// For a pick from a list: the loop round it that is still filling that list.
    SourceRange fillingLoop;
    /// Something that was pruned from it may name a row outside it.
    bool namesOuterRow = false;
  };
  Mode mode;
  Test test;
  Comparison comparison;
  CollectionId collection;
  const Parts* parts;

  /// Whether a node directly inside the scan runs on its members, and not in the outer scope.
  bool runsOnMembers(const Node& child) const { return &child != parts->max && &child != parts->quota; }
};
/// A named condition or effect. A call changes none of `this`, `prev` and `root`.
struct Call {
  RuleId rule;
  /// `name = no`.
  bool negated;
};
/// `can_command` or `try_command`: a call, on the world, of a command in the form of a condition or an
/// effect.
struct CallCommand {
  const Path* path;
  RuleId rule;
  /// All are computed before any is named, and only the callee sees them.
  const Let* parameters;
};
/// A name that a game profile does not know, or a mistake that has been reported. It may read or write
/// anything. `inside` holds what is known within it, each taken to run once.
struct Unknown {
  Body inside;
  /// It may stand for scans that cannot be seen, as a call that was not expanded does.
  bool hidesScans;
  /// It stands for a call of something that may name its caller's rows.
  bool namesOuterRow = false;
  /// How many statements are likely to run in what it stands for, besides `inside`.
  float statements = 1;
};

// Effects.

struct ChangeField {
  FieldId field;
  /// Set, Add, Subtract or Multiply.
  Step::Op op;
  Value value;
  /// Null unless the field is keyed. Where it is empty, nothing changes.
  Value key = nullptr;
};
struct ChangeList {
  CollectionId list;
  bool add;
  Value member;
};
struct Chance {
  Value percent;
  Body body;
};
struct RandomList {
  struct Outcome {
    Value weight;
    Body body;
  };
  std::span<const Outcome> outcomes;
};
struct While {
  struct Parts {
    /// Empty if only `count` is given.
    Body limit;
    Body body;
    Value count = nullptr;
    Value max = nullptr;
  };
  const Parts* parts;
};
/// `save_scope_as` and `save_scope_value_as`.
struct Save : Binding {};
struct Assignment {
  FieldId field;
  Value value;
  /// As in ChangeField.
  Value key = nullptr;
};
struct Create {
  TableId table;
  /// None if the new row is not saved.
  SavedNameId saveAs;
  std::span<const Assignment> fields;
};
struct Destroy {};
struct AddModifier {
  ModifierId modifier;
  Value days;
  /// Null for 1.
  Value multiplier = nullptr;
};
struct RemoveModifier {
  ModifierId modifier;
};
/// Fires an event or action on `this`, or on the world if that is its scope. By a timer if `days` is 1 or
/// more.
struct Fire {
  RuleId rule;
  Value days;
  /// The share of runs that go on past its trigger: below 1 for one of an existing game's random events.
  double share = 1;
};
struct MovePopulation {
  struct Parts {
    Value to = nullptr;
    Value amount = nullptr;
    std::span<const Assignment> traits;
  };
  const Parts* parts;
};
struct Log {
  /// Some text, and then a value of `type`. Only the last has no value.
  struct Piece {
    std::string_view text;
    Value value = nullptr;
    Type type;
  };
  std::span<const Piece> pieces;
};

using Any = std::variant<Number, Choice, Empty, Day, Row, ReadField, ReadModifier, ReadSaved, CallFormula,
                         InlineFormula, Draw, Always, Compare, Exists, Logic, HasModifier, HasMember, IsAi,
                         NamesRows, Flag, Step, Let, Branch, InScope, Scan, Call, CallCommand, Unknown,
                         ChangeField, ChangeList, Chance, RandomList, While, Save, Create, Destroy,
                         AddModifier, RemoveModifier, Fire, MovePopulation, Log>;

/// libstdc++'s std::holds_alternative searches this many alternatives at run time.
template <typename T>
bool is(const Any& what) {
  return std::get_if<T>(&what) != nullptr;
}

} // namespace node

/// Trivially destructible: nodes live in their rule's arena.
struct Node {
  /// A statement's key, or a value's text.
  SourceRange range;
  /// Where the whole statement ends.
  uint32_t end = 0;
  node::Any what;

  SourceRange whole() const { return {range.file, range.begin, end}; }
  template <typename T>
  const T* as() const {
    return std::get_if<T>(&what);
  }
};

inline const Node* Body::end() const { return first + count; }
inline const Node& Body::operator[](size_t position) const { return first[position]; }

/// Visits the nodes directly inside `node`, the keys of its path first. It does not follow calls.
void forEachChild(const Node& node, llvm::function_ref<void(const Node&)> visit);

/// Visits `node` and everything inside it, parents first. It does not follow calls.
void forEachNode(const Node& node, llvm::function_ref<void(const Node&)> visit);

/// The path that the node follows, or null.
const Path* pathOf(const Node& node);

/// The named condition, formula or effect, or the command, that the node calls, or none.
RuleId calleeOf(const Node& node);

} // namespace bsm
