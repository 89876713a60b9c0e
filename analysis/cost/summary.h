#pragma once

#include "analysis/cost/flag_spread.h"
#include "analysis/cost/guard.h"
#include "frontend/rules/program.h"
#include "frontend/source/sources.h"

namespace bsm::cost {

/// What some statements hold.
struct Traits {
  bool scans : 1 = false;
  bool moves : 1 = false;
  bool fires : 1 = false;
  bool unknown : 1 = false;
  bool hiddenScans : 1 = false;
  /// Arithmetic, which can stop an evaluation with an error.
  bool mayFault : 1 = false;
  bool savesNames : 1 = false;
  /// A test that names rows, so the cost depends on how many rows get here.
  bool guarded : 1 = false;
  /// A latch, cooldown or `runs` comment, so the cost depends on how often it runs.
  bool latched : 1 = false;
  /// It may use a row other than `this`, or hand one on.
  bool outer : 1 = false;
  /// The linkBit() of each link that may come to point elsewhere.
  uint64_t relinks = 0;

  void add(const Traits& other);
};

/// Links may share a bit, which only loosens a bound.
inline uint64_t linkBit(FieldId link) { return link ? uint64_t{1} << link.index % 64 : ~uint64_t{0}; }

/// A fire, or a call of a rule that fires something.
struct Link {
  enum class Kind : uint8_t {
    Call,
    AtOnce,
    /// Its `days` are computed, and may come to less than 1.
    MaybeTimer,
    Timer,
  };
  const Node* node;
  RuleId target;
  Kind kind;
  bool conditional;
  /// A Timer's constant delay, or 0.
  double days = 0;
  /// It stands in an option that waits for a click.
  bool waits = false;

  bool isUndelayed() const { return kind == Kind::Call || kind == Kind::AtOnce; }
};

/// What analysis needs of a rule whoever calls it. It covers the rule's calls, and not what it fires.
struct Summary {
  Traits traits;

  /// A formula's value, if it is always the same.
  std::optional<double> constant;
  /// What a condition's being false, and being true, tells. Null if nothing.
  std::unique_ptr<std::array<Guard, 2>> guards;
  /// A condition whose answer for a row stays the same all game.
  bool lasting = false;
  /// What an effect always leaves set.
  FlagStates flagsSet;
  /// A bit for each flag that it tests and sets; flags may share one. With none in common it has no latch.
  uint64_t testedBits = 0;
  uint64_t setBits = 0;

  // In the rule's own text.
  llvm::SmallVector<Link, 0> links;
  llvm::SmallVector<const Node*, 1> scans;
  /// A `while` with neither `count` nor `max`.
  bool hasOpenLoop = false;
  /// The keys of the flag states that it may bring about.
  llvm::SmallVector<uint64_t, 0> flagsWritten;
  /// Only where flags are taken to be rare.
  Spread spread;

  Guard guard(bool outcome) const { return guards ? (*guards)[outcome] : Guard{}; }
};

/// A summary of every rule, kept across edits.
class Summaries {
public:
  /// Summarises again the rules that have changed, and their callers.
  void update(const Program& program, const Sources& sources);

  const Program& program() const { return *program_; }
  const Sources& sources() const { return *sources_; }
  const Summary& operator[](RuleId id) const { return summaries_[id]; }

  /// Changes whenever the rule does, or anything that it calls.
  uint64_t versionOf(RuleId id) const { return versions_[id].round; }
  /// The longest chain of calls beneath the rule.
  uint32_t heightOf(RuleId id) const { return versions_[id].height; }

  /// Of the node itself and the rule that it calls, without the nodes inside it.
  Traits ownTraits(const Node& node) const;
  /// Of the node and all inside it.
  Traits allTraits(const Node& node) const;
  /// Nothing for a null value, and for one that is computed.
  std::optional<double> constantOf(Value value) const;
  /// Whether the test's answer for a row stays the same all game.
  bool isLasting(const Node& test) const;
  Link linkOf(const Node& fire) const;
  /// The `runs` comment on a definition, or on the statement that starts at `start`; null if there is none.
  const Directives::Runs* runsOf(const Rule& rule) const;
  const Directives::Runs* runsAt(SourceRange start) const;

private:
  struct Version {
    uint64_t stamp = 0;
    /// The update() that made the summary; 0 if none has.
    uint64_t round = 0;
    uint32_t height = 0;
  };

  /// The rules that need a new summary, by their height.
  std::vector<std::vector<RuleId>> findOutdated();
  Summary summarise(const Rule& rule) const;
  void add(const Node& node, bool conditional, Summary& summary) const;
  void addFlags(const Node& node, Summary& summary) const;
  std::optional<double> constantOf(Body formula) const;

  const Program* program_ = nullptr;
  const Sources* sources_ = nullptr;
  IdVector<RuleId, Summary> summaries_;
  IdVector<RuleId, Version> versions_;
  uint64_t round_ = 0;
};

/// How many rows a guard picks from.
inline double rowsToName(const Program& program, TableId table) {
  return std::max(rowsOf(program.schema, table, program.policy.typicalRows), 1.0);
}

} // namespace bsm::cost
