#pragma once

#include "frontend/games/cost/loose_blocks.h"
#include "frontend/games/cost/world.h"
#include "frontend/games/mod.h"

namespace bsm::games {

/// A definition, and all that its cost depends on where it is used. An event or on_action has one form.
struct Form {
  DefinitionId definition;
  TableId scope;
  std::vector<Argument> arguments;
};

/// A typed rule whose calls and fires do not yet know their rules.
struct Pruned {
  /// What a site has been made to run: a rule, or else nothing that can be seen.
  struct Link {
    RuleId rule;
    bool refused = false;
    /// Of a rule that bears on no cost, and so is left out.
    bool namesOuterRow = false;
    float statements = 1;

    bool operator==(const Link&) const = default;
  };
  /// A Call, CallFormula or Fire.
  struct Site {
    Form target;
    Node* node = nullptr;
    /// As it was made; linking may put an Unknown in its place.
    node::Any made;
    /// The rule of `target`, and the one that stands for it.
    RuleId wanted;
    RuleId admitted;
    std::optional<Link> link;
  };
  std::vector<Site> sites;
  /// Its own text holds something that bears on cost.
  bool bears = false;
  /// A scan or a fire.
  bool works = false;
  /// It may have put in an inline script or a shared constant.
  bool readsSharedText = false;
  /// The other definitions whose text it has read.
  llvm::SmallVector<DefinitionId, 0> alsoRead;
  /// Every name that was searched for among the definitions, found or not.
  NameFilter<64> lookups;
};

/// Makes a typed rule of what bears on a definition's cost: scans, loops, calls, fires, and the tests and
/// flags that tell how often those run. Any other statement becomes an Unknown. It reads no other rule, so
/// each thread can have one. Its parts are in the files named below.
class Pruner {
public:
  Pruner(const Mod& mod, const World& world);
  Pruner(const Pruner&) = delete;

  Pruned prune(const Form& form, Rule& rule);
  Pruned prune(const ProjectFile& file, const LooseBlock& block, Rule& rule);

private:
  using Part = CostWords::Part;
  using Nodes = llvm::SmallVector<Node, 8>;
  using Statements = llvm::SmallVector<const Statement*, 8>;
  /// Nothing for a statement that never runs.
  using Made = std::optional<node::Any>;

  // pruner.cpp: the rule as a whole, and what the other parts share.
  void namedRule(const Form& form, const Definition& definition);
  void noteText(const Definition& definition);
  Pruned finish();
  void findSites();
  DefinitionId find(SoughtName name, Content content, FileId from);
  /// A stand-in for the rule of a call or fire.
  RuleId site(Form target);
  /// It lasts until the next.
  const Statement& resolve(const Entry& block, Role role);
  Value store(SourceRange range, node::Any what) { return make(Node{range, range.end, what}); }
  Body store(llvm::ArrayRef<Node> nodes) { return {copy(nodes).data(), nodes.size()}; }
  template <typename T>
  const T* make(T value) {
    return new (rule_->arena) T(value);
  }
  template <typename T>
  std::span<const T> copy(llvm::ArrayRef<T> items) {
    return items.empty() ? std::span<const T>() : std::span<const T>(items.copy(rule_->arena));
  }
  static Statements statementsOf(const Statement& block);
  /// Takes out every statement with this key, and gives the first. Null if there is none.
  static const Statement* take(Statements& statements, llvm::StringRef key);
  const Statement* take(Statements& statements, Part part) const;

  // statements.cpp
  Body block(const Statement* holder, Role role);
  Body body(llvm::ArrayRef<const Statement*> statements, Role role);
  void append(llvm::ArrayRef<const Statement*> statements, Role role, Nodes& nodes);
  Made statement(const Statement& statement, Role role);
  Made keyword(const Statement& statement, const Word& word, Role role);
  DefinitionId calledBy(const Statement& statement);
  node::Any call(const Statement& statement, DefinitionId callee);
  Made test(const Statement& statement, CostWords::Parts parts);
  bool namesOuterRow(const Statement& statement) const;
  node::Any flag(const Statement& statement, node::Flag flag, Role role);
  node::Any fire(const Statement& statement);
  node::Any unknown(const Statement& statement, Role role);

