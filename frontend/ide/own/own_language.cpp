#include "frontend/ide/own/own_language.h"

#include "frontend/scenarios/scenario.h"
#include "frontend/syntax/csv.h"
#include "support/format.h"

namespace bsm::ide {
namespace {

using Kind = Symbol::Kind;

bool isCall(Kind kind) { return kind == Kind::Condition || kind == Kind::Effect; }

bool takesArguments(Kind kind) { return isCall(kind) || kind == Kind::Formula; }

/// Finds a symbol by its spelling, in arguments, beside parameters, and in definitions that a mod has
/// replaced.
class SpellingSearch {
public:
  SpellingSearch(const Symbol& symbol, const CheckContext& context, const Inspection& inspection,
                 std::vector<Occurrence>& found)
      : symbol_(symbol), context_(context), tree_(context.store[inspection.file].tree),
        known_(inspection.occurrences), found_(found) {}

  void run() const {
    for (const SyntaxNode& definition : tree_.root().children()) {
      const bool unread =
          llvm::all_of(within(known_, definition.keyBegin, definition.valueEnd),
                       [](const Occurrence& known) { return known.symbol.kind == Kind::Constant; });
      for (const SyntaxNode& node : std::span(&definition, definition.size))
        searchEntry(node, unread, &node == &definition);
    }
  }

private:
  void searchEntry(const SyntaxNode& node, bool everywhere, bool topLevel) const {
    // The checker sees only a copy of a word that has a parameter in it.
    const auto isUnseen = [&](llvm::StringRef word) { return everywhere || word.contains('$'); };
    if (isUnseen(tree_.key(node)))
      searchWord(tree_.key(node), topLevel);
    if (node.isScalar() && !isCall(symbol_.kind) && isUnseen(tree_.value(node)))
      searchWord(tree_.value(node), false);
    const std::span<const Occurrence> key = within(known_, node.keyBegin, node.keyEnd);
    if (!key.empty() && key.front().symbol == Symbol{Kind::Keyword, "command"})
      searchCommand(node);
    if (node.isBlock() && !key.empty() && takesArguments(key.back().symbol.kind) && !key.back().declares)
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
          within(known_, range.begin, range.end).empty())
        found_.push_back({range, symbol_, declares});
    }
  }

  bool standsApart(llvm::StringRef before, llvm::StringRef after) const {
    const Kind kind = symbol_.kind;
    if (isDefinition(kind))
      return (after.empty() || after.starts_with("|")) &&
             (before.empty() || (kind == Kind::Formula && (before.ends_with("."))));
    if (!after.empty() && !llvm::StringRef(kind == Kind::Table ? ":" : ".()").contains(after.front()))
      return false;
    if (kind == Kind::SavedName || kind == Kind::ModifierKey || kind == Kind::Row)
      return before.ends_with(kind == Kind::Row         ? symbol_.owner + ":"
                              : kind == Kind::SavedName ? "scope:"
                                                        : "modifier:");
    return before.empty() || before.ends_with(".") || before.ends_with("(") ||
           llvm::is_contained(llvm::make_first_range(context_.model.vocabulary.prefixes), before);
  }

