#include "frontend/games/stored/outline.h"

#include "frontend/games/learn/learn.h"
#include "frontend/games/resolve/calls.h"

namespace bsm::games {
namespace {

bool hasParameter(llvm::StringRef text) { return text.contains('$'); }

/// Of a string that is prose or script, only the parameters are left.
std::string outlineWord(llvm::StringRef word, SyntaxKind kind) {
  if (word.find_first_of(" \t\r\n") == llvm::StringRef::npos)
    return kind == SyntaxKind::String ? formatted("\"{}\"", word) : word.str();
  std::string parameters;
  forEachParameter(word, [&](llvm::StringRef name, bool hasDefault) {
    parameters += formatted(" ${}{}$", name, hasDefault ? "|0" : "");
  });
  return formatted("\"{}\"", parameters);
}

std::string_view spellingOf(Operator op) {
  switch (op) {
  case Operator::NotEqual: return "!=";
  case Operator::Less: return "<";
  case Operator::LessEqual: return "<=";
  case Operator::Greater: return ">";
  case Operator::GreaterEqual: return ">=";
  case Operator::None:
  case Operator::Equal: break;
  }
  return "=";
}

class Outliner {
public:
  Outliner(const ProjectFile& file, const Mod& game)
      : file_(file), game_(game), profile_(game.knowledge.profile), expander_(game.shared) {}

  std::string run() && {
    const ParsedFile& parsed = game_.store[file_.id];
    const SyntaxTree& tree = parsed.tree;
    if (file_.content == Content::Include)
      return parameterUses(tree, tree.root()) + unknownRest() + '\n';
    if (SharedText::comesFrom(file_, profile_))
      for (const uint32_t position : tree.constants)
        text_ += formatted("{} = {}\n", tree.key(tree.nodes[position]),
                           outlineWord(tree.value(tree.nodes[position]), tree.nodes[position].kind));
    if (!isResolved(file_) || file_.content == Content::Interface)
      return std::move(text_);
    const Entries entries = expander_.children(expander_.read(parsed, tree.root()));
    // No mod can name a scripted trigger or effect that is local to its file.
    const Place anyFile{.knowledge = &game_.knowledge};
    for (const Entry& entry : entries)
      if (!namedRuleOf(&entry == entries.begin() ? nullptr : &entry - 1, anyFile))
        addDefinition(entry);
    return std::move(text_);
  }

private:
  void addDefinition(const Entry& entry) {
    if (entry.node->isBare() || entry.node->isError() || entry.key.starts_with("@"))
      return;
    if (entry.isBlock() || file_.content == Content::Formula)
      text_ += formatted("{} = {{{} }}\n", outlineWord(entry.key, entry.node->keyKind), bodyOf(entry));
    else if (file_.content == Content::Event && entry.key.equals_insensitive(profile_.dialect.eventNamespace))
      text_ += scalar(entry).substr(1) + '\n';
  }

  std::string bodyOf(const Entry& definition) {
    if (isNamedRule(file_.content))
      return bodyOfRule(definition);
    if (file_.content == Content::Category)
      return prefiltersOf(definition);
    std::string body;
    if (file_.content != Content::Event && file_.content != Content::Action)
      return body;
    const bool isGroup =
        file_.content == Content::Action && definition.key.equals_insensitive(profile_.actionGroup);
    for (const Entry& key : expander_.children(definition)) {
      const Term& term = game_.knowledge.term(Name(key.key));
      const CostWords::Parts parts = profile_.costWords.partsOf(key.key);
      if (isGroup && key.isBlock() && !key.node->isBare())
        body += formatted("\n\t{} = {{ }}", outlineWord(key.key, key.node->keyKind));
      else if (key.node->isScalar() && (term.is(Dialect::Trait::IdKey) || term.is(Dialect::Trait::ScopeKey)))
        body += scalar(key);
      else if (parts.has(CostWords::Part::Actions) || parts.has(CostWords::Part::DrawnActions))
        body += formatted(" {} = {{{} }}", key.key, listedNames(key));
    }
    return body;
  }

