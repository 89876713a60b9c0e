#include "frontend/ide/own/own_language.h"
#include "frontend/language/candidates.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace bsm::ide {
namespace {

using Kind = Symbol::Kind;

constexpr size_t kMostDefinitionsCheckedTwice = 5'000;

/// The position of the last `(` that no `)` pairs with, or npos.
size_t findOpenBracket(llvm::StringRef word) {
  size_t closed = 0;
  for (size_t at = word.size(); at-- > 0;) {
    closed += word[at] == ')' ? 1 : 0;
    if (word[at] == '(' && closed-- == 0)
      return at;
  }
  return llvm::StringRef::npos;
}

/// `owner.supplier.` for `owner.supplier(root.makes).`, since a key has no say in where a path leads.
std::string withoutKeys(llvm::StringRef path) {
  std::string plain;
  int depth = 0;
  for (const char byte : path) {
    depth += byte == '(' ? 1 : 0;
    if (depth <= 0)
      plain += byte;
    depth -= byte == ')' ? 1 : 0;
  }
  return plain;
}

/// Gathers the words that fit at a cursor.
class OwnCompleter {
public:
  OwnCompleter(const CheckContext& context, const Inspection& inspection, Content content, Cursor cursor)
      : replacedFrom(cursor.wordBegin), context_(context), inspection_(inspection),
        tree_(context.store[inspection.file].tree), cursor_(cursor),
        block_(tree_.valueRange(blockRound(tree_, cursor.wordBegin))),
        typed_(tree_.text.substr(cursor.wordBegin, cursor.offset - cursor.wordBegin)),
        inSetup_(content == Content::Setup) {}

  void gather() {
    if (typed_.starts_with("@"))
      return addConstants();
    if (findOpenBracket(typed_) != llvm::StringRef::npos)
      return addKeysOfField();
    const auto expectation =
        std::ranges::find(inspection_.expectations, cursor_.wordBegin,
                          [](const Inspection::Expectation& e) { return e.range.begin; });
    if (expectation != inspection_.expectations.end())
      std::visit([&](auto expected) { addExpected(expected); }, expectation->expected);
    else if (cursor_.followsOperator)
      addValues(std::nullopt);
    else if (inSetup_)
      addRowKeys();
    else
      addKeys();
  }

  /// The checker tells what a place needs only where there is a word.
  bool needsWord() const {
    const auto isIt = [&](const auto& known) { return known.range == block_; };
    const bool takesEntries = block_.begin == 0 || llvm::any_of(inspection_.blocks, isIt) ||
                              llvm::any_of(inspection_.keyedBlocks, isIt);
    return !cursor_.inWord && (cursor_.followsOperator || !takesEntries);
  }

  uint32_t replacedFrom;
  std::vector<Candidate> candidates;

private:
  void add(const Wanted& wanted) {
    forEachCandidate(context_, wanted,
                     [&](Candidate candidate) { candidates.push_back(std::move(candidate)); });
  }
  void addKeyword(const std::string& word) { candidates.push_back({word, {Kind::Keyword, word}}); }

  /// The forms of the innermost block of statements, which may be further out than `block_`.
  std::vector<Inspection::Block> statementBlocks() const {
    std::vector<Inspection::Block> forms;
    for (const Inspection::Block& block : inspection_.blocks) {
      if (!block.range.contains(block_) || (!forms.empty() && block.range.begin < forms.front().range.begin))
        continue;
      if (!forms.empty() && block.range != forms.front().range)
        forms.clear();
      forms.push_back(block);
    }
    return forms;
  }

  void addConstants() {
    for (const Occurrence& found : inspection_.occurrences)
      if (found.declares && found.symbol.kind == Kind::Constant && found.range.end < cursor_.wordBegin)
        candidates.push_back({"@" + found.symbol.name, found.symbol});
  }

  void addKeys() {
    for (const Inspection::KeyedBlock& block : inspection_.keyedBlocks)
      if (block.range == block_)
        for (const std::string& key : block.keys)
          addKeyword(key);
    for (const Inspection::Block& block : statementBlocks())
      if (block.range == block_)
        addPaths(block.role, block.scope);
  }

  void addExpected(Kind kind) {
    const std::vector<Inspection::Block> forms = statementBlocks();
    add({kind, forms.empty() ? TableId() : forms.front().scope.self, false, tree_.file});
  }

  void addExpected(Type type) {
    if (!inSetup_)
      return addValues(type);
    add(type.isLink() ? Wanted{Kind::Row, type.table()} : Wanted{type});
    std::erase_if(candidates, [](const Candidate& offered) {
      return offered.symbol.kind != Kind::Row && offered.symbol.kind != Kind::EnumValue &&
             !parseFlag(offered.word);
    });
  }

  /// In the setup, the fields and lists of the row that the cursor is in.
  void addRowKeys() {
    for (const SyntaxNode& rows : tree_.root().children()) {
      const TableId table = context_.model.findTable(tree_.key(rows));
      if (!table || !tree_.valueRange(rows).contains(block_) || addKeysOfCells(rows, table) ||
          (table == kWorld) != (tree_.valueRange(rows) == block_))
        continue;
      add({Kind::Field, table});
      for (const Collection& list : context_.model.schema.collections)
        if (list.kind == Collection::Kind::List && list.owner == table)
          candidates.push_back({list.name, {Kind::Collection, list.name}});
    }
  }

