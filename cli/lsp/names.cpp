#include "cli/lsp/names.h"

#include "frontend/check/context.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::lsp {
namespace {

using Kind = Symbol::Kind;

/// In the order of Symbol::Kind. The numbers are the protocol's SymbolKind and CompletionItemKind.
constexpr KindInfo kKinds[] = {
    {"condition", 12, 3, "function"},
    {"formula", 12, 3, "function"},
    {"effect", 12, 3, "function"},
    {"event", 24, 23, "event"},
    {"action", 24, 23, "event"},
    {"command", 6, 2, "method"},
    {"system", 6, 2, "method"},
    {"hook", 6, 2, "method"},
    {"definition", 19, 7, "class"},
    {"script", 1, 17, "function"},
    {"modifier", 19, 7, "class"},
    {"modifier key", 7, 10, "property"},
    {"table", 23, 22, "type"},
    {"field", 8, 5, "property"},
    {"collection", 18, 5, "type"},
    {"enum", 10, 13, "enum"},
    {"enum value", 22, 20, "enumMember"},
    {"row", 19, 12, "enumMember"},
    {"saved name", 13, 6, "variable"},
    {"constant", 14, 21, "macro"},
    {"keyword", 20, 14, "keyword"},
};
static_assert(std::size(kKinds) == static_cast<size_t>(Kind::Keyword) + 1);

bool isCall(Kind kind) { return kind == Kind::Condition || kind == Kind::Effect; }

/// The occurrences that start in [begin, end).
std::span<const Occurrence> within(const Inspection& inspection, uint32_t begin, uint32_t end) {
  const auto from = [&](uint32_t offset) {
    return std::ranges::lower_bound(inspection.occurrences, offset, {},
                                    [](const Occurrence& o) { return o.range.begin; });
  };
  return {from(begin), from(end)};
}

/// Finds a symbol by its spelling, in arguments, in definitions that a mod has replaced, and in the parts of
/// an existing game's files that mean nothing to bsm.
class SpellingSearch {
public:
  SpellingSearch(const Symbol& symbol, OpenProject& project, FileId file, std::vector<Occurrence>& found)
      : symbol_(symbol), context_(project.context()), tree_(context_.store[file].tree),
        inspection_(project.inspect(file)), found_(found) {}

  void run() const {
    for (const SyntaxNode& definition : tree_.root().children()) {
      const bool unread =
          llvm::all_of(within(inspection_, definition.keyBegin, definition.valueEnd),
                       [](const Occurrence& known) { return known.symbol.kind == Kind::Constant; });
      for (const SyntaxNode& node : std::span(&definition, definition.size))
        searchEntry(node, unread || context_.profile(), &node == &definition);
    }
  }

private:
  void searchEntry(const SyntaxNode& node, bool everywhere, bool topLevel) const {
    if (everywhere) {
      searchWord(tree_.key(node), topLevel);
      if (node.isScalar() && !isCall(symbol_.kind))
        searchWord(tree_.value(node), false);
    }
    const std::span<const Occurrence> key = within(inspection_, node.keyBegin, node.keyEnd);
    if (!key.empty() && key.front().symbol == Symbol{Kind::Keyword, "command"})
      searchCommand(node);
    if (node.isBlock() && !key.empty() && isCall(key.front().symbol.kind) && !key.front().declares)
      for (const SyntaxNode& argument : node.children())
        if (argument.isScalar())
          searchWord(tree_.value(argument), false);
  }

  /// A scenario's command gives its parameters bare rows and enum values.
  void searchCommand(const SyntaxNode& command) const {
    for (const SyntaxNode& argument : command.children()) {
      const bool byKey = symbol_.kind == Kind::SavedName;
      if ((byKey || symbol_.kind == Kind::Row || symbol_.kind == Kind::EnumValue) &&
          !llvm::is_contained({"player", "type", "result", "event", "option"}, tree_.key(argument)) &&
          (byKey ? tree_.key(argument) : tree_.value(argument)) == symbol_.name)
        found_.push_back({byKey ? tree_.keyRange(argument) : tree_.valueRange(argument), symbol_});
    }
  }

  void searchWord(llvm::StringRef word, bool declares) const {
    for (size_t at = word.find(symbol_.name); at != llvm::StringRef::npos;
         at = word.find(symbol_.name, at + 1)) {
      const SourceRange range = tree_.rangeOf(word.substr(at, symbol_.name.size()));
      if (standsApart(word.take_front(at), word.drop_front(at + symbol_.name.size())) &&
          within(inspection_, range.begin, range.end).empty())
        found_.push_back({range, symbol_, declares});
    }
  }

  bool standsApart(llvm::StringRef before, llvm::StringRef after) const {
    const Kind kind = symbol_.kind;
    if (isDefinition(kind))
      return (after.empty() || after.starts_with("|")) &&
             (before.empty() ||
              (kind == Kind::Formula && (before.ends_with(".") || before.ends_with("value:"))));
    if (!after.empty() && !after.starts_with(kind == Kind::Table ? ":" : "."))
      return false;
    if (kind == Kind::SavedName || kind == Kind::ModifierKey || kind == Kind::Row)
      return before.ends_with(kind == Kind::Row         ? symbol_.owner + ":"
                              : kind == Kind::SavedName ? "scope:"
                                                        : "modifier:");
    return before.empty() || before.ends_with(".") ||
           llvm::is_contained(llvm::make_first_range(context_.model.vocabulary.prefixes), before);
  }

