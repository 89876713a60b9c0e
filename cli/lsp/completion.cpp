#include "cli/lsp/features.h"
#include "cli/lsp/names.h"
#include "frontend/check/candidates.h"
#include "frontend/syntax/lexer.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::lsp {
namespace {

using Kind = Symbol::Kind;

/// More are left for the editor to ask for as the word grows.
constexpr size_t kMostItems = 500;
constexpr size_t kMostDefinitionsCheckedTwice = 5'000;

/// What has been typed of a word.
struct Cursor {
  uint32_t wordBegin = 0;
  uint32_t offset = 0;
  bool inWord = false;
  bool followsOperator = false;
};

/// Nothing in a comment or a string.
std::optional<Cursor> cursorAt(const SyntaxTree& tree, uint32_t offset) {
  Cursor cursor{offset, offset};
  Lexer lexer(tree.text);
  for (Token token = lexer.next(); token.kind != TokenKind::End && token.begin <= offset;
       token = lexer.next()) {
    if (token.kind == TokenKind::Word && offset <= token.end)
      return Cursor{token.begin, offset, true, cursor.followsOperator};
    if (token.begin == offset)
      break;
    if (offset < token.end || (offset == token.end &&
                               (token.kind == TokenKind::Comment || token.kind == TokenKind::UnclosedString)))
      return std::nullopt;
    if (token.kind != TokenKind::Comment)
      cursor.followsOperator = token.kind == TokenKind::Operator;
  }
  return cursor;
}

SourceRange blockRound(const SyntaxTree& tree, uint32_t offset) {
  const SyntaxNode* block = &tree.root();
  for (bool deeper = true; deeper;) {
    const auto inner = llvm::find_if(block->children(), [&](const SyntaxNode& node) {
      return node.isBlock() && node.valueBegin < offset &&
             (offset < node.valueEnd || (offset == node.valueEnd && tree.text[offset - 1] != '}'));
    });
    deeper = inner != block->children().end();
    block = deeper ? &*inner : block;
  }
  return tree.valueRange(*block);
}

/// Gathers the words that fit at a cursor, in a file of a project.
class Completer {
public:
  Completer(const File& file, Cursor cursor)
      : replacedFrom(cursor.wordBegin), file_(file), context_(file.project->context()),
        inspection_(file.inspection()), cursor_(cursor), block_(blockRound(file.tree(), cursor.wordBegin)),
        typed_(file.sources().text({file.id, cursor.wordBegin, cursor.offset})),
        inSetup_(file.project->contentOf(file.id) == Content::Setup) {}

  void gather() {
    if (typed_.starts_with("@"))
      return addConstants();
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
      if (block.range == block_ || context_.profile())
        addPaths(block.role, block.range == block_ ? block.scope : Scope());
  }

  void addExpected(Kind kind) {
    const std::vector<Inspection::Block> forms = statementBlocks();
    add({kind, forms.empty() ? TableId() : forms.front().scope.self, false, file_.id});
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
    const SyntaxTree& tree = file_.tree();
    for (const SyntaxNode& rows : tree.root().children()) {
      const TableId table = context_.model.findTable(tree.key(rows));
      if (!table || !tree.valueRange(rows).contains(block_) ||
          (table == kWorld) != (tree.valueRange(rows) == block_))
        continue;
      add({Kind::Field, table});
      for (const Collection& list : context_.model.schema.collections)
        if (list.kind == Collection::Kind::List && list.owner == table)
          candidates.push_back({list.name, {Kind::Collection, list.name}});
    }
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

  /// Follows the part of a path that has been typed, and offers what can come next.
  void addPaths(const decltype(Wanted::what)& what, Scope scope) {
    const size_t dot = typed_.rfind('.');
    if (dot != llvm::StringRef::npos) {
      TableId table = scope.self;
      for (const llvm::StringRef segment : llvm::split(typed_.take_front(dot), '.'))
        table = follow(segment, table, scope);
      replacedFrom = cursor_.wordBegin + dot + 1;
      if (table || context_.profile())
        add({what, table, /*afterLink=*/true, file_.id});
    } else if (const TableId table = context_.model.findTable(typed_.split(':').first);
               table && typed_.contains(':')) {
      replacedFrom = cursor_.wordBegin + typed_.find(':') + 1;
      add({Kind::Row, table});
    } else {
      add({what, scope.self, false, file_.id});
    }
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

  const File& file_;
  const CheckContext& context_;
  const Inspection& inspection_;
  Cursor cursor_;
  SourceRange block_;
  llvm::StringRef typed_;
  bool inSetup_;
};

Json complete(File file, Cursor cursor) {
  Completer completer(file, cursor);
  completer.gather();
  std::vector<Candidate>& candidates = completer.candidates;
  for (Candidate& candidate : candidates)
    if (llvm::is_contained({"and", "or", "not", "nand", "nor"}, candidate.word))
      candidate.word = llvm::StringRef(candidate.word).upper();
  const SourceRange replaced{file.id, completer.replacedFrom, cursor.offset};
  const llvm::StringRef typed = file.sources().text(replaced);
  if (candidates.size() > kMostItems)
    std::erase_if(candidates, [&](const Candidate& candidate) { return !resembles(candidate.word, typed); });
  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    return std::pair(!llvm::StringRef(candidate.word).starts_with(typed), std::string_view(candidate.word));
  });
  candidates.erase(std::ranges::unique(candidates, {}, &Candidate::word).begin(), candidates.end());

  const Json range = file.locator.range(replaced);
  Json items = Json::array();
  for (const Candidate& candidate : llvm::ArrayRef(candidates).take_front(kMostItems)) {
    const KindInfo& info = infoOf(candidate.symbol.kind);
    items.push_back({{"label", candidate.word},
                     {"kind", info.completionKind},
                     {"detail", info.noun},
                     {"textEdit", {{"range", range}, {"newText", candidate.word}}}});
  }
  return {{"isIncomplete", candidates.size() > kMostItems}, {"items", std::move(items)}};
}

bool takesEntries(const File& file, SourceRange block) {
  const auto isIt = [&](const auto& known) { return known.range == block; };
  return block.begin == 0 || llvm::any_of(file.inspection().blocks, isIt) ||
         llvm::any_of(file.inspection().keyedBlocks, isIt);
}

} // namespace

Json completion(const Request& request) {
  File file = request.file();
  const uint32_t offset = request.offsetIn(file);
  const std::optional<Cursor> cursor = file.project ? cursorAt(file.tree(), offset) : std::nullopt;
  if (!cursor)
    return Json::array();
  if (cursor->inWord || (!cursor->followsOperator && takesEntries(file, blockRound(file.tree(), offset))))
    return complete(std::move(file), *cursor);
  // The checker tells what a place needs only where there is a word. In a large project a second check takes
  // too long, so the editor gets what any place takes, and asks again at the first letter.
  Json result;
  if (file.project->context().definitions.size() > kMostDefinitionsCheckedTwice) {
    result = complete(std::move(file), *cursor);
    result["isIncomplete"] = true;
    return result;
  }
  request.session.suppose({{request.path(), std::string(file.text()).insert(offset, "_")}},
                          [&] { result = complete(request.file(), *cursor); });
  return result;
}

} // namespace bsm::lsp
