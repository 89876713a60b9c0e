#include "cli/run/commands_file.h"

#include "frontend/errors.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace bsm {
namespace {

/// Takes the argument of that name out of the command.
std::optional<std::string> take(Command& command, llvm::StringRef name) {
  const auto found =
      llvm::find_if(command.arguments, [&](const auto& each) { return name.equals_insensitive(each.name); });
  if (found == command.arguments.end())
    return std::nullopt;
  std::string value = std::move(found->value);
  command.arguments.erase(found);
  return value;
}

void reportMissing(const SyntaxTree& tree, const SyntaxNode& entry, std::string_view key,
                   Diagnostics& diagnostics) {
  diagnostics.push_back(
      {&error::kMissingParameter, tree.keyRange(entry), formatted("this command has no `{}`", key)});
}

/// The list that a command belongs in, or null if it has reported a mistake.
std::vector<Command>* listFor(const SyntaxTree& tree, const SyntaxNode& entry, CommandsByDay& commands,
                              Diagnostics& diagnostics) {
  const auto find = [&](llvm::StringRef key) -> const SyntaxNode* {
    for (const SyntaxNode& part : entry.children())
      if (key.equals_insensitive(tree.key(part)))
        return &part;
    return nullptr;
  };
  const SyntaxNode* on = find("day");
  const SyntaxNode* after = find("after_day");
  if (!on && !after) {
    reportMissing(tree, entry, "day", diagnostics);
    return nullptr;
  }
  if (on && after) {
    diagnostics.push_back(
        {&error::kDuplicate, tree.keyRange(*after), "a command has `day` or `after_day`, not both"});
    return nullptr;
  }
  const SyntaxNode& part = on ? *on : *after;
  if (const std::optional<Fixed> day = Fixed::parse(tree.value(part)); day && day->raw >= 0 && day->isWhole())
    return on ? &commands[day->toInteger()].atStart : &commands[day->toInteger()].after;
  diagnostics.push_back({&error::kWrongType, tree.valueRange(part),
                         on ? "`day` takes a whole number; the first day is 1"
                            : "`after_day` takes a whole number; 0 is the start of a new game"});
  return nullptr;
}

} // namespace

std::optional<Command> readCommand(const SyntaxTree& tree, const SyntaxNode& entry,
                                   Diagnostics& diagnostics) {
  const size_t before = diagnostics.size();
  if (!entry.isBlock() || entry.op > Operator::Equal) {
    diagnostics.push_back(
        {&error::kSyntax, tree.valueRange(entry), "expected `= { player = NAME  type = NAME ... }`"});
    return std::nullopt;
  }
  Command command;
  llvm::StringSet<> keys;
  for (const SyntaxNode& part : entry.children()) {
    const std::string_view key = tree.key(part);
    if (part.op != Operator::Equal)
      diagnostics.push_back({&error::kSyntax, tree.keyRange(part), "expected `name = value`"});
    else if (!part.isScalar())
      diagnostics.push_back(
          {&error::kWrongType, tree.valueRange(part), formatted("`{}` takes one word or number", key)});
    else if (!keys.insert(key).second)
      diagnostics.push_back({&error::kDuplicate, tree.keyRange(part), formatted("`{}` is given twice", key)});
    else
      command.arguments.push_back({std::string(key), unescape(tree.value(part))});
  }
  if (diagnostics.size() > before)
    return std::nullopt;
  for (const auto& [key, field] : {std::pair("player", &command.player), std::pair("type", &command.type)}) {
    *field = take(command, key).value_or("");
    if (field->empty())
      reportMissing(tree, entry, key, diagnostics);
  }
  return diagnostics.size() > before ? std::nullopt : std::optional(std::move(command));
}

CommandsByDay readCommandsFile(const SyntaxTree& tree, Diagnostics& diagnostics) {
  CommandsByDay commands;
  for (const SyntaxNode& entry : tree.root().children()) {
    if (!llvm::StringRef(tree.key(entry)).equals_insensitive("command")) {
      diagnostics.push_back(
          {&error::kUnknownName, tree.keyRange(entry), "a commands file holds only `command = { ... }`"});
    } else if (std::optional<Command> command = readCommand(tree, entry, diagnostics)) {
      take(*command, "day");
      take(*command, "after_day");
      if (std::vector<Command>* list = listFor(tree, entry, commands, diagnostics))
        list->push_back(std::move(*command));
    }
  }
  return commands;
}

} // namespace bsm
