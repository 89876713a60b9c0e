// A script calls a command in a form of its own: a condition for `can_command`, and an effect for
// `try_command`. The form runs on the world, and reads its parameters as it would a caller's `let`.

#include "frontend/language/entry_keys.h"
#include "frontend/language/rule_checker.h"
#include "support/suggest.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {

RuleChecker::Statement RuleChecker::callCommand(const Item& item, Role role, Scope scope) {
  KeyedBlock keys(*in_, item);
  const std::optional<Item> type = keys.take("type");
  if (!type) {
    if (item.isBlock())
      in_->keyError(error::kSyntax, item, "`{}` needs the `type` of a command", item.key);
    return node::Unknown{};
  }
  const DefinitionId command = findFired(*type, Content::Command, {});
  if (!command)
    return node::Unknown{.hidesScans = true};
  // The entry must be the command's first form.
  instances_.entryOf(command);
  SavedTypes before = saved_;
  const RuleId rule =
      call(valueOf(*type), command, role, {.self = kWorld, .hasPrev = false, .inCommand = true});
  if (!rule)
    return node::Unknown{.hidesScans = true};

  // Only the form tells the parameters, so the arguments are checked after it, with the names from before it.
  for (const auto& parameter : instances_.record(rule).summary.parameters)
    restoreName(parameter.first, before);
  std::swap(saved_, before);
  const node::Let* arguments = commandArguments(item, keys.rest(), rule, role, scope);
  saved_ = std::move(before);
  return node::CallCommand{make(Path{.origin = Path::Origin::World, .start = kWorld, .table = kWorld}), rule,
                           arguments};
}

const node::Let* RuleChecker::commandArguments(const Item& item, llvm::ArrayRef<Item> given, RuleId command,
                                               Role role, Scope scope) {
  const auto& parameters = instances_.record(command).summary.parameters;
  std::vector<std::string> missing;
  missing.reserve(parameters.size());
  for (const auto& parameter : parameters)
    missing.push_back(context_.program.savedNames[parameter.first]);
  const std::vector<std::string> names = missing;
  if (Inspection* inspection = in_->inspection())
    inspection->keyedBlocks.push_back({in_->valueRange(item), names});

  const size_t errors = record_.diagnostics.size();
  llvm::SmallVector<node::Binding, 4> arguments;
  for (const Item& argument : given) {
    const auto found = llvm::find(names, argument.key);
    if (found == names.end()) {
      suggestAmong(in_->keyError(error::kUnknownName, argument, "`{}` has no parameter `{}`",
                                 context_.program.rule(command).name, argument.key),
                   argument.key, names);
      continue;
    }
    const auto& [name, type] = parameters[found - names.begin()];
    in_->mention(argument.key, Symbol::Kind::SavedName, {}, type);
    if (std::erase(missing, *found) == 0)
      in_->keyError(error::kDuplicate, argument, "`{}` is already given", argument.key);
    else if (type)
      arguments.push_back(
          {name, valueType(*type),
           optionalValue(argument, *type, scope, role == Role::Effect ? Draws::Yes : Draws::No)});
  }
  const bool isUnresolved = llvm::any_of(given, [](const Item& argument) { return argument.keyUnresolved; });
  if (!missing.empty() && !isUnresolved && errors == record_.diagnostics.size())
    in_->keyError(error::kMissingParameter, item, "this call does not give `{}`",
                  llvm::join(missing, "` or `"));
  return make(node::Let{copy<node::Binding>(arguments)});
}

/// The command's entry reports the keys that this passes over.
void RuleChecker::checkCalledCommand(const Item& item) {
  KeyedBlock keys(*in_, item);
  record_.savedAtStart = context_.saved.atStartOf(key_.definition);
  Nodes tests;
  for (const auto& [word, entry, type] : readCommandKeys(*in_, model_, keys).parameters) {
    const SavedNameId name = bind(word, type ? std::optional(valueType(*type)) : type);
    record_.summary.parameters.emplace_back(name, type);
    const SourceRange range{entry.file, entry.begin,
                            std::min<uint32_t>(entry.begin + word.size(), entry.end)};
    if (const std::optional<node::Any> test = type ? testOfParameter(name, *type, range) : std::nullopt)
      tests.push_back({range, entry.end, *test});
  }
  record_.summary.statements += tests.size();
  if (const std::optional<Item> trigger = keys.take("trigger"))
    appendStatements(*trigger, in_->block(*trigger), Role::Condition, key_.scope, tests);
  rule_.body = store(tests);
  if (key_.role == Role::Condition)
    return;
  node::Branch::Arm arm{rule_.range, rule_.body};
  alternatives(1, /*exhaustive=*/false,
               [&](size_t) { arm.body = optionalBlock(keys.take("effect"), Role::Effect, key_.scope); });
  rule_.body = {store(rule_.range, node::Branch{copy<node::Branch::Arm>(arm)}), 1};
}

/// As from a player, a row must be live and an `int` whole.
std::optional<node::Any> RuleChecker::testOfParameter(SavedNameId name, Type type, SourceRange range) {
  if (type.isLink())
    return node::Exists{
        store(range, node::Row{make(Path{Path::Origin::Saved, name.index, type.table(), type.table()})})};
  if (type.kind != Type::Kind::Int)
    return std::nullopt;
  const auto given = [&] { return store(range, node::ReadSaved{name, Type{}}); };
  const Node floor[] = {{range, range.end, node::Step{node::Step::Op::Set, given()}},
                        {range, range.end, node::Step{node::Step::Op::Floor, nullptr}}};
  return node::Compare{Comparison::Equal, Type{}, given(), store(range, node::InlineFormula{store(floor)})};
}

} // namespace bsm