  const Symbol& symbol_;
  const CheckContext& context_;
  const SyntaxTree& tree_;
  const Inspection& inspection_;
  std::vector<Occurrence>& found_;
};

bool mayDeclare(Content content, Kind kind) {
  switch (kind) {
  case Kind::Keyword: return false;
  case Kind::ModifierKey: return content == Content::Modifier;
  case Kind::Row: return content == Content::Setup;
  case Kind::SavedName:
  case Kind::Constant: return true;
  default: return content == Content::Schema;
  }
}

} // namespace

const KindInfo& infoOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::optional<SourceRange> wordAt(const SyntaxTree& tree, uint32_t offset) {
  const SyntaxNode& node =
      *std::prev(std::ranges::upper_bound(tree.nodes, offset, {}, &SyntaxNode::keyBegin));
  if (!node.isBare() && offset <= node.keyEnd)
    return tree.keyRange(node);
  if (node.isScalar() && node.valueBegin <= offset && offset <= node.valueEnd)
    return tree.valueRange(node);
  return std::nullopt;
}

std::optional<Occurrence> occurrenceAt(const File& file, uint32_t offset) {
  const std::optional<SourceRange> word = wordAt(file.tree(), offset);
  if (!word || !file.project)
    return std::nullopt;
  // `add_` and `scope:` count as part of the name that they lead to.
  for (const Occurrence& occurrence : within(file.inspection(), word->begin, word->end))
    if (offset <= occurrence.range.end)
      return occurrence;

  std::optional<Occurrence> guess;
  const llvm::StringRef text = file.sources().text(*word);
  forEachDeclaration(*file.project, [&](const Symbol& symbol, SourceRange) {
    if (!guess && text.contains(symbol.name))
      for (const Occurrence& spelled : occurrencesOf(symbol, *file.project, file.id))
        if (spelled.range.contains({file.id, offset, offset}))
          guess = spelled;
  });
  return guess;
}

std::vector<SourceRange> declarationsOf(const Symbol& symbol, OpenProject& project) {
  const CheckContext& context = project.context();
  std::vector<SourceRange> ranges;
  if (isDefinition(symbol.kind)) {
    const FileId local = symbol.owner.empty() ? FileId() : context.store.find(symbol.owner);
    if (const DefinitionId id = context.definitions.find({symbol.name}, contentOf(symbol.kind), local))
      for (const Declaration* part : context.definitions[id].parts)
        ranges.push_back(part->nameRange);
    return ranges;
  }
  for (const ProjectFile& file : context.project.files)
    if (mayDeclare(file.content, symbol.kind))
      for (const Occurrence& found : occurrencesOf(symbol, project, file.id))
        if (found.declares)
          ranges.push_back(found.range);
  return ranges;
}

std::vector<Occurrence> occurrencesOf(const Symbol& symbol, OpenProject& project, FileId file) {
  const SourceFile& source = project.workspace().sources()[file];
  const bool isLocal = symbol.kind == Kind::Constant || (isDefinition(symbol.kind) && !symbol.owner.empty());
  std::vector<Occurrence> found;
  if ((isLocal && symbol.owner != source.path) || symbol.name.empty() ||
      !llvm::StringRef(source.text()).contains(symbol.name))
    return found;
  llvm::copy_if(project.inspect(file).occurrences, std::back_inserter(found),
                [&](const Occurrence& occurrence) { return occurrence.symbol == symbol; });
  if (symbol.kind < Kind::Constant && !source.isManifest())
    SpellingSearch(symbol, project, file, found).run();
  std::ranges::stable_sort(found, {}, &Occurrence::range);
  found.erase(std::ranges::unique(found, {}, &Occurrence::range).begin(), found.end());
  return found;
}

void forEachDeclaration(OpenProject& project, llvm::function_ref<void(const Symbol&, SourceRange)> visit) {
  const CheckContext& context = project.context();
  SourceRange last;
  for (const DefinitionId id : context.definitions.inLoadOrder) {
    const Definition& definition = context.definitions[id];
    // Each polled block of a decision is a definition, and they share its name.
    if (definition.content <= Content::Modifier && !definition.declaration().probe &&
        std::exchange(last, definition.declaration().nameRange) != definition.declaration().nameRange)
      visit(context.symbolOf(definition), last);
  }
  for (const ProjectFile& file : context.project.files)
    if (file.content == Content::Schema)
      for (const Occurrence& found : project.inspect(file.id).occurrences)
        if (found.declares && found.symbol.kind != Kind::Constant)
          visit(found.symbol, found.range);
}

bool resembles(llvm::StringRef name, llvm::StringRef typed) {
  for (const char letter : name)
    if (!typed.empty() && llvm::toLower(letter) == llvm::toLower(typed.front()))
      typed = typed.drop_front();
  return typed.empty();
}

} // namespace bsm::lsp
