#include "frontend/read/entry_reader.h"

#include "frontend/read/word_limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

bool isParameterName(llvm::StringRef name) {
  return !name.empty() &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || (c & 0x80); });
}

} // namespace

std::optional<bool> parseFlag(llvm::StringRef word) {
  if (word.equals_insensitive("yes"))
    return true;
  return word.equals_insensitive("no") ? std::optional(false) : std::nullopt;
}

Item EntryReader::read(const SyntaxNode& node) {
  Item item;
  readInto(item, node);
  return item;
}

void EntryReader::readInto(Item& item, const SyntaxNode& node) {
  item = {&node, tree_.key(node), node.isScalar() ? tree_.value(node) : ""};
  item.keyUnresolved = !expand(item.key, node.keyKind, tree_.keyRange(node));
  item.valueUnresolved = !expand(item.value, node.kind, tree_.valueRange(node));
}

Items EntryReader::children(const SyntaxNode& block) {
  Items items;
  appendChildren(block, items);
  return items;
}

void EntryReader::appendChildren(const SyntaxNode& block, Items& items) {
  for (const SyntaxNode& node : block.children())
    appendChild(node, items);
}

void EntryReader::appendChild(const SyntaxNode& node, Items& items) {
  if (node.kind == SyntaxKind::Optional && node.isBare() && arguments) {
    if (includesOptional(node))
      appendChildren(node, items);
  } else if (!node.definesConstant) {
    readInto(items.emplace_back(), node);
  }
}

Items EntryReader::entries(const SyntaxNode& block) {
  Items items = children(block);
  const SyntaxNode* lastBare = nullptr;
  llvm::erase_if(items, [&](const Item& item) {
    if (!item.node->isBare())
      return item.node->keyKind == SyntaxKind::Error;
    // Stray words in a row are one mistake.
    if (!lastBare || lastBare + lastBare->size != item.node)
      valueError(error::kSyntax, item, "expected an entry such as `key = value`, but this stands alone");
    lastBare = item.node;
    return true;
  });
  return items;
}

bool EntryReader::includesOptional(const SyntaxNode& optional) const {
  llvm::StringRef name = llvm::StringRef(tree_.value(optional)).drop_front(2).split(']').first.trim();
  const bool whenAbsent = name.consume_front("!");
  const Argument* argument = findArgument(name.ltrim());
  return (argument && argument->value != "no") != whenAbsent;
}

const Argument* EntryReader::findArgument(llvm::StringRef name) const {
  const auto found = std::ranges::lower_bound(*arguments, std::string_view(name), {}, &Argument::name);
  return found != arguments->end() && found->name == name ? &*found : nullptr;
}

bool EntryReader::expand(llvm::StringRef& word, SyntaxKind kind, SourceRange range) {
  if (kind == SyntaxKind::Error || (arguments && word.contains('$') && !substituteArguments(word)))
    return false;
  return kind != SyntaxKind::Word || !word.starts_with("@") || substituteConstant(word, range);
}

bool EntryReader::substituteArguments(llvm::StringRef& word) {
  bool resolved = true;
  size_t substituted = 0;
  llvm::SmallString<64> result;
  llvm::StringRef rest = word;
  for (size_t open = rest.find('$'); open != llvm::StringRef::npos; open = rest.find('$')) {
    result += rest.take_front(open);
    rest = rest.drop_front(open + 1);
    const size_t close = rest.find('$');
    const auto [name, fallback] = rest.take_front(close).split('|');
    if (close == llvm::StringRef::npos || !isParameterName(name)) {
      result += '$';
      continue;
    }
    if (const Argument* argument = findArgument(name)) {
      substituted += argument->value.size();
      if (substituted > kMaxSubstitutedBytes) {
        if (!muted)
          report(error::kRuleTooLarge, tree_.rangeOf(word),
                 formatted("arguments put more than {} bytes into this word", kMaxSubstitutedBytes));
        return false;
      }
      result += argument->value;
      resolved &= !argument->unresolved;
    } else if (name.size() < close) {
      result += fallback;
    } else {
      if (!llvm::is_contained(missingParameters, name))
        missingParameters.push_back(name.str());
      resolved = false;
    }
    rest = rest.drop_front(close + 1);
  }
  result += rest;
  word = result.str().copy(expansions_);
  return resolved;
}

