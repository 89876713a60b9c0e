#include "frontend/ide/mod/mod_language.h"
#include "support/format.h"

namespace bsm::ide {
namespace {

/// The mod's text of a language whose key starts most like `key`, or else the header of one of its files.
std::optional<SourceRange> nearestText(llvm::StringRef key, llvm::StringRef language, const ModNames& names) {
  std::optional<std::pair<size_t, SourceRange>> best;
  for (const ProjectFile& file : names.mod.project.files) {
    const SyntaxTree& tree = names.treeOf(file.id);
    if (file.content != Content::Text || !file.reported || file.hidden || file.language != language ||
        tree.root().isBare())
      continue;
    for (const SyntaxNode& text : tree.nodes) {
      const size_t shared =
          &text == &tree.root() ? 0 : std::ranges::mismatch(key, tree.key(text)).in1 - key.begin();
      if (!best || shared >= best->first)
        best = {shared, {file.id, text.keyBegin, text.keyEnd}};
    }
  }
  return best ? std::optional(best->second) : std::nullopt;
}

} // namespace

std::vector<Addition> ModLanguage::missingTextsAt(SourceRange range) {
  const std::optional<Occurrence> found = occurrenceAt(range.file, range.end);
  const bool isKey = found && found->declares && found->symbol.kind == Symbol::Kind::Key;
  std::vector<Addition> additions;
  for (const std::string& key :
       isKey ? names_.impliedTexts(found->symbol) : std::vector{names_.text(range).trim('"').str()}) {
    const std::optional<size_t> lacking = names_.index.languageWithout(games::Name(key));
    if (!lacking || key.find_first_of(" \":") != std::string::npos)
      continue;
    const std::string& language = names_.mod.project.lint.languages[*lacking];
    const std::optional<SourceRange> near = nearestText(key, language, names_);
    if (!near)
      continue;
    const SourceFile& source = workspace_.sources()[near->file];
    const uint32_t line = source.lines().lineOf(near->begin);
    const llvm::StringRef text = source.lines().lineText(line);
    const uint32_t end = source.lines().lineStart(line) + text.size();
    const llvm::StringRef indent = text.take_while(llvm::isSpace);
    additions.push_back(
        {formatted("Add the {} text `{}`", language, key),
         {{near->file, end, end},
          formatted("{}{}{}: \"\"", llvm::StringRef(source.text()).contains("\r\n") ? "\r\n" : "\n",
                    indent.empty() ? " " : indent, key)}});
  }
  return additions;
}

} // namespace bsm::ide
