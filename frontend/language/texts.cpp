// The game's text: keys that scripts name, and the values that a text or a `log` shows.

#include "frontend/language/texts.h"

#include "frontend/language/rule_checker.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

constexpr size_t kMostValuesInAText = 1000;

/// The value that `text` starts with: one word in brackets. Empty if it starts with anything else.
llvm::StringRef bracketedWord(llvm::StringRef text) {
  if (!text.starts_with("["))
    return {};
  const llvm::StringRef word =
      text.drop_front().take_until([](char c) { return c == ']' || c == '[' || llvm::isSpace(c); });
  return text.drop_front(word.size() + 1).starts_with("]") ? word : "";
}

} // namespace

bool showsValues(const Definition& text, const FileStore& store) {
  return llvm::any_of(text.parts, [&](const Declaration* part) {
    for (llvm::StringRef rest = store[part->file].tree.value(*part->node); !rest.empty();
         rest = rest.drop_front(rest.starts_with("[[") ? 2 : 1))
      if (!bracketedWord(rest).empty())
        return true;
    return false;
  });
}

node::Log RuleChecker::line(const Item& item, Scope scope) {
  const bool isLocalisation = definition_.content == Content::Text;
  const bool hasEscapes = item.node->kind == SyntaxKind::String;
  const bool isAsWritten = item.value.data() == in_->tree().value(*item.node).data();
  llvm::SmallVector<node::Log::Piece, 2> pieces;
  std::string text;
  const auto takeText = [&] {
    const std::string written = std::exchange(text, {});
    const std::string plain = hasEscapes ? unescape(written) : written;
    return store(isLocalisation ? validUtf8(plain) : plain);
  };
  for (llvm::StringRef rest = in_->word(item).value_or(""); !rest.empty();) {
    const llvm::StringRef word = bracketedWord(rest);
    if (!word.empty() && pieces.size() == kMostValuesInAText) {
      in_->valueError(error::kRuleTooLarge, item, "this text shows more than {} values", kMostValuesInAText);
      break;
    }
    if (!word.empty()) {
      const Spelling spelling{item, word, isAsWritten ? in_->tree().rangeOf(word) : in_->valueRange(item)};
      const size_t errors = record_.diagnostics.size();
      const Typed found = resolveOrExplain(spelling, std::nullopt, scope);
      if (errors < record_.diagnostics.size() && !found.type &&
          word.find_first_of(".:") == llvm::StringRef::npos)
        record_.diagnostics.back().notes.push_back({"`[` starts a value; write `[[` for a bracket"});
      if (!node::is<node::Empty>(found.what) || found.type)
        pieces.push_back(
            {takeText(), store(spelling.range, found.what), valueType(found.type.value_or(Type{}))});
      rest = rest.drop_front(word.size() + 2);
    } else if (rest.consume_front("[[")) {
      text += '[';
    } else if (isLocalisation && rest.consume_front("\\n")) {
      text += '\n';
    } else {
      const size_t size = rest.starts_with("\\\\") ? 2 : 1;
      text += rest.take_front(size);
      rest = rest.drop_front(size);
    }
  }
  pieces.push_back({takeText()});
  return {copy<node::Log::Piece>(pieces)};
}

void RuleChecker::checkText() {
  const std::vector<std::string>& languages = context_.program.languages;
  Nodes lines(languages.size(), Node{rule_.range, rule_.end, node::Empty{}});
  for (const Declaration* part : definition_.parts) {
    EntryReader in = context_.store[part->file].reader(record_.diagnostics);
    in.inspecting = context_.inspecting;
    in.declare(part->name, Symbol::Kind::Text);
    const llvm::SaveAndRestore reading(in_, &in);
    const Item item{part->node, part->name, in.tree().value(*part->node)};
    lines[llvm::find(languages, part->origin->language) - languages.begin()] = {
        part->nameRange, part->node->valueEnd, line(item, key_.scope)};
  }
  rule_.body = store(lines);
}

const TextUse* RuleChecker::useText(const std::optional<Item>& item, TableId table) {
  if (item)
    in_->expect(*item, Symbol::Kind::Text);
  const std::optional<llvm::StringRef> key = item ? in_->word(*item) : std::nullopt;
  if (!key)
    return nullptr;
  in_->mention(*key, Symbol::Kind::Text);
  TextUse use{store(*key), in_->valueRange(*item)};
  if (const DefinitionId text = findDefinition(*key, Content::Text))
    use.text = call(valueOf(*item), text, Role::Effect, {table, table, {}, /*hasPrev=*/false});
  return rule_.texts.emplace_back(make(use));
}

bool RuleChecker::isDescription(const Item& item, Role role) {
  return role != Role::Effect && item.key.equals_insensitive("desc") &&
         model_.fieldsNamed(item.key).empty() && !findDefinition(item.key, Content::Condition) &&
         !findDefinition(item.key, Content::Formula);
}

void RuleChecker::attachDescription(SourceRange statement, const Item& description, TableId table) {
  in_->mention(description.key, Symbol::Kind::Keyword);
  if (const TextUse* use = useText(description, table))
    if (!rule_.descriptions.try_emplace(statement.begin, use).second)
      in_->keyError(error::kDuplicate, description, "this block already has a `desc`");
}

void RuleChecker::describeBlock(const Item& owner, llvm::ArrayRef<Item> descriptions, Role role, Scope scope,
                                Nodes& nodes) {
  const bool isStatement = owner.node == inHand_.node;
  const SourceRange described = in_->keyRange(isStatement ? owner : descriptions.front());
  for (const Item& description : descriptions)
    attachDescription(described, description, isStatement ? inHand_.table : scope.self);
  if (isStatement)
    return;
  // A `limit`, an `else` or a named rule is no statement, so one is made to hold what it does.
  const Body body = store(nodes);
  const node::Branch::Arm always{described, {}, body};
  const node::Any holder = role == Role::Condition ? node::Any(node::Logic{false, false, body})
                                                   : node::Branch{copy<node::Branch::Arm>(always)};
  nodes.assign(1, {described, descriptions.front().node->valueEnd, holder});
}

} // namespace bsm