  /// They are empty, and only spare the category's members the advice to get one.
  std::string prefiltersOf(const Entry& category) {
    const auto isPrefilter = [&](llvm::StringRef key) {
      return llvm::any_of(profile_.folders, [&](const Profile::Folder& folder) {
        return folder.polled && llvm::any_of(folder.polled->blocks, [&](const Profile::PolledBlock& block) {
                 return key.equals_insensitive(block.timing.prefilter);
               });
      });
    };
    std::string body;
    for (const Entry& key : expander_.children(category))
      if (key.isBlock() && !key.node->isBare() && isPrefilter(key.key))
        body += formatted(" {} = {{ }}", key.key);
    return body;
  }

  /// Their chances are left out, so no cost is counted for them.
  std::string listedNames(const Entry& list) {
    std::string names;
    for (const Entry& name : expander_.children(list))
      if (name.node->isScalar() && !isNumeric(name.value))
        names += (name.node->isBare() ? " " : " 0 = ") + outlineWord(name.value, name.node->kind);
    return names;
  }

  std::string bodyOfRule(const Entry& rule) const {
    std::string body = parameterUses(rule.tree(), *rule.node);
    // What the inline script that makes the rule was given is no parameter of the rule.
    for (const Argument& argument : rule.reading->arguments)
      body = llvm::join(llvm::split(body, formatted("${}$", argument.name)),
                        outlineWord(argument.value, SyntaxKind::Word));
    return body;
  }

  static std::string scalar(const Entry& entry) {
    return formatted(" {} = {}", entry.key, outlineWord(entry.value, entry.node->kind));
  }

  /// The entries of a block that have a parameter, each inside the keys that lead to it. They tell what an
  /// argument must be. A call that passes one on keeps its other arguments.
  std::string parameterUses(const SyntaxTree& tree, const SyntaxNode& block, bool isCall = false) const {
    const auto nodes = llvm::to_vector(llvm::make_pointer_range(block.children()));
    const auto isBareParameter = [&](size_t at) {
      return at < nodes.size() && nodes[at]->isBare() && nodes[at]->isScalar() &&
             hasParameter(tree.value(*nodes[at]));
    };
    std::string text;
    bool anyParameter = false;
    for (const auto [at, node] : llvm::enumerate(nodes)) {
      if (node->isError() || node->definesConstant)
        continue;
      const llvm::StringRef key = tree.key(*node);
      const llvm::StringRef value = tree.value(*node);
      std::string written;
      bool needed = hasParameter(key);
      if (node->isScalar()) {
        // As in `gold $COMPARED$ 5`.
        needed |=
            hasParameter(value) || (node->isBare() && (isBareParameter(at - 1) || isBareParameter(at + 1)));
        written = outlineWord(value, node->kind);
      } else if (node->kind == SyntaxKind::Optional) {
        needed = true;
        written = formatted("{}]{} ]", value.split(']').first, parameterUses(tree, *node, isCall));
      } else {
        const std::string inside = parameterUses(tree, *node, takesArguments(key));
        needed |= !inside.empty();
        written = formatted("{{{}{} }}", inside, hasParameter(key) ? unknownRest() : "");
      }
      anyParameter |= needed;
      if (needed || (isCall && node->isScalar()))
        text += node->isBare()
                    ? ' ' + written
                    : formatted(" {} {} {}", outlineWord(key, node->keyKind), spellingOf(node->op), written);
    }
    return anyParameter ? text : "";
  }

  bool takesArguments(llvm::StringRef key) const {
    return game_.definitions.find(key, Content::Condition, {}) ||
           game_.definitions.find(key, Content::Effect, {}) ||
           llvm::is_contained(game_.shared.includeWords, key.lower());
  }

  /// An inline script that includes itself is left standing, so no check takes its block for complete.
  std::string unknownRest() const {
    if (file_.content != Content::Include || game_.shared.includeWords.empty())
      return "";
    return formatted(" {} = \"{}\"", game_.shared.includeWords.front(),
                     llvm::StringRef(file_.relativePath).substr(file_.nameBegin).rsplit('.').first);
  }

  const ProjectFile& file_;
  const Mod& game_;
  const Profile& profile_;
  Expander expander_;
  std::string text_;
};

} // namespace

std::string outlineOf(const ProjectFile& file, const Mod& game) { return Outliner(file, game).run(); }

} // namespace bsm::games
