#pragma once

#include <limits>

namespace bsm {

/// What the cost model may assume of the engine that runs a program, and every figure that it has to guess.
/// The defaults describe bsm's own runtime, where all the scripts are in sight and little is guessed.
struct CostPolicy {
  /// Guesses at how often tests hold. They weigh warnings and statements, but not the report's members.
  struct Odds {
    double test = 1;
    double flag = 1;
    double globalFlag = 1;
    /// Few tests are so independent that a long row of them passes as seldom as their product.
    double least = 0.02;
    /// The least that an `if` leaves to the arms after it.
    double leastLeft = 1;
    /// Options, and outcomes whose weights are computed, are equally likely. Otherwise each may be certain.
    bool evenChoices = false;
  };
  Odds odds;

  /// The share of rows that have a given flag, or anything else that few have.
  double rareShare = 1;
  /// The rounds of a `while` that gives no count.
  double typicalRounds = 10;
  /// Beside a `limit`, a greater count is only there to stop a loop that goes wrong.
  double mostMeantRounds = std::numeric_limits<double>::infinity();
  /// The rows that a guard picks from where their table is not known. Such guards mostly name countries.
  double typicalRows = 100;
  double players = 1;
  /// A job that a dated flag holds back is done daily, monthly or yearly.
  double daysBetweenJobs = 10;
  /// A rule is costed once for callers whose rows and rates differ by no more than this factor.
  double alikeWithin = 1;

  /// The engine stops an evaluation at the `scan`, `loop` and `action_depth` limits.
  bool enforcesLimits = true;
  bool hasSystems = true;
  /// Nothing out of sight resets a flag or starts an event.
  bool seesAllScripts = true;
  /// `always = no`, and a comparison of two constants, switch a block off.
  bool foldsConstantTests = false;
  /// A test that names the row at the end of a link leaves the same share of the rows at its start.
  bool spreadsRowsEvenly = false;
  /// Even an event's only option waits for a click, so an event that fires itself from one is a menu.
  bool optionsWait = false;
  /// A delay that is drawn from a range counts as the middle of it.
  bool averagesDelays = false;
  /// What runs at the start does so behind a loading screen, where nobody feels it.
  bool hidesStart = false;

  /// As shares of the threshold for a day: the least for which a small edit, and a daily scan of a whole
  /// table, are worth a warning.
  double leastForEdit = 0;
  double leastForStepScan = 0;
};

} // namespace bsm
