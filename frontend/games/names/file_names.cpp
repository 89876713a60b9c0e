#include "frontend/games/names/file_names.h"

#include "frontend/games/learn/learn.h"
#include "frontend/games/resolve/calls.h"
#include "frontend/games/resolve/uses.h"

namespace bsm::games {
namespace {

void addWords(const SyntaxTree& tree, const Knowledge& knowledge, bool keysOnly, FileNames& names) {
  const auto add = [&](llvm::StringRef text, SyntaxKind kind) {
    forEachIdentifier(text, [&](llvm::StringRef identifier) {
      const Name name(identifier);
      const uint32_t times = ++names.words[name];
      if (times > 2 || knowledge.identifiers.contains(name))
        return;
      if (times == 1)
        for (const llvm::StringRef syllable : llvm::split(identifier, '_'))
          names.syllables.emplace_back(syllable);
      if (kind == SyntaxKind::Word && !keysOnly)
        names.lone.emplace_back(name, tree.rangeOf(identifier));
    });
  };
  for (const SyntaxNode& node : tree.nodes) {
    add(tree.key(node), node.keyKind);
    if (node.isScalar() && !keysOnly)
      add(tree.value(node), node.kind);
  }
  std::erase_if(names.lone, [&](const auto& word) { return names.words.at(word.first) > 2; });
}

void addStatement(const Statement& statement, const Expansion* expansion, FileId file, const Profile& profile,
                  FileNames& names) {
  const bool elsewhere = expansion || statement.tree().file != file;
  const auto mention = [&](Mention::Is is, llvm::StringRef word, SourceRange range, KindId kind) {
    names.mentions.push_back({is, Name(word), headOf(word), range, kind});
  };
  if (const std::optional<NameDefinition> defined =
          expansion ? std::nullopt : definitionIn(statement, profile))
    mention(Mention::Is::Definition, defined->word, defined->range, defined->kind);
  else if (!expansion && !statement.parent && !statement.node->isBare() && statement.is != Meaning::Is::Field)
    mention(Mention::Is::Definition, withoutOverride(statement.key, profile), statement.keyRange(), {});
  else if (!expansion && !statement.known && statement.parent && !statement.parent->parent &&
           statement.node->isScalar() && statement.term->is(Dialect::Trait::IdKey))
    mention(Mention::Is::Definition, statement.value, statement.valueRange(), {});
  if (!expansion)
    forEachCall(statement,
                [&](DefinitionId callee, const Scope&, SourceRange) { names.callees.insert(callee); });

  llvm::SmallVector<const char*, 2> reads;
  forEachRead(statement, [&](llvm::StringRef word, SourceRange range) {
    reads.push_back(word.begin());
    if (!elsewhere)
      mention(Mention::Is::Read, word, range, {});
  });
  if (!elsewhere)
    return;
  const bool made =
      usesParameter(statement) && !statement.unresolved() && statement.is != Meaning::Is::Argument;
  if (made || !expansion || statement.callee || statement.unresolved())
    for (const llvm::StringRef text : {statement.key, statement.value})
      forEachIdentifier(text, [&](llvm::StringRef word) {
        names.reached[Name(word)] |= made && !llvm::is_contained(reads, word.begin());
      });
}

} // namespace

FileNames findNames(const Mod& mod, const ProjectFile& file) {
  FileNames names;
  const SyntaxTree& tree = mod.store[file.id].tree;
  if (file.content == Content::Text) {
    const std::vector<std::string>& languages = mod.project.lint.languages;
    const auto language = std::ranges::find(languages, std::string_view(file.language));
    if (language == languages.end())
      return names;
    for (const SyntaxNode& text : tree.root().children())
      names.mentions.push_back({Mention::Is::Text, Name(tree.key(text)), headOf(tree.key(text)),
                                tree.keyRange(text), KindId(language - languages.begin())});
  }
  addWords(tree, mod.knowledge, /*keysOnly=*/file.content == Content::Text, names);
  if (file.content < Content::Text)
    addPatterns(tree, names.patterns);
  if (isResolved(file))
    names.complete =
        forEachStatementAndCall(mod, file, [&](const Statement& statement, const Expansion* expansion) {
          addStatement(statement, expansion, file.id, mod.knowledge.profile, names);
        });
  return names;
}

void forEachRead(const Statement& statement, llvm::function_ref<void(llvm::StringRef, SourceRange)> visit) {
  // What follows `@`, `^` or `?` picks one of several, or gives a default.
  const auto read = [&](llvm::StringRef word, SourceRange whole) {
    const llvm::StringRef name = word.take_while(isNameLetter);
    if (!name.empty() && !llvm::isDigit(name[0]) &&
        (name.size() == word.size() || llvm::StringRef("^?").contains(word[name.size()])))
      visit(name, rangeOfPart(statement, name, whole));
  };
  for (const auto& [path, whole] :
       {std::pair(statement.keyPath, statement.keyRange()), {statement.valuePath, statement.valueRange()}})
    for (const Step& step : path)
      if (step.is == Step::Is::Saved || step.is == Step::Is::Variable)
        read(step.data, whole);
  const Statement* parent = statement.parent;
  const bool namesIt =
      parent && parent->term->is(Dialect::Trait::Reads) && statement.term->is(Dialect::Trait::NameKey);
  if (!statement.valueUnresolved &&
      (namesIt || (statement.term->is(Dialect::Trait::Reads) && isScript(statement.role))))
    read(statement.value, statement.valueRange());
}

Name headOf(llvm::StringRef name) {
  std::optional<Name> head;
  forEachIdentifier(name, [&](llvm::StringRef identifier) { head = head.value_or(Name(identifier)); });
  return head.value_or(Name());
}

} // namespace bsm::games
