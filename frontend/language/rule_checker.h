#pragma once

#include "frontend/language/instances.h"
#include "frontend/read/keyed_block.h"

namespace bsm {

/// Type-checks one definition, for one RuleKey, into a typed rule. Its parts are in the files named below.
class RuleChecker {
public:
  RuleChecker(CheckContext& context, Instances& instances, const RuleKey& key, Rule& rule,
              RuleRecord& record);

  void check();

private:
  /// A statement, or nothing for one that has no effect.
  using Statement = std::optional<node::Any>;
  using Nodes = llvm::SmallVector<Node, 8>;

  /// A checked value. One with no type fits anywhere: it is Empty or Unknown.
  struct Typed {
    node::Any what = node::Unknown{};
    std::optional<Type> type;
  };
  /// A word in an item, as key or value, that is being read as a value.
  struct Spelling {
    const Item& item;
    llvm::StringRef word;
    SourceRange range;
    /// For the formula in which it ends.
    llvm::ArrayRef<Argument> arguments;
  };
  /// A name that a `let` gives.
  struct Local {
    SavedNameId name;
    /// Nothing if its value is at fault, or `isEmpty`.
    std::optional<Type> type;
    /// Its value is Empty, and has no type.
    bool isEmpty;
    bool isTracked;
  };
  struct Walk;
  enum class Draws : bool { No, Yes };

  // rule_checker.cpp: the rule as a whole, and what the other parts share.
  void checkNamedRule(const Item& item);
  DefinitionId findDefinition(SoughtName name, Content content);
  void mention(llvm::StringRef name, DefinitionId id);
  void suggest(Diagnostic* error, llvm::StringRef word, llvm::StringRef wrongPart, Wanted wanted);
  /// The scope inside a block on a row of `table`.
  Scope enter(Scope scope, TableId table);
  void lookOver(const Item& item, Role role, Scope scope);
  Value store(SourceRange range, node::Any what) { return make(Node{range, range.end, what}); }
  Body store(llvm::ArrayRef<Node> nodes) { return {copy(nodes).data(), nodes.size()}; }
  std::string_view store(llvm::StringRef text) { return text.copy(rule_.arena); }
  template <typename T>
  const T* make(T value) {
    return new (rule_.arena) T(value);
  }
  template <typename T>
  std::span<const T> copy(llvm::ArrayRef<T> items) {
    return items.empty() ? std::span<const T>() : std::span<const T>(items.copy(rule_.arena));
  }

  // statements.cpp: blocks, and the statements of every role.
  Body block(const Item& item, Role role, Scope scope);
  Body optionalBlock(const std::optional<Item>& item, Role role, Scope scope);
  Body statements(const Item& owner, llvm::ArrayRef<Item> items, Role role, Scope scope);
  void appendStatements(const Item& owner, llvm::ArrayRef<Item> items, Role role, Scope scope, Nodes& nodes);
  Statement statement(const Item& item, SoughtName key, const Word* word, Role role, Scope scope);
  const Word* statementWord(const Item& item, SoughtName key, Role role, Scope scope);
  bool isContentsWord(SoughtName key, Role role, Scope scope);
  Statement keywordStatement(const Item& item, const Word& word, Role role, Scope scope);
  Statement pathStatement(const Item& item, Role role, Scope scope);
  node::Branch branch(llvm::ArrayRef<Item>& items, Role role, Scope scope);
  node::Branch::Arm arm(const Item& item, bool needsLimit, Role role, Scope scope);
  Statement step(const Item& item, Keyword keyword, Scope scope);
  Statement faulty(const Item& item, Role role, Scope scope);

  // unknown_keys.cpp: why a key means nothing.
  void explainKey(const Item& item, Role role, Scope scope);
  std::optional<Role> roleOfKey(llvm::StringRef key, Role preferred);
  void reportWrongRole(const Item& item, Role belongs, Role role);

  // conditions.cpp
  static Comparison comparisonOf(Operator op);
  Statement condition(const Item& item, Keyword keyword, Scope scope);
  Statement comparison(const Item& item, const Typed& left, Scope scope);
  Statement testForNone(const Item& item, const Typed& left, Comparison comparison, Scope scope);
  Statement hasMember(const Item& item, CollectionId list, Scope scope);
  std::optional<bool> answer(const Item& item);
  ModifierId modifier(const Item& item, Scope scope);

