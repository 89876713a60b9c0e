#pragma once

#include <cstdint>
#include <string_view>

namespace bsm {

/// What a folder's files hold. The first values are those of RuleKind and of Symbol::Kind.
enum class Content : uint8_t {
  Condition,
  Formula,
  Effect,
  Event,
  Action,
  Command,
  System,
  Hook,
  Polled,
  /// A whole file that is put in where it is named, in any role.
  Include,
  Modifier,
  /// A group of polled definitions, whose `allowed` narrows them all.
  Category,
  Schema,
  Setup,
  Test,
  /// A manifest, or script that means nothing to bsm: only its syntax is checked.
  Other,
  /// Not loaded; it is there only so that a warning can point at it.
  Ignored,
};

/// As messages call one: "condition", "event".
constexpr std::string_view nameOf(Content content) {
  constexpr std::string_view kNames[] = {"condition", "formula", "effect", "event",  "action",   "command",
                                         "system",    "hook",    "block",  "script", "modifier", "category",
                                         "schema",    "setup",   "test",   "file",   "file"};
  return kNames[static_cast<size_t>(content)];
}

constexpr bool isNamedRule(Content content) { return content <= Content::Effect; }
constexpr bool isEntry(Content content) { return content >= Content::Event && content <= Content::Polled; }

} // namespace bsm
