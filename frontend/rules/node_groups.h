#pragma once

// A pass over nodes has no catch-all, so that a new kind of node does not compile until every pass knows it.
// These let one overload name several kinds.

#include "frontend/rules/node.h"

#include <concepts>

namespace bsm::node {

/// As a parameter, it takes a node of any of these kinds.
template <typename... Kinds>
struct OneOf {
  template <typename Kind>
    requires(std::same_as<Kind, Kinds> || ...)
  OneOf(const Kind&) {}
};

using AnyValue = OneOf<Number, Choice, Empty, Day, Row, ReadField, ReadModifier, ReadSaved, CallFormula,
                       InlineFormula, Draw>;
/// Statements that stand only among conditions.
using AnyTest = OneOf<Always, Compare, Exists, Logic, HasModifier, HasMember, IsAi>;
/// Statements that stand in blocks of several roles.
using AnyFlow = OneOf<Let, Branch, InScope, Scan, Call, CallCommand>;
/// Statements that stand only among effects.
using AnyEffect = OneOf<ChangeField, ChangeList, Chance, RandomList, While, Save, Create, Destroy,
                        AddModifier, RemoveModifier, Fire, MovePopulation, Log>;
/// No CompleteProgram holds one.
using AnyIncomplete = OneOf<Unknown, NamesRows, Flag>;

} // namespace bsm::node