bool EntryReader::substituteConstant(llvm::StringRef& word, SourceRange range) {
  const Constants::Result result = constants_.evaluate(word, range.begin);
  if (const auto* text = std::get_if<std::string>(&result)) {
    word = llvm::StringRef(*text).copy(expansions_);
    return true;
  }
  if (const auto& fault = std::get<Constants::Fault>(result); fault.kind && !muted)
    report(*fault.kind, range, fault.message)->suggestion = fault.suggestion;
  return false;
}

bool EntryReader::expectAssignment(const Item& item) {
  if (!item.assigns() && !item.node->isBare())
    keyError(error::kSyntax, item, "expected `=` after `{}`", item.key);
  return item.assigns() || item.node->isBare();
}

bool EntryReader::expectBlock(const Item& item) {
  if (!item.isBlock()) {
    valueError(error::kWrongType, item, "`{}` takes a block: `{{ ... }}`", item.key);
    return false;
  }
  // With only the `=` forgotten, what the block holds is still worth checking.
  expectAssignment(item);
  return true;
}

Items EntryReader::words(const Item& item) {
  if (!item.isBlock())
    return word(item) ? Items{item} : Items{};
  expectAssignment(item);
  Items items = children(*item.node);
  llvm::erase_if(items, [&](const Item& child) {
    const bool isWord = child.node->isBare() && child.node->isScalar();
    if (!isWord)
      keyError(error::kSyntax, child, "`{}` holds only names, such as `{{ a b }}`", item.key);
    return !isWord || child.unresolved();
  });
  return items;
}

std::optional<llvm::StringRef> EntryReader::word(const Item& item) {
  if (item.valueUnresolved || !expectAssignment(item))
    return std::nullopt;
  if (item.node->isScalar())
    return item.value;
  valueError(error::kWrongType, item, "`{}` takes one word or number, not a block", item.key);
  return std::nullopt;
}

std::optional<std::string> EntryReader::text(const Item& item) {
  const std::optional<llvm::StringRef> written = word(item);
  if (!written)
    return std::nullopt;
  return item.node->kind == SyntaxKind::String ? unescape(*written) : written->str();
}

std::optional<Fixed> EntryReader::number(const Item& item) {
  const std::optional<llvm::StringRef> written = word(item);
  if (!written)
    return std::nullopt;
  const std::optional<Fixed> value = Fixed::parse(*written);
  if (!value && Fixed::isLiteral(*written))
    valueError(error::kBadNumber, item, "{}", badNumber(*written).message);
  else if (!value)
    valueError(error::kWrongType, item, "expected a plain number, not `{}`", *written);
  return value;
}

std::optional<uint64_t> EntryReader::count(const Item& item, uint64_t least, uint64_t most) {
  const std::optional<Fixed> value = number(item);
  if (!value)
    return std::nullopt;
  if (const int64_t whole = value->toInteger();
      std::cmp_greater_equal(whole, least) && std::cmp_less_equal(whole, most))
    return whole;
  valueError(error::kBadNumber, item, "`{}` must be from {} to {}", item.key, least, most);
  return std::nullopt;
}

std::optional<bool> EntryReader::flag(const Item& item) {
  expect(item, Type{Type::Kind::Bool});
  const std::optional<llvm::StringRef> written = word(item);
  const std::optional<bool> value = written ? parseFlag(*written) : std::nullopt;
  if (written && !value)
    valueError(error::kWrongType, item, "expected `yes` or `no`, not `{}`", *written);
  return value;
}

Diagnostic* EntryReader::report(const DiagnosticKind& kind, SourceRange range, std::string message) {
  const DiagnosticKind* shown = onlyKind && &kind != &error::kSyntax ? onlyKind : &kind;
  return &diagnostics_.emplace_back(Diagnostic{shown, range, std::move(message)});
}

void EntryReader::record(llvm::StringRef name, Symbol::Kind kind, llvm::StringRef owner,
                         std::optional<Type> type, bool declares) {
  if (tree_.holds(name))
    inspecting->occurrences.push_back({tree_.rangeOf(name), {kind, name.str(), owner.str()}, declares, type});
}

} // namespace bsm
