#pragma once

#include "backend/function_builder.h"
#include "backend/lower/parent_row.h"
#include "frontend/rules/node_groups.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

inline constexpr Type kMarker{Type::Kind::Bool};

Opcode opcodeOf(node::Step::Op op);

/// The part of a visitor for the kinds of node, or groups of kinds, that the checker never puts in that
/// place.
template <typename Result, typename... Kinds>
struct Never {
  template <typename Kind>
    requires(std::convertible_to<Kind, Kinds> || ...)
  Result operator()(const Kind&) const {
    llvm_unreachable("the checker has put a node in the wrong place");
  }
};

/// Turns the typed rules of one function into instructions. It recurses as deep as blocks nest, and into
/// small rules that it writes out; other calls become functions, which are lowered later. Each role has its
/// own file.
class Lowering {
public:
  /// `part` follows the rule's name in the function's.
  Lowering(BundleBuilder& builder, BundleBuilder::Callee callee, std::string_view part = {});

  // Each of these lowers a whole function, and adds it to the bundle as `id`.
  void namedRule(FunctionId id) &&;
  void conditionFunction(FunctionId id, Body body) &&;
  void effectFunction(FunctionId id, Body body) &&;
  /// From the trigger on.
  void entryFunction(FunctionId id, const EntryPoint& entry) &&;
  void chooserFunction(FunctionId id, const EntryPoint& entry) &&;

private:
  struct Scope {
    Register self = kRoot;
    Register prev = kRoot;
    /// The scope round it in the same rule.
    const Scope* outer = nullptr;
  };
  /// A formula's running number. It is in `now`: the formula's `own` register, or to spare a copy, a constant
  /// or a loaded field. settle() moves it into `own`.
  struct Running {
    Register own;
    Register now;
  };
  /// Inside a Hoist, the `link` of the row `child` is not loaded again: it is the register `parent`.
  struct Hoisted {
    Register child = 0;
    FieldId link;
    Register parent = 0;
  };
  /// Makes a row `this` while it lives.
  class Inside {
  public:
    Inside(Lowering& lowering, Register row) : current_(lowering.scope_), outer_(current_) {
      current_ = {row, outer_.self, &outer_};
    }
    Inside(const Inside&) = delete;
    ~Inside() { current_ = outer_; }

  private:
    Scope& current_;
    Scope outer_;
  };
  /// A name of a `let`, or a parameter of a command that is being called.
  struct Local {
    SavedNameId name;
    Register value;
  };
  /// Ends the locals that are added while it lives.
  class Block {
  public:
    explicit Block(Lowering& lowering) : lowering_(lowering), kept_(lowering.locals_.size()) {}
    Block(const Block&) = delete;
    ~Block();

  private:
    Lowering& lowering_;
    size_t kept_;
  };
  /// While it lives, instructions are marked as the node's, and the temporaries that it takes are its own.
  struct Statement {
    Statement(Lowering& lowering, const Node& node)
        : range(lowering.code_.statement, node.range), temporaries(lowering.code_) {
      lowering.charge(lowering.builder_.charges.before(node));
    }
    llvm::SaveAndRestore<SourceRange> range;
    FunctionBuilder::Temporaries temporaries;
  };

  // lowering.cpp
  void finish(FunctionId id, Register result);
  void trace(TracePoint::Kind kind, const Node& node, Register value);
  void trace(TracePoint::Kind kind, PointId point, Register value);
  /// Counts toward `steps`, unless it is 0.
  void charge(uint64_t steps);
  bool inlines(RuleId rule);
  Register call(FunctionId function, Type result);
  Register call(RuleId rule, Type result);
  /// Runs `body` on each member, which is `this`. `sum` makes it a Fold. `body` may jump to the next member.
  void scan(CollectionId collection, std::optional<Register> sum, llvm::function_ref<void(Label& next)> body);
  void loop(Instruction start, llvm::function_ref<void(Label& next)> body);
  /// Runs the body of the first arm whose limit holds.
  void choose(const node::Branch& branch, llvm::function_ref<void(Body)> body,
              llvm::function_ref<void()> otherwise);
  void inScope(const Path& path, Label& ifEmpty, llvm::function_ref<void()> body);
  /// Runs `body` on the members that pass the scan's limit, at most its `max` of them.
  void every(const node::Scan& every, Role role, std::optional<Register> sum,
             llvm::function_ref<void()> body);
  /// Runs `bodies(n)` for the n that was offered and drawn.
  void pickAndRun(size_t count, bool orFirst, llvm::function_ref<void(size_t)> bodies);

  /// If enough of the leading nodes depend on one parent row alone, runs `body` on those inside a Hoist and
  /// gives their number. `body` leaves any result in `result`.
  size_t hoist(Body nodes, Register result, llvm::function_ref<void(Body)> body);

  // locals.cpp
  Local hold(const node::Binding& binding);
  void let(const node::Let& let);
  /// Runs `call` on the world, with the parameters as locals.
  void inCommand(const node::CallCommand& command, llvm::function_ref<void()> call);
  const Local* findLocal(SavedNameId name) const;
  /// Hands the locals that `callee` uses to the Call that follows; without one, all to a Fire.
  void passLocals(RuleId callee = {});
  /// Whether the rule could save a name that a local hides, which must then end with its call.
  bool maySaveOverLocal(RuleId callee);