  /// False unless the cursor is in the block of a keyed field.
  bool addKeysOfCells(const SyntaxNode& rows, TableId table) {
    const SyntaxNode& block = blockRound(tree_, cursor_.wordBegin);
    const bool isRow = table != kWorld &&
                       llvm::any_of(rows.children(), [&](const SyntaxNode& row) { return &row == &block; });
    const FieldId field =
        isRow || &block == &rows ? FieldId() : context_.model.findField(tree_.key(block), table);
    const std::optional<Type> key = field ? context_.model.schema.fields[field].key : std::nullopt;
    if (key)
      addExpected(*key);
    return key.has_value();
  }

  void addValues(std::optional<Type> type) {
    const std::vector<Inspection::Block> forms = statementBlocks();
    for (const Inspection::Block& block : forms)
      addPaths(type, block.scope);
    if (forms.empty() && type)
      addPaths(type, {});
    if (!type) {
      addKeyword("yes");
      addKeyword("no");
    }
  }

  /// Inside `price(`, what can be the key of a field of that name.
  void addKeysOfField() {
    const size_t open = findOpenBracket(typed_);
    llvm::StringRef name = typed_.take_front(open);
    name = name.substr(name.find_last_of(".(") + 1);
    const Model& model = context_.model;
    if (const auto split = model.vocabulary.splitPrefix(name); split && model.fieldsNamed(name).empty())
      name = split->name;
    typed_ = typed_.drop_front(open + 1);
    replacedFrom = cursor_.offset - typed_.size();
    std::set<Type> keys;
    for (const FieldId field : model.fieldsNamed(name))
      if (const std::optional<Type> key = model.schema.fields[field].key; key && keys.insert(*key).second)
        addValues(key);
  }

  /// Follows the part of a path that has been typed, and offers what can come next.
  void addPaths(const decltype(Wanted::what)& what, Scope scope) {
    const size_t dot = typed_.rfind('.');
    if (dot != llvm::StringRef::npos) {
      TableId table = scope.self;
      const std::string path = withoutKeys(typed_.take_front(dot));
      unsigned prevs = 0;
      for (const llvm::StringRef segment : llvm::split(path, '.'))
        table = segment.equals_insensitive("prev") && prevs++ > 0 ? outerPrev(scope, prevs - 1)
                                                                  : follow(segment, table, scope);
      replacedFrom = cursor_.offset - typed_.size() + dot + 1;
      if (table)
        add({what, table, /*afterLink=*/true, tree_.file});
    } else if (const TableId table = context_.model.findTable(typed_.split(':').first);
               table && typed_.contains(':')) {
      replacedFrom = cursor_.offset - typed_.size() + typed_.find(':') + 1;
      add({Kind::Row, table});
    } else {
      add({what, scope.self, false, tree_.file});
    }
  }

  /// The table of `prev` in the scope that is `further` out.
  TableId outerPrev(Scope scope, unsigned further) const {
    for (const Inspection::Block& block : inspection_.blocks)
      if (block.range.contains(block_) && block.scope.depth + further == scope.depth)
        return block.scope.prev;
    return {};
  }

  TableId follow(llvm::StringRef segment, TableId table, Scope scope) const {
    const Model& model = context_.model;
    if (const std::optional<Keyword> word = model.vocabulary.keyword(segment); word && originOf(*word))
      return scope.tableOf(*originOf(*word));
    if (const auto [prefix, name] = segment.split(':'); !name.empty())
      return prefix.equals_insensitive("scope") ? tableOfSaved(name) : model.findTable(prefix);
    const FieldId field = model.findField(segment, table);
    return field && model.schema.fields[field].type.isLink() ? model.schema.fields[field].type.table()
                                                             : TableId();
  }

  /// As it was last used before the cursor, or else as all that save it agree.
  TableId tableOfSaved(llvm::StringRef name) const {
    std::optional<Type> type;
    for (const Occurrence& found : inspection_.occurrences)
      if (found.symbol.kind == Kind::SavedName && found.symbol.name == name && found.type &&
          found.range.begin < cursor_.offset)
        type = found.type;
    if (!type)
      type = context_.saved.typeOf(name);
    return type && type->isLink() ? type->table() : TableId();
  }

  const CheckContext& context_;
  const Inspection& inspection_;
  const SyntaxTree& tree_;
  Cursor cursor_;
  SourceRange block_;
  llvm::StringRef typed_;
  bool inSetup_;
};

} // namespace

Completions OwnLanguage::candidatesAt(FileId file, Cursor cursor) {
  OwnCompleter completer(context_, inspect(file), contentOfFile(file), cursor);
  completer.gather();
  // In a large project a second check takes too long, so the editor gets what any place takes, and asks again
  // at the first letter.
  const bool isLarge = context_.definitions.inLoadOrder.size() > kMostDefinitionsCheckedTwice;
  return {.replaced = {file, completer.replacedFrom, cursor.offset},
          .items = std::move(completer.candidates),
          .isIncomplete = completer.needsWord() && isLarge,
          .needsWord = completer.needsWord() && !isLarge};
}

} // namespace bsm::ide
