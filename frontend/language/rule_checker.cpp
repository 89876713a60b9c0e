#include "frontend/language/rule_checker.h"

#include "frontend/model/lookups.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

void removeRepeats(llvm::SmallVectorImpl<RuleId>& ids) {
  llvm::SmallDenseSet<RuleId, 16> seen;
  llvm::erase_if(ids, [&](RuleId id) { return !seen.insert(id).second; });
}

} // namespace

RuleChecker::RuleChecker(CheckContext& context, Instances& instances, const RuleKey& key, Rule& rule,
                         RuleRecord& record)
    : context_(context), model_(context.model), schema_(model_.schema), instances_(instances), key_(key),
      definition_(context.definitions[key.definition]), rule_(rule), record_(record), saved_(key.saved),
      detached_(key.detached) {}

void RuleChecker::check() {
  const Declaration& declaration = definition_.declaration();
  const bool entryPoint = isEntry(definition_.content) && !key_.scope.inCommand;
  rule_.kind = ruleKindOf(entryPoint ? definition_.content : contentOf(key_.role));
  rule_.name = definition_.name;
  rule_.range = declaration.nameRange;
  rule_.end = declaration.node->valueEnd;
  rule_.hasParameters = declaration.hasParameters;
  rule_.scope = entryPoint ? context_.scopeOf(definition_) : key_.scope.self;
  rule_.root = key_.scope.root;
  rule_.prev = key_.scope.prev;

  EntryReader in = context_.store[declaration.file].reader(record_.diagnostics);
  in.tree().prefetch(*declaration.node);
  in.inspecting = context_.inspecting;
  if (declaration.hasParameters)
    in.arguments = &key_.arguments;
  if (in.inspection() && !declaration.probe && definition_.content != Content::Text) {
    const Symbol symbol = context_.symbolOf(definition_);
    in.declare(declaration.name, symbol.kind, symbol.owner, Type::link(rule_.scope));
  }
  const llvm::SaveAndRestore reading(in_, &in);
  if (entryPoint) {
    Entry entry{nameOf(definition_.content)};
    checkEntry(in.read(*declaration.node), entry);
    rule_.entry = make(entry);
  } else if (definition_.content == Content::Text) {
    checkText();
  } else if (definition_.content == Content::Command) {
    checkCalledCommand(in.read(*declaration.node));
  } else {
    checkNamedRule(in.read(*declaration.node));
  }
  reportLetsOutOfReach();
  removeRepeats(rule_.calls);
  removeRepeats(rule_.fires);

  RuleSummary& summary = record_.summary;
  summary.errors = std::min<size_t>(summary.errors + record_.diagnostics.size(), UINT16_MAX);
  summary.savedAtEnd = std::move(saved_);
}

void RuleChecker::checkNamedRule(const Item& item) {
  Nodes nodes;
  if (key_.role == Role::Formula && !item.isBlock()) {
    const node::Step set{node::Step::Op::Set, value(item, Type{}, key_.scope)};
    nodes.push_back({in_->keyRange(item), item.node->valueEnd, set});
  } else {
    const Items items = in_->block(item);
    const bool declaresScope = !items.empty() && items.front().key.equals_insensitive("scope");
    if (declaresScope)
      readTable(*in_, model_, items.front());
    const llvm::ArrayRef<Item> rest = llvm::ArrayRef(items).drop_front(declaresScope ? 1 : 0);
    if (const auto called =
            key_.role == Role::Formula ? formulaWithArguments(rest, key_.scope) : std::nullopt) {
      const node::Step set{node::Step::Op::Set, fit(keyOf(rest[0]), *called, Type{})};
      nodes.push_back({in_->keyRange(rest[0]), rest[0].node->valueEnd, set});
    } else {
      appendStatements(item, rest, key_.role, key_.scope, nodes);
    }
  }
  rule_.body = store(nodes);
  record_.summary.missingParameters = std::move(in_->missingParameters);
}

DefinitionId RuleChecker::findDefinition(SoughtName name, Content content) {
  record_.lookups.add(name.fingerprint);
  return context_.definitions.find(name, content, in_->tree().file);
}

void RuleChecker::mention(llvm::StringRef name, DefinitionId id) {
  if (!in_->inspection())
    return;
  const Symbol symbol = context_.symbolOf(context_.definitions[id]);
  in_->mention(name, symbol.kind, symbol.owner, Type::link(context_.scopeOf(context_.definitions[id])));
}

void RuleChecker::suggest(Diagnostic* error, llvm::StringRef word, llvm::StringRef wrongPart, Wanted wanted) {
  if (error)
    record_.misspellings.push_back({record_.diagnostics.size() - 1, word.str(),
                                    static_cast<size_t>(wrongPart.data() - word.data()), wrongPart.size(),
                                    wanted});
}

Scope RuleChecker::enter(Scope scope, TableId table) {
  outerPrevs_.resize(std::max<size_t>(outerPrevs_.size(), scope.depth + 1));
  outerPrevs_[scope.depth] = scope.prev;
  return scope.enter(table);
}

/// Checks a block that can never run, and throws it away.
void RuleChecker::lookOver(const Item& item, Role role, Scope scope) {
  const size_t calls = rule_.calls.size();
  const size_t fires = rule_.fires.size();
  const llvm::SaveAndRestore detached(detached_, true);
  block(item, role, scope);
  rule_.calls.resize(calls);
  rule_.fires.resize(fires);
}

} // namespace bsm
