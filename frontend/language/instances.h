#pragma once

#include "frontend/language/context.h"
#include "frontend/language/form_size.h"
#include "frontend/language/least_sizes.h"

#include <llvm/ADT/PagedVector.h>

namespace bsm {

inline constexpr uint32_t kMaxCallDepth = 256;
inline constexpr uint64_t kMaxStatements = 1'000'000;
inline constexpr size_t kMaxArgumentBytes = 256;
inline constexpr size_t kMaxArgumentSets = 1'000'000;
/// Over the forms of a game's rules that have arguments, or are not their rule's first.
inline constexpr uint64_t kMaxRepeatedEntries = 3'000'000;

/// A definition, and all that its meaning depends on at the place where it is used.
struct RuleKey {
  DefinitionId definition;
  Role role = Role::Effect;
  Scope scope;
  /// Nothing runs it, so it is only looked over for mistakes.
  bool detached = false;
  std::vector<Argument> arguments;
  SavedTypes saved;

  bool operator==(const RuleKey&) const = default;
};

/// All that a rule's callers depend on. While it stays the same, they need no new check.
struct RuleSummary {
  /// With calls written out; above kMaxStatements once that has been reported.
  uint64_t statements = 0;
  uint32_t callDepth = 0;
  /// Here and in what it calls, up to a ceiling.
  uint32_t errors = 0;
  bool usesRoot = false;
  std::vector<std::string> missingParameters;
  SavedTypes savedAtEnd;
  /// Of a command that is called. One with no type has an error.
  std::vector<std::pair<SavedNameId, std::optional<Type>>> parameters;

  bool operator==(const RuleSummary&) const = default;
};

/// What checking a rule found, and what it looked at to find it.
struct RuleRecord {
  struct Call {
    RuleId callee;
    /// Stands for the callee's summary, when it was called.
    uint32_t summaryVersion;
    SourceRange site;

    /// Wherever it is made, and whatever the callee has become.
    bool operator==(const Call& other) const { return callee == other.callee; }
  };
  struct SavedRead {
    SavedNameId name;
    SavedNames::Fact answer;
    bool isTracked;

    bool operator==(const SavedRead&) const = default;
  };
  struct SavedWrite {
    SavedNameId name;
    std::optional<Type> type;
    bool isTracked;
    bool isLet;

    bool operator==(const SavedWrite&) const = default;
  };
  /// An event or action is fired with these names.
  struct Arrival {
    DefinitionId entry;
    SavedTypes names;

    bool operator==(const Arrival&) const = default;
  };
  /// An event or action that was fired at once left these names behind.
  struct Return {
    DefinitionId entry;
    SavedTypes names;

    bool operator==(const Return&) const = default;
  };
  /// A "did you mean" that is left until the error is known to be shown, since it depends on every name.
  struct Misspelling {
    size_t diagnostic;
    /// The word at fault, and the bytes of it that are wrong.
    std::string word;
    size_t begin;
    size_t size;
    Wanted wanted;
  };

  RuleSummary summary;
  Diagnostics diagnostics;
  std::vector<Misspelling> misspellings;
  /// In the order in which they happened.
  std::vector<std::variant<Call, SavedRead, SavedWrite, Arrival, Return>> steps;
  /// For an entry.
  SavedTypes savedAtStart;
  /// Those that it reads.
  llvm::SmallVector<ModifierKeyId, 2> modifierKeys;
  /// Every name that was searched for among the definitions, found or not.
  NameFilter<64> lookups;
  /// False if the result depended on who else was being checked.
  bool reusable = true;
};

/// The checked rules, one for each RuleKey. In each pass a rule is visited once: it is checked, or, if all
/// that its record looked at is the same, kept. Either way its callees are visited in the same order, so a
/// pass after an edit ends just as a first one would.
///
/// Each pass knows more of saved names, so a rule that uses one may come out differently in each. All those
/// results are kept: they show whether an edit can change the early passes, and spare most of the work if so.
class Instances {
public:
  enum class Refusal : uint8_t { None, Recursion, TooDeep, TooLarge, TooMany, TooMuch };

  explicit Instances(CheckContext& context) : context_(context), leastSizes_(context) {}

  /// The id stays the same for as long as the rule is in use.
  RuleId intern(RuleKey key);
  /// An entry has one form, besides those in which a command is called.
  RuleId entryOf(DefinitionId definition) {
    return forms_[definition].first ? forms_[definition].first : intern({definition});
  }