  // values.cpp
  Register row(const Path& path);
  Register link(FieldId field, Register from);
  /// The field of a row, at `key` if it is keyed. An empty key is as an empty value.
  Register cell(FieldId field, Register row, Value key, Label* ifEmpty);
  /// Runs `body` on a keyed field's key, unless that is an enum's value and empty. An empty row needs no
  /// test.
  void withKey(FieldId field, const Node& key, Label& ifEmpty, llvm::function_ref<void(Register)> body);
  Register empty(Type type) { return code_.constant(type, type.isLink() ? Setup::kEmptyLink : 0); }
  /// `type` is for a value that has none of its own. If it is empty: a jump to `ifEmpty`, or without one, 0.
  Register value(const Node& node, Type type, Label* ifEmpty = nullptr);
  Register untracedValue(const Node& node, Type type, Label* ifEmpty);
  Register keyValue(const Node& key, Type type, Label* ifEmpty);
  Register number(Value node, Fixed otherwise = {});
  /// Cut toward zero.
  Register whole(Value node, Fixed otherwise = {});
  /// As the field stores it.
  Register valueFor(FieldId field, const Node& node, Label* ifEmpty = nullptr);
  bool isWhole(const Node& node) const;
  Register saved(SavedNameId name, Type type, Label* ifEmpty);
  Register modifierSum(Register row, ModifierKeyId key);
  Register callFormula(const node::CallFormula& call, Label* ifEmpty);

  // conditions.cpp. Each jumps to `target` if the condition comes out as `when`, and otherwise goes on.
  void test(Body all, bool when, Label& target);
  void test(const Node& node, bool when, Label& target);
  void untracedTest(const Node& node, bool when, Label& target);
  /// Tests each of `nodes`, until one comes out as `decisive`, which is then the answer.
  void testUntil(Body nodes, bool decisive, bool when, Label& target);
  void letAmongTests(const Node& node);
  void testCall(RuleId rule, bool when, Label& target);
  void compare(const node::Compare& compare, bool when, Label& target);
  void jumpOn(Comparison comparison, Register left, Register right, bool when, Label& target);
  void testAny(const node::Scan& any, bool when, Label& target);
  void testCount(const node::Scan& any, bool when, Label& target);
  /// Gives `body` a label to jump to when the condition is already known to be false.
  void falseIf(bool when, Label& target, llvm::function_ref<void(Label& isFalse)> body);

  // formulas.cpp
  Register formula(Body body);
  void steps(Body body, Running& running);
  void step(const Node& node, Running& running);
  void apply(const node::Step& step, Running& running);
  void settle(Running& running);

  // effects.cpp
  void effects(Body body);
  void effect(const node::Let& names) { let(names); }
  void effect(const node::Branch& branch);
  void effect(const node::InScope& block);
  void effect(const node::Scan& scan);
  void effect(const node::Call& call);
  void effect(const node::CallCommand& command);
  void effect(const node::ChangeField& change);
  void effect(const node::ChangeList& change);
  void effect(const node::Chance& chance);
  void effect(const node::RandomList& list);
  void effect(const node::While& loop);
  void effect(const node::Save& save);
  void effect(const node::Create& create);
  void effect(const node::Destroy& destroy);
  void effect(const node::AddModifier& add);
  void effect(const node::RemoveModifier& remove);
  void effect(const node::Fire& fire);
  void effect(const node::MovePopulation& move);
  void run(RuleId effect);
  void assign(FieldId field, Register row, Register value, Value key = nullptr);
  void addTo(const node::ChangeField& change, Register amount);
  void changeModifier(Opcode op, ModifierId modifier, Register days);
  void rankedScan(const node::Scan& ranked);
  /// Forgets the facts that the rule's effects could change: after a call of it, or before a loop in it.
  void forgetChanges(RuleId rule);

  // texts.cpp
  void effect(const node::Log& log);

  // entries.cpp
  void testOption(size_t position, const EntryPoint& entry, bool when, Label& target);
  void offerOptions(const EntryPoint& entry);

  BundleBuilder& builder_;
  const Program& program_;
  const Schema& schema_;
  const RuleId rule_;
  /// The system that the function runs for, if that has summed fields.
  const RuleId system_;
  const bool traced_;
  const bool optimise_;
  FunctionBuilder code_;
  Scope scope_;
  /// The innermost last. Those of a caller stay while a rule is written out in it.
  llvm::SmallVector<Local> locals_;
  Register scanDepth_ = 0;
  std::optional<Hoisted> hoisted_;
};

/// Adds the rule's entry point to the bundle, without its functions, so that others can fire it.
void declareEntry(BundleBuilder& builder, RuleId id);
void lowerEntry(BundleBuilder& builder, RuleId id);
/// Gives their functions to the wordings that have been named, and to the texts that only an engine may ask
/// for.
void lowerTexts(BundleBuilder& builder);
EntryPoint entryFor(BundleBuilder& builder, const Rule& rule, EntryPoint::Kind kind);

} // namespace bsm
