#pragma once

#include "support/diagnostic.h"

#include <optional>
#include <string>
#include <vector>

namespace bsm {

/// What to load. Whatever is left empty is taken from lint.bsm.
struct ProjectOptions {
  /// A game, a mod, or a file inside one.
  std::string path = ".";
  std::vector<std::string> mods;

  // For a mod of an existing game.
  std::string game;
  /// An editor's setting: the game of a mod that does not tell its own.
  std::string fallbackGame;
  std::string profile;
  std::vector<std::string> bases;
  std::string scriptDocs;
  /// Loads no base. Otherwise, if none is given, the game, its logs and dependencies are looked for.
  bool noBase = false;
  /// The names file of an earlier patch.
  std::string previous;
  /// Loads the installed game and its logs, and no mod. `path` need not be in one.
  bool gameAlone = false;
  /// Where what is learnt from a game is kept; empty for nowhere.
  std::string cacheFolder;
  /// If the cache holds the game, leaves empty those of its files that only teach. An editor needs them.
  bool skipsLearntFiles = false;

  /// Loads tests/ too. Its blocks become Program::probes.
  bool scenarios = false;
  /// If given, the overlay of kExpressionFile is checked on a row of this table, and becomes a probe.
  std::string expressionTable;
};

inline constexpr std::string_view kExpressionFile = "<expression>";

/// The parts of lint.bsm that steer analysis, which is also what checks their names.
struct LintSettings {
  /// `rules = { step-scan = error }`.
  struct Level {
    std::string rule;
    SourceRange range;
    /// Nothing for `off`.
    std::optional<Severity> severity;
  };
  /// `thresholds = { members_per_day = 50000 }`.
  struct Threshold {
    std::string name;
    SourceRange range;
    double value = 0;
  };
  std::vector<Level> levels;
  std::vector<Threshold> thresholds;
  /// The languages in which the project means to have every text.
  std::vector<std::string> languages{"english"};
  /// Such a mod owns the names that start with one of these.
  std::vector<std::string> prefixes;
};

} // namespace bsm