  /// `changedNames` are the fingerprints that Definitions::update() gave.
  void startCheck(std::vector<uint32_t> changedNames);
  /// Starts a check that needs only the last pass, if each rule that an edit has touched would still do in
  /// every pass what it did. No name may have changed. If it gives false, startCheck() must follow.
  bool startAtLastPass();
  /// Whether the results that are kept tell all that happened in the passes.
  bool hasWholeHistory() const { return hasWholeHistory_; }
  void startPass();
  /// Brings a rule up to date, unless calling it from the rule now being checked is refused.
  Refusal visit(RuleId id);
  /// Checks a rule of this pass again, because the names that arrive in it have changed.
  void revisit(RuleId id);
  /// Checks a rule of the last pass again and keeps nothing, so that an editor can watch.
  void rehearse(RuleId id) { rehearsal(id); }
  /// The events and actions that the rules visited since the last call fire.
  std::vector<RuleId> takeFired() { return std::exchange(fired_, {}); }
  /// Takes the rules that the last pass had no use for out of the program, and frees what no pass had.
  void finishCheck();

  bool hasRepeatedTooMuch() const { return repeatedEntries_ > kMaxRepeatedEntries; }
  bool isVisited(RuleId id) const { return instances_[id].pass == pass_; }
  bool isVisited(DefinitionId id) const { return id.index < uses_.size() && uses_[id].visits != 0; }
  const RuleKey& key(RuleId id) const { return instances_[id].key; }
  const RuleRecord& record(RuleId id) const { return resultOf(id).record; }
  uint32_t summaryVersion(RuleId id) const { return resultOf(id).summaryVersion; }
  size_t size() const { return instances_.size(); }

private:
  struct Result {
    RuleRecord record;
    uint64_t definitionStamp = 0;
    /// The last pass in which it held; 0 if there is no result.
    uint32_t pass = 0;
    /// Equal for those of one rule's results whose summaries are.
    uint32_t summaryVersion = 0;
  };
  /// A result whose rule is not in the program.
  struct Spare {
    Result result;
    Rule rule;
  };
  struct Instance {
    RuleKey key;
    /// Its key in `ids_`, unless it is a Forms::first.
    llvm::StringRef encodedKey;
    Result result;
    std::vector<Spare> spares;
    /// The text of this stamp does in each pass what the results say.
    uint64_t definitionStamp = 0;
    uint32_t pass = 0;
  };
  struct Use {
    /// By Role, since a command's effect may ask for its trigger.
    std::array<bool, 3> activeAs{};
    uint32_t visits = 0;
    std::optional<FormSize> size;

    bool& active(Role role) { return activeAs[static_cast<size_t>(role)]; }
  };
  /// Most definitions have one form, which is then found without a search in `ids_`.
  struct Forms {
    RuleId first;
    bool hasOthers = false;
  };
  /// In pages, so that a rule's record stays where it is while its callees are added.
  struct Store : llvm::PagedVector<Instance, 64> {
    Instance& operator[](RuleId id) const { return PagedVector::operator[](id.index); }
  };

  RuleId add(RuleKey key);
  Refusal admit(const Instance& instance);
  /// What a form that is about to be visited counts toward kMaxRepeatedEntries.
  uint64_t repeatedEntriesOf(const RuleKey& key);
  void update(RuleId id);
  bool holds(const Result& result, const RuleKey& key, const SavedTypes& savedAtStart);
  void check(RuleId id);
  void setAside(RuleId id);
  bool isInUse(uint32_t pass) const {
    return pass >= firstPass_ || (pass >= earlyBegin_ && pass < earlyEnd_);
  }
  const Result& resultOf(RuleId id) const {
    return rehearsalCallees_.contains(id) ? *rehearsalCallees_.at(id) : instances_[id].result;
  }

  // rehearsals.cpp
  std::pair<Rule, RuleRecord> rehearsal(RuleId id);
  bool wouldRepeat(RuleId id, const RuleRecord& record, llvm::SmallVector<RuleId> fires);
  void assumeAnswers(DefinitionId definition, const RuleRecord& record);

  CheckContext& context_;
  LeastSizes leastSizes_;
  Store instances_;
  llvm::StringMap<RuleId> ids_;
  std::vector<RuleId> freeIds_;
  std::vector<RuleId> fired_;
  IdVector<DefinitionId, Use> uses_;
  IdVector<DefinitionId, Forms> forms_;
  std::vector<uint32_t> changedNames_;
  uint32_t pass_ = 0;
  /// The first of this check.
  uint32_t firstPass_ = 0;
  /// Those before the last, of the latest check that took them all.
  uint32_t earlyBegin_ = 0;
  uint32_t earlyEnd_ = 0;
  /// The order in which that check met the definitions.
  std::vector<DefinitionId> loadOrder_;
  bool hasWholeHistory_ = false;
  uint32_t summaryVersions_ = 0;
  uint32_t depth_ = 0;
  size_t argumentSets_ = 0;
  uint64_t repeatedEntries_ = 0;
  bool rehearsing_ = false;
  /// What its calls gave in the pass that is being rehearsed.
  llvm::DenseMap<RuleId, const Result*> rehearsalCallees_;
};

} // namespace bsm
