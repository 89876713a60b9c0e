#include "frontend/ide/language.h"

#include "frontend/ide/mod/mod_language.h"
#include "frontend/ide/own/own_language.h"
#include "frontend/syntax/csv.h"
#include "frontend/syntax/lexer.h"
#include "support/format.h"

namespace bsm::ide {
namespace {

/// More are left for the editor to ask for as the word grows.
constexpr size_t kMostCompletions = 500;

} // namespace

std::string Language::nounOf(const Symbol& symbol) const {
  using Kind = Symbol::Kind;
  switch (symbol.kind) {
  case Kind::ModifierKey: return "modifier key";
  case Kind::Table: return "table";
  case Kind::Field: return "field";
  case Kind::Collection: return "collection";
  case Kind::Enum: return "enum";
  case Kind::EnumValue: return "enum value";
  case Kind::Row: return "row";
  case Kind::SavedName: return "saved name";
  case Kind::Constant: return "constant";
  case Kind::Keyword: return "keyword";
  default: return std::string(nameOf(contentOf(symbol.kind)));
  }
}

std::unique_ptr<Language> Language::of(Workspace& workspace, std::unique_ptr<Language> earlier) {
  if (!workspace.mod())
    return std::make_unique<OwnLanguage>(workspace);
  auto* ofMod = dynamic_cast<ModLanguage*>(earlier.get());
  return std::make_unique<ModLanguage>(workspace, ofMod ? ofMod->takeCache() : SetNameCache());
}

std::vector<FileId> Language::files() const {
  std::vector<FileId> ids;
  ids.reserve(project_.files.size());
  for (const ProjectFile& file : project_.files)
    ids.push_back(file.id);
  return ids;
}

std::vector<std::string> Language::roots() const {
  std::vector<std::string> folders;
  folders.reserve(project_.packages.size());
  for (const Package& package : project_.packages)
    folders.push_back(package.root);
  return folders;
}

bool Language::isInBase(FileId file) const {
  return project_.packages[workspace_.sources()[file].package].base;
}

const SyntaxTree& Language::tree(FileId file) const { return store_[file].tree; }

const Diagnostics& Language::syntaxErrors(FileId file) const { return store_[file].syntaxErrors; }

Completions Language::complete(FileId file, uint32_t offset) {
  std::optional<Cursor> cursor;
  if (holdsTexts(store_.path(file)))
    cursor = workspace_.mod() ? cursorInTexts(tree(file), offset) : std::nullopt;
  else if (!isSheetName(store_.path(file)))
    cursor = cursorAt(tree(file), offset);
  if (!cursor)
    return {{file, offset, offset}};
  Completions found = candidatesAt(file, *cursor);
  std::vector<Candidate>& items = found.items;
  for (Candidate& item : items)
    if (llvm::is_contained({"and", "or", "not", "nand", "nor"}, item.word))
      item.word = llvm::StringRef(item.word).upper();
  const llvm::StringRef typed = workspace_.sources().text(found.replaced);
  if (items.size() > kMostCompletions)
    std::erase_if(items, [&](const Candidate& item) { return !resembles(item.word, typed); });
  std::ranges::stable_sort(items, {}, [](const Candidate& item) { return std::tie(item.word, item.rank); });
  items.erase(std::ranges::unique(items, {}, &Candidate::word).begin(), items.end());
  std::ranges::stable_sort(items, {}, [&](const Candidate& item) {
    return std::pair(!llvm::StringRef(item.word).starts_with(typed), item.rank);
  });
  if (items.size() > kMostCompletions) {
    items.resize(kMostCompletions);
    found.isIncomplete = true;
  }
  return found;
}

std::string Language::objectionToName(const Symbol& symbol, const std::string& name) {
  const Symbol renamed{symbol.kind, name, symbol.owner};
  const Token word = Lexer(renamed.name).next();
  if (word.kind != TokenKind::Word || word.end - word.begin != renamed.name.size() ||
      renamed.name.find_first_of("@$:") != std::string::npos || Fixed::isLiteral(renamed.name))
    return formatted("`{}` is not a name", renamed.name);
  if (!declarationsOf(renamed).empty())
    return formatted("there is already a {} `{}`", nounOf(renamed), renamed.name);
  return {};
}

} // namespace bsm::ide