  const Symbol& symbol_;
  const CheckContext& context_;
  const SyntaxTree& tree_;
  std::span<const Occurrence> known_;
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

Content OwnLanguage::contentOfFile(FileId file) const {
  const std::vector<ProjectFile>& files = context_.project.files;
  const auto found = std::ranges::find(files, file, &ProjectFile::id);
  return found == files.end() ? Content::Other : found->content;
}

const Inspection& OwnLanguage::inspect(FileId file) {
  if (const auto known = inspections_.find(file); known != inspections_.end())
    return known->second;
  Inspection inspection = workspace_.inspect(file);
  const ParsedFile& parsed = context_.store[file];
  if (contentOfFile(file) == Content::Test) {
    Diagnostics known;
    EntryReader in = parsed.reader(known);
    in.inspecting = &inspection;
    readScenarios(in);
  }
  addConstants(parsed.tree, context_.store.path(file), inspection.occurrences);
  std::ranges::stable_sort(inspection.occurrences, {}, &Occurrence::range);
  return inspections_[file] = std::move(inspection);
}

std::optional<Occurrence> OwnLanguage::occurrenceAt(FileId file, uint32_t offset) {
  // A sheet's tree has no words.
  if (isSheetName(context_.store.path(file)))
    for (const Occurrence& occurrence : occurrencesIn(file))
      if (occurrence.range.contains({file, offset, offset}))
        return occurrence;
  const std::optional<SourceRange> word = wordAt(tree(file), offset);
  if (!word)
    return std::nullopt;
  // `add_` and `scope:` count as part of the name that they lead to.
  for (const Occurrence& occurrence : within(occurrencesIn(file), word->begin, word->end))
    if (offset <= occurrence.range.end)
      return occurrence;

  std::optional<Occurrence> guess;
  const llvm::StringRef text = workspace_.sources().text(*word);
  forEachDeclaration([&](const Symbol& symbol, SourceRange) {
    if (!guess && text.contains(symbol.name))
      for (const Occurrence& spelled : occurrencesOf(symbol, file))
        if (spelled.range.contains({file, offset, offset}))
          guess = spelled;
  });
  return guess;
}

std::vector<SourceRange> OwnLanguage::declarationsOf(const Symbol& symbol) {
  std::vector<SourceRange> ranges;
  if (isDefinition(symbol.kind) || symbol.kind == Kind::Text) {
    const FileId local = symbol.owner.empty() ? FileId() : context_.store.find(symbol.owner);
    if (const DefinitionId id = context_.definitions.find({symbol.name}, contentOf(symbol.kind), local))
      for (const Declaration* part : context_.definitions[id].parts)
        ranges.push_back(part->nameRange);
    return ranges;
  }
  for (const ProjectFile& file : context_.project.files)
    if (mayDeclare(file.content, symbol.kind))
      for (const Occurrence& found : occurrencesOf(symbol, file.id))
        if (found.declares)
          ranges.push_back(found.range);
  return ranges;
}

std::vector<Occurrence> OwnLanguage::occurrencesOf(const Symbol& symbol, FileId file) {
  const SourceFile& source = workspace_.sources()[file];
  const bool isLocal = symbol.kind == Kind::Constant || (isDefinition(symbol.kind) && !symbol.owner.empty());
  std::vector<Occurrence> found;
  const llvm::StringRef text = source.text();
  if ((isLocal && symbol.owner != source.path) || symbol.name.empty() ||
      !(isSheetName(source.path) ? text.contains_insensitive(symbol.name) : text.contains(symbol.name)))
    return found;
  llvm::copy_if(occurrencesIn(file), std::back_inserter(found),
                [&](const Occurrence& occurrence) { return occurrence.symbol == symbol; });
  if (symbol.kind < Kind::Text && !source.isManifest())
    SpellingSearch(symbol, context_, inspect(file), found).run();
  std::ranges::stable_sort(found, {}, &Occurrence::range);
  found.erase(std::ranges::unique(found, {}, &Occurrence::range).begin(), found.end());
  return found;
}

void OwnLanguage::forEachDeclaration(llvm::function_ref<void(const Symbol&, SourceRange)> visit) {
  SourceRange last;
  for (const DefinitionId id : context_.definitions.inLoadOrder) {
    const Definition& definition = context_.definitions[id];
    // Each polled block of a decision is a definition, and they share its name.
    if (definition.content <= Content::Modifier && !definition.declaration().probe &&
        std::exchange(last, definition.declaration().nameRange) != definition.declaration().nameRange)
      visit(context_.symbolOf(definition), last);
  }
  for (const ProjectFile& file : context_.project.files)
    if (file.content == Content::Schema)
      for (const Occurrence& found : occurrencesIn(file.id))
        if (found.declares && found.symbol.kind != Kind::Constant)
          visit(found.symbol, found.range);
}

Renaming OwnLanguage::planRenaming(const Symbol& symbol) {
  if (symbol == Symbol{Kind::Table, context_.model.nameOf(kWorld).str()} || declarationsOf(symbol).empty())
    return {formatted("`{}` is not a name that this project gives", symbol.name)};
  return {};
}

} // namespace bsm::ide