  // iterators.cpp
  CollectionId findCollection(llvm::StringRef name, Scope scope);
  node::Scan scan(const Item& item, Prefix prefix, CollectionId collection, Role role, Scope scope);
  void takeQuota(KeyedBlock& keys, Scope scope, node::Scan& scan, node::Scan::Parts& parts);

  // effects.cpp
  Statement effect(const Item& item, Keyword keyword, Scope scope);
  bool change(const Item& item, Vocabulary::Prefixed word, Scope scope, Statement& result);
  Statement changeField(const Item& item, Prefix prefix, FieldId field, Value key, Scope scope);
  void checkWritable(const Item& item, FieldId field);
  node::Create create(const Item& item, TableId table, Scope scope);
  std::span<const node::Assignment> assignments(llvm::ArrayRef<Item> items, TableId table, Scope scope);
  Statement movePopulation(const Item& item, Scope scope);
  Statement addModifier(const Item& item, Scope scope);

  // names.cpp: giving `scope:` names.
  Statement saveValue(const Item& item, Scope scope);
  SavedNameId save(const Item& name, std::optional<Type> type);
  SavedNameId bind(llvm::StringRef name, std::optional<Type> type);
  /// Gives whether the name is tracked.
  bool noteGiven(SavedNameId name, std::optional<Type> type, bool isLet);
  Statement let(const Item& item, Role role, Scope scope);
  const Local* findLocal(SavedNameId name) const;
  /// The tracked names that a rule which is called or fired here starts with.
  SavedTypes namesForCallee() const;
  /// Gives a name the type that it had `before` a call, since what the callee saw of it ended with the call.
  void restoreName(SavedNameId name, const SavedTypes& before);
  void reportLetsOutOfReach();

  // command_calls.cpp: `can_command` and `try_command`.
  Statement callCommand(const Item& item, Role role, Scope scope);
  const node::Let* commandArguments(const Item& item, llvm::ArrayRef<Item> given, RuleId command, Role role,
                                    Scope scope);
  void checkCalledCommand(const Item& item);
  std::optional<node::Any> testOfParameter(SavedNameId name, Type type, SourceRange range);

  // control.cpp: chances, loops and firing.
  node::Chance chance(const Item& item, Scope scope);
  node::RandomList randomList(const Item& item, Scope scope);
  node::While loop(const Item& item, Scope scope);
  Statement trigger(const Item& item, Content content, Scope scope);
  DefinitionId findFired(const Item& name, Content content, TableId table);
  node::Fire fire(DefinitionId target, Value days);
  /// Calls `check` once for each of `count` ways, of which at most one is taken.
  void alternatives(size_t count, bool exhaustive, llvm::function_ref<void(size_t)> check);

  // calls.cpp
  Statement callStatement(const Item& item, DefinitionId callee, Role role, Scope scope);
  std::vector<Argument> arguments(llvm::ArrayRef<Item> items);
  RuleId call(const Spelling& site, DefinitionId callee, Role role, Scope scope,
              std::vector<Argument> arguments = {});
  void reportRefusal(const Spelling& site, DefinitionId callee, Instances::Refusal refusal);
  void absorb(const Spelling& site, const RuleKey& callee, const RuleSummary& called);
  void reportTooManyStatements();

  // values.cpp
  Value value(const Item& item, Type type, Scope scope, Draws draws = Draws::No);
  Value optionalValue(const std::optional<Item>& item, Type type, Scope scope, Draws draws = Draws::No);
  Typed typedValue(const Item& item, std::optional<Type> expected, Scope scope, Draws draws);
  Typed blockValue(const Item& item, Scope scope, Draws draws);
  /// Nothing unless the block's entries are just `formula = { ARGUMENT = word }`.
  std::optional<Typed> formulaWithArguments(llvm::ArrayRef<Item> items, Scope scope);
  Value fit(const Spelling& spelling, const Typed& found, Type expected);
  Spelling keyOf(const Item& item) const { return {item, item.key, in_->keyRange(item)}; }
  Spelling valueOf(const Item& item) const { return {item, item.value, in_->valueRange(item)}; }
  Typed resolveOrExplain(const Spelling& spelling, std::optional<Type> expected, Scope scope);

