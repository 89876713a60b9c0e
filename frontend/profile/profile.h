#pragma once

#include "frontend/content.h"
#include "frontend/model/model.h"
#include "frontend/profile/cost_words.h"
#include "frontend/profile/dialect.h"
#include "frontend/profile/file_rules.h"

#include <deque>

namespace bsm {

/// What bsm knows of an existing game. docs/profiles.md describes the file that it is read from.
struct Profile {
  /// Changes how often a polled block runs if its definition has, or lacks, a key.
  struct Variation {
    std::string key;
    bool whenPresent = true;
    std::optional<double> every;
    std::optional<double> rows;
    double times = 1;
    /// If not 0, the key's number counts periods of this many days, and 0 of them is never.
    double daysForEach = 0;
    /// The key's number counts the periods that it would have without it.
    bool multipliesPeriod = false;
    /// The rows that each word in the key's block stands for: a tier of rulers, or a list of targets.
    llvm::StringMap<double> counts;
  };
  /// When the engine runs something, and on what.
  struct Timing {
    TableId scope;
    Schedule schedule;
    std::vector<Variation> variations;
    /// The key of a block that narrows the rows at no cost.
    std::string prefilter;
    /// The key of a definition that names its category, if it does not stand inside that.
    std::string categoryKey;
    /// The block may be repeated, and each gives its period in units of time.
    bool ownPeriod = false;
  };
  /// A block that the engine runs in each definition of some folder.
  struct PolledBlock {
    std::string label;
    std::string key;
    /// Condition, Formula, Effect or Action.
    Content content = Content::Condition;
    Timing timing;
    /// The definition's other blocks that must hold for this one to run.
    std::vector<std::string> after;
  };
  struct Polled {
    /// The definitions stand inside their category's block.
    bool grouped = false;
    std::vector<PolledBlock> blocks;
  };
  struct Folder {
    std::string path;
    Content content = Content::Other;
    const Polled* polled = nullptr;
  };

  FileRules files;
  Dialect dialect;
  /// Null if none were given.
  std::shared_ptr<const struct ScriptDocs> logs;
  /// Those of the folders of scripts whose definitions have a meaning, each beneath every root.
  std::vector<Folder> folders;
  std::deque<Polled> polled;
  /// The key that actions stand inside, if they do.
  std::string actionGroup;
  /// By the action's name; a name that ends in `*` stands for all that start so.
  llvm::StringMap<Timing> actions;
  /// By the type's name; `default` is for an event that names none.
  llvm::StringMap<Timing> eventTypes;

  CostWords costWords;

  Schema schema;
  /// The members of an iterator that the profile does not know.
  TableId unknownTable;
  Vocabulary vocabulary{Vocabulary::Dialect::ExistingGames};
  /// `c` in `c:FRA`, and the table that it names a row of.
  llvm::StringMap<TableId> rowPrefixes;

  /// Null if the engine does not run an action of this name.
  const Timing* findAction(llvm::StringRef name) const;
};

/// Gives a model the profile's tables, links and iterators.
void declareProfileWorld(const Profile& profile, Model& model);

} // namespace bsm
