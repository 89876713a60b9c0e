#pragma once

#include "runtime/answers.h"
#include "runtime/batch/kernels.h"
#include "runtime/queries/ruling.h"
#include "runtime/vm/interpreter.h"

namespace bsm {

/// Answers questions about a game. It has an interpreter and a journal of its own, and on the world it runs
/// only what the verifier has proved to change nothing. So asking leaves no trace: no error, cost or draw.
class Queries {
public:
  Queries(GameState& state, const Linkage& linkage, const GameOptions& options);

  /// Must follow any change of slots.
  void relink() { interpreter_.relink(); }

  /// Each takes a query and a live row of its scope.
  Evaluation evaluate(EntryId query, Slot row);
  Evaluation explain(EntryId query, Slot row);
  /// Writes a value for each slot of its scope: 0 where there is no row, or an error stops it. Gives those.
  std::vector<ScriptError> evaluateColumn(EntryId query, std::span<int64_t> values);

  bool passes(const Ruling& ruling);
  Judgement judge(const Ruling& ruling);
  /// Of an option or a script's command, whether or not its trigger holds.
  Preview preview(const Ruling& ruling);

  /// Oldest first. Once they have used up `day_work` or `steps`, options are taken to be available, and texts
  /// are given as their keys. `visit` may ask no question.
  void forEachWaitingEvent(bool withText, llvm::function_ref<void(WaitingEvent)> visit);

  /// The text of a key that shows no value; failing that, the key.
  std::string_view plainText(std::string_view key);

  /// Indexes Bundle::languages.
  size_t language = 0;

private:
  /// An evaluation that is asked about.
  struct Subject {
    EntryId entry;
    Slot row = kNoRow;
    std::span<const SavedValue> saved;
  };
  /// All that is run for one question shares its limits.
  class Question : Interpreter::Allowance {
  public:
    explicit Question(Queries& queries);
  };
  /// A modifier, and what it adds to a key's sum.
  struct Term {
    uint32_t modifier;
    Fixed amount;
  };

  // queries.cpp
  bool isExhausted() const;
  /// On the subject's row, or with its names on another `root`.
  std::optional<int64_t> run(const Subject& subject, FunctionId function, Slot root = kNoRow);
  Evaluation evaluate(const Subject& subject, FunctionId function);
  std::string text(const Subject& subject, WordingId id, RowRef row);
  WaitingEvent describe(const Timer& timer, bool withText);

  // explanation.cpp
  Evaluation explain(const Subject& subject, FunctionId traced);
  void buildSteps(const Subject& subject, Evaluation& evaluation);
  void addModifiers(const TraceEvent& event, PointId point, uint32_t depth, Explanation& steps);
  std::string whyItFails(const ExplainedStep& test) const;

  GameState& state_;
  const Bundle& bundle_;
  const Linkage& linkage_;
  Journal journal_;
  Interpreter interpreter_;
  /// Null if it is to run only a row at a time.
  const Kernels* const kernels_;
  /// The members and work of the question in hand.
  uint64_t spent_ = 0;
  std::vector<TraceEvent> trace_;
  /// Each is filled when it is first needed: by the field of each key's sum, and by key.
  llvm::DenseMap<FieldId, std::vector<Term>> terms_;
  llvm::StringMap<const Wording*> wordings_;
};

} // namespace bsm