  // control.cpp
  node::Branch branch(llvm::ArrayRef<const Statement*>& statements, Role role);
  void addArms(const Statement& statement, Role role, llvm::SmallVectorImpl<node::Branch::Arm>& arms);
  node::Any cases(const Statement& statement, Role role);
  node::Chance chance(const Statement& statement);
  node::RandomList randomList(const Statement& statement);
  node::While loop(const Statement& statement);
  node::While countedLoop(const Statement& statement);
  /// Effects that wait for a trigger among them, if there is one.
  Body triggered(const Statement& holder);

  // scans.cpp
  std::optional<Vocabulary::Prefixed> iteratorOf(const Statement& statement, CostWords::Parts parts) const;
  node::Scan scan(const Statement& statement, Vocabulary::Prefixed iterator, Role role);
  Body loopBody(const Statement& loop, llvm::ArrayRef<const Statement*> statements, Role role);
  llvm::StringRef listNamedIn(const Statement& statement) const;
  void noteFilledList(const Statement& statement);
  // Each gives null if there is no narrower way.
  const node::Scan::Narrower* narrowerByTest(const Statement& iterator, llvm::StringRef name,
                                             const Statement& filter);
  const node::Scan::Narrower* narrower(const Statement& iterator, llvm::StringRef name, const Statement& test,
                                       const CostWords::Narrowing& way);
  const node::Scan::Narrower* narrowerByScope(const Statement& iterator, llvm::StringRef name);

  // values.cpp
  node::Any path(const Statement& statement, Role role);
  /// Null for no statement.
  Value value(const Statement* statement);
  enum class Side : bool { Key, Value };
  node::Any word(const Statement& statement, Side side);
  /// Null unless the steps end in a row that the profile knows the way to.
  const Path* pathOf(std::span<const Step> steps, const Scope& from);
  /// In days, by the units of time among a block's keys. Of a range, the middle.
  std::optional<double> duration(const Entry& block);
  Value number(SourceRange range, double amount);

  // entries.cpp: events, on_actions and polled blocks.
  void entryRule(const Definition& definition);
  Entry read(const Declaration& declaration, const SyntaxNode& node);
  void inherit(Entries& keys);
  void event(llvm::ArrayRef<Entry> keys, bsm::Entry& entry, Nodes& effects);
  Option option(const Entry& block);
  void action(llvm::ArrayRef<Entry> keys, bsm::Entry& entry, Nodes& effects);
  void polled(const Definition& definition, llvm::ArrayRef<Entry> keys, bsm::Entry& entry, Nodes& effects);
  void polledBlock(const Entry& block, Role role, bsm::Entry& entry, Nodes& effects);
  void timedBlocks(llvm::ArrayRef<Entry> keys, llvm::StringRef key, bsm::Entry& entry, Nodes& effects);
  Entries keysOfCategory(const Definition& definition, llvm::ArrayRef<Entry> keys,
                         const Profile::Timing& timing);
  void trigger(const Entry& block, bsm::Entry& entry);
  void weight(const Entry& block, bsm::Entry& entry);
  void appendBlock(const Entry& block, Role role, Nodes& nodes);
  void fireList(const Entry& list, Content content, Nodes& nodes);
  void fireDrawn(const Entry& list, Content content, Nodes& nodes);
  /// Nothing if the value names no event or on_action.
  std::optional<Node> fireNamed(const Entry& name, Content content, double days, double share = 1);

  const Mod& mod_;
  const Profile& profile_;
  const CostWords& words_;
  const World& world_;
  Resolver resolver_;
  /// Reads the keys round the blocks that are resolved.
  Expander expander_;

  Rule* rule_ = nullptr;
  Pruned pruned_;
  /// Counts what may bear on cost. A statement that adds nothing to it becomes one Unknown.
  size_t kept_ = 0;
  /// Counts the statements that name a row other than their own.
  size_t outerRows_ = 0;
  bool isEntry_ = false;
  /// The loops round the current statement, with the lists that each has been seen to fill.
  struct Loop {
    SourceRange key;
    llvm::SmallVector<llvm::StringRef, 0> filled;
  };
  llvm::SmallVector<Loop> loops_;
};

} // namespace bsm::games
