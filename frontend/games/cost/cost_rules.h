#pragma once

#include "frontend/games/cost/pruner.h"

#include <deque>

namespace bsm::games {

/// The typed rules of a mod for an existing game, from which analysis works out its costs.
///
/// Starting from the entry points, each form is pruned by itself, in parallel, and asks for the forms that it
/// calls. Then the calls are linked. An edit prunes again only the forms that read what has changed, but
/// walks and links all of them in the same order, so it ends just as a first update would.
class CostRules {
public:
  explicit CostRules(const Project& project);

  /// `changedNames` are the fingerprints that Definitions::update() gave.
  void update(const Mod& mod, llvm::ArrayRef<uint32_t> changedNames);

  Program program;

private:
  struct Instance {
    Form form;
    /// If the form has no definition: the place of a file among the project's, and of a loose block in it.
    uint32_t file = 0;
    uint32_t block = 0;
    /// Its key in `ids_`.
    llvm::StringRef key;
    Pruned pruned;
    /// Of all the text that it was pruned from; 0 if it has not been.
    uint64_t textStamp = 0;
    // The last update() that asked for it, that took it in, and that linked it.
    uint32_t wanted = 0;
    uint32_t admitted = 0;
    uint32_t linked = 0;
    /// The longest chain of calls beneath it.
    uint32_t height = 0;
    /// It, or something that it calls, bears on cost.
    bool bears = false;
    /// If not, this stands for a call of it.
    Pruned::Link leftOut;
    /// It, or something that it calls, holds a scan or a fire.
    bool works = false;
  };
  struct LooseFile {
    std::vector<LooseBlock> blocks;
    NameFilter<64> lookups;
    /// Of all that they were found by, and one that changes whenever they are found again.
    uint64_t textStamp = 0;
    uint64_t stamp = 0;
  };
  /// What the forms of one definition have taken in this update.
  struct Use {
    uint32_t forms = 0;
    size_t nodes = 0;
    /// One of them is being linked, so a call of any is recursion.
    bool isLinking = false;
  };

  // cost_rules.cpp: which forms there are.
  RuleId intern(Form form);
  RuleId intern(llvm::StringRef key, Instance instance);
  std::vector<RuleId> admitLooseBlocks(llvm::ArrayRef<uint32_t> changedNames);
  RuleId admit(RuleId id);
  void reachAll(llvm::ArrayRef<uint32_t> changedNames);
  uint64_t textStampOf(const Instance& instance) const;
  void prune(llvm::ArrayRef<RuleId> ids);
  void dropUnwanted();

  // linking.cpp
  void linkFrom(RuleId root);
  void link(RuleId id);
  void listFrom(RuleId id, std::vector<RuleId>& order, std::vector<bool>& listed) const;

  static uint64_t newStamp();
  Instance& operator[](RuleId id) { return instances_[id.index]; }

  const World world_;
  /// During an update.
  const Mod* mod_ = nullptr;
  /// Of the inline scripts and shared constants.
  uint64_t sharedStamp_ = 0;

  /// In the order of the project's files.
  std::vector<LooseFile> looseFiles_;
  std::deque<Instance> instances_;
  llvm::StringMap<RuleId> ids_;
  std::vector<RuleId> freeIds_;
  uint32_t round_ = 0;
  /// Admitted, and not yet looked at.
  std::vector<RuleId> wave_;
  IdVector<DefinitionId, Use> uses_;
  size_t nodesWithArguments_ = 0;
};

} // namespace bsm::games