  // paths.cpp. Nothing is given, or reported, for a single word that means nothing.
  std::optional<Typed> resolve(const Spelling& spelling, std::optional<Type> expected, Scope scope);
  std::optional<Typed> literal(const Spelling& spelling, const Word* word, std::optional<Type> expected);
  std::optional<Typed> followPath(const Spelling& spelling, const Word* word, Scope scope);
  bool startPath(Walk& walk, llvm::StringRef segment, const Word* word);
  void startAtSaved(Walk& walk, llvm::StringRef name);
  std::optional<Type> typeOfSaved(Walk& walk, SavedNameId id, llvm::StringRef name);
  void goFurtherBack(Walk& walk, llvm::StringRef segment);
  bool followSegment(Walk& walk, llvm::StringRef segment);
  bool followField(Walk& walk, llvm::StringRef segment);
  bool endInFormula(Walk& walk, llvm::StringRef name);
  void endInModifier(Walk& walk, llvm::StringRef key);
  void explainSegment(const Spelling& at, llvm::StringRef segment, TableId table,
                      std::optional<Type> expected);
  const Path* finishPath(const Walk& walk);
  Value currentRow(SourceRange range, Scope scope);

  // keys.cpp: `field(key)`.
  /// The name of the field that a segment, such as `price(makes)`, reads or changes.
  llvm::StringRef fieldNameIn(llvm::StringRef segment) const;
  llvm::StringRef firstSegment(llvm::StringRef path) const;
  /// The key that follows the field's name in `segment`, a part of `at`. Null if it has and needs none.
  Value keyIn(const Spelling& at, llvm::StringRef segment, FieldId id, Scope scope);

  // entries.cpp: events, actions, commands, systems and hooks.
  void checkEntry(const Item& item, Entry& entry);
  void checkTrigger(const std::optional<Item>& trigger, Entry& entry, Scope scope);
  void checkEvent(KeyedBlock& keys, Entry& entry, Scope scope);
  std::span<const Option> options(const Items& items, Scope scope);
  void checkAction(KeyedBlock& keys, Entry& entry, Scope scope);
  void checkListenedActions(KeyedBlock& keys, Entry& entry, Scope scope);
  void checkParameters(const Item& item, KeyedBlock& keys, Entry& entry);

  // texts.cpp
  /// A text or a `log`, with the values in its brackets.
  node::Log line(const Item& item, Scope scope);
  void checkText();
  /// The text is shown for a row of `table`. Null if there is no key.
  const TextUse* useText(const std::optional<Item>& item, TableId table);
  bool isDescription(const Item& item, Role role);
  void attachDescription(SourceRange statement, const Item& description, TableId table);
  /// `nodes` are the other statements of the block.
  void describeBlock(const Item& owner, llvm::ArrayRef<Item> descriptions, Role role, Scope scope,
                     Nodes& nodes);

  CheckContext& context_;
  Model& model_;
  const Schema& schema_;
  Instances& instances_;
  const RuleKey& key_;
  const Definition& definition_;
  Rule& rule_;
  RuleRecord& record_;
  EntryReader* in_ = nullptr;
  SavedTypes saved_;
  /// The innermost statement that is being checked, and the table that it stands on.
  struct InHand {
    const SyntaxNode* node = nullptr;
    TableId table;
  } inHand_;
  /// The innermost last.
  llvm::SmallVector<Local, 4> locals_;
  /// Where each name's first `let` ends, and the reads that only the `let` of a caller could answer.
  llvm::SmallDenseMap<SavedNameId, uint32_t> letEnds_;
  llvm::SmallVector<std::pair<SavedNameId, SourceRange>, 0> readsOfCallersLets_;
  /// By Scope::depth, the table of `prev` in each scope round the current one.
  llvm::SmallVector<TableId, 8> outerPrevs_;
  unsigned keyDepth_ = 0;
  /// What is being checked will never run.
  bool detached_;
};

} // namespace bsm
