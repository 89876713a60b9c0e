#pragma once

#include "frontend/rules/rule.h"

namespace bsm {

/// What a folder's files hold.
enum class Content : uint8_t {
#define BSM_RULE_KIND(name, noun) name,
#define BSM_OTHER_KIND BSM_RULE_KIND
#include "frontend/rules/kinds.def"
  /// A group of polled definitions, whose `allowed` narrows them all.
  Category,
  Schema,
  Setup,
  Test,
  /// A manifest, or a script of an existing game that defines none of the above.
  Other,
  /// Localisation.
  Text,
  /// An existing game's .gui and .gfx files.
  Interface,
  /// Not loaded; it is there only so that a warning can point at it.
  Ignored,
};

/// As messages call one: "condition", "event".
constexpr std::string_view nameOf(Content content) {
  switch (content) {
#define BSM_RULE_KIND(name, noun)                                                                            \
  case Content::name: return noun;
#define BSM_OTHER_KIND BSM_RULE_KIND
#include "frontend/rules/kinds.def"
  case Content::Category: return "category";
  case Content::Schema: return "schema";
  case Content::Setup: return "setup";
  case Content::Test: return "test";
  case Content::Text: return "text";
  default: return "file";
  }
}

constexpr bool isNamedRule(Content content) { return content <= Content::Effect; }
/// It is checked once for each scope that it is used in.
constexpr bool isCalled(Content content) { return isNamedRule(content) || content == Content::Text; }
constexpr bool isEntry(Content content) { return content >= Content::Event && content <= Content::Polled; }

/// The named rules of a role, and the role of a named rule.
constexpr Content contentOf(Role role) { return static_cast<Content>(role); }
constexpr Role roleOf(Content called) {
  return called == Content::Text ? Role::Effect : static_cast<Role>(called);
}
static_assert(contentOf(Role::Formula) == Content::Formula && contentOf(Role::Effect) == Content::Effect);

/// Of a named rule or an entry.
constexpr RuleKind ruleKindOf(Content content) { return static_cast<RuleKind>(content); }

} // namespace bsm
