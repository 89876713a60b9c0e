#pragma once

#include "frontend/rules/cost_policy.h"

namespace bsm::games {

/// For a mod of an existing game. docs/games.md gives the reasons.
inline constexpr CostPolicy kCostPolicy{
    .odds = {.test = 0.6, .flag = 0.2, .globalFlag = 0.4, .leastLeft = 0.3, .evenChoices = true},
    .rareShare = 0.02,
    .mostMeantRounds = 100,
    .alikeWithin = 2,
    .enforcesLimits = false,
    .hasSystems = false,
    .seesAllScripts = false,
    .foldsConstantTests = true,
    .spreadsRowsEvenly = true,
    .optionsWait = true,
    .averagesDelays = true,
    .hidesStart = true,
    .leastForEdit = 1.0 / 200,
    .leastForStepScan = 1,
};

} // namespace bsm::games
