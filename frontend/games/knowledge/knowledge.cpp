#include "frontend/games/knowledge/knowledge.h"

#include "frontend/profile/script_docs.h"

namespace bsm::games {

Knowledge::Knowledge(const Profile& game) : profile(game) {
  using Sort = Shape::Sort;
  for (const auto [position, shape] : llvm::enumerate(guessed))
    shape = addShape(Sort::Guessed, static_cast<Holds>(position), "this block");
  for (size_t position = 0; position < plain.size(); ++position) {
    const auto holds = static_cast<Holds>(position);
    plain[position] = addShape(holds == Holds::Value ? Sort::Control : Sort::Plain, holds, "a script value");
    iterators[position] = addShape(Sort::Control, holds, "an iterator");
    cases[position] = addShape(Sort::Control, holds, "a case");
  }
  for (const Table& table : profile.schema.tables)
    scopeKinds.add(table.name);
  valueScope = scopeKinds.add("value");
  if (profile.logs)
    addLogs(*profile.logs);
  addProfile();
}

Term& Knowledge::addTerm(llvm::StringRef word) {
  Term*& term = terms[Name(word)];
  return term ? *term : *(term = &allTerms_.emplace_back());
}

Key* Knowledge::addKey(llvm::StringRef name) { return &keys.emplace_back(Key{name.str()}); }

Shape* Knowledge::addShape(Shape::Sort sort, Holds holds, llvm::StringRef label) {
  return &shapes.emplace_back(Shape{sort, holds, label.str()});
}

void Knowledge::addLogs(const ScriptDocs& logs) {
  hasLogs = logs.isFullSet();
  hasModifierLog = !logs.modifiers.empty();
  const auto keyOf = [&](const std::string& name, const ScriptDocs::Entry& entry) {
    Key* key = addKey(name);
    key->documented = true;
    key->description = entry.description;
    forEachIdentifier(entry.description,
                      [&](llvm::StringRef word) { key->describedWith.emplace_back(word); });
    std::ranges::sort(key->describedWith);
    key->describedWith.erase(llvm::unique(key->describedWith), key->describedWith.end());
    key->compares = entry.compares;
    key->scopes = scopeKinds.addAll(entry.scopes);
    // An iterator over lists documents the scope that it was first registered for, which is no guide.
    key->targets = name.ends_with("_list") ? kAnyScope : scopeKinds.addAll(entry.targets);
    if (!key->scopes.all())
      documentedScopes |= key->scopes;
    return key;
  };
  for (const auto& [name, entry] : logs.conditions)
    addTerm(name).trigger = keyOf(name, entry);
  for (const auto& [name, entry] : logs.effects)
    addTerm(name).effect = keyOf(name, entry);
  for (const auto& [name, entry] : logs.links)
    if (!entry.wildCard)
      addTerm(name).link = keyOf(name, entry);
  for (const auto& [name, entry] : logs.prefixes)
    addTerm(name).prefix = keyOf(name, entry);
  for (const std::string& name : logs.modifiers)
    addTerm(name).modifier = keyOf(name, {});
  for (const auto& [name, scope] : logs.actions)
    if (const Scopes kinds = scopeKinds.find(scope); kinds.any())
      actions[Name(name)] = kinds;
  for (const std::string& name : logs.otherWords)
    identifiers.insert(Name(name));
  documentedScopes = hasLogs ? documentedScopes.set(0) : kAnyScope;
}

void Knowledge::addProfile() {
  const auto leadTo = [&](Key*& key, llvm::StringRef name, TableId table) {
    if (!key)
      key = addKey(name);
    if (key->targets.all() && table != profile.unknownTable)
      key->targets = Scopes().set(table.index);
  };
  for (const Field& link : profile.schema.fields) {
    // The logs of another patch may lack it, and then it may lead elsewhere.
    if (Key*& key = addTerm(link.name).link; !key) {
      leadTo(key, link.name, link.type.table());
      key->documented = true;
    }
  }
  for (const auto& [prefix, table] : profile.rowPrefixes) {
    leadTo(addTerm(prefix).prefix, prefix, table);
    addTerm(prefix).prefix->documented = true;
  }
  for (const Collection& iterator : profile.schema.collections)
    for (const auto& [spelling, prefix] : profile.vocabulary.prefixes) {
      const std::string name = spelling.str() + iterator.name;
      Term& term = addTerm(name);
      if (Key*& key = fitsRole(prefix, Role::Condition) ? term.trigger : term.effect; key || !hasLogs)
        leadTo(key, name, iterator.members);
    }
  for (const auto& [spelling, word] : profile.vocabulary.words()) {
    Term& term = addTerm(spelling);
    term.word = &word;
    if (word.roles == 0 || isCommonWord(word.keyword) || word.keyword == Keyword::Conditions)
      continue;
    // A statement that the profile gives a meaning is the game's, in the one role that the meaning has.
    const bool tests = word.startsStatement(Role::Condition);
    if (Key*& key = tests ? term.trigger : term.effect; !key && tests != word.startsStatement(Role::Effect)) {
      key = addKey(spelling);
      key->documented = true;
    }
    if (word.keyword == Keyword::SetFlag && term.effect->scopes.all())
      term.effect->scopes.reset(kWorld.index);
  }
  for (const auto& [pattern, trait] : profile.dialect.words) {
    const auto give = [&](llvm::StringRef word) {
      addTerm(word).traits |= 1U << static_cast<unsigned>(trait);
    };
    const auto [front, back] = llvm::StringRef(pattern).split('*');
    if (front.size() == pattern.size()) {
      give(pattern);
      continue;
    }
    for (const Key& key : keys)
      if (key.name.starts_with(front) && key.name.ends_with(back))
        give(key.name);
  }
}

Scopes Knowledge::scopeOfAction(llvm::StringRef name) const {
  const Profile::Timing* timing = profile.findAction(name);
  return timing && timing->scope ? Scopes().set(timing->scope.index) : actions.lookup(Name(name));
}

const Knowledge::OutlinedRule* Knowledge::outlinedRule(FileId file, llvm::StringRef name) const {
  static const OutlinedRule kPlainRule;
  const auto ofFile = outlined.find(file);
  if (ofFile == outlined.end())
    return nullptr;
  const auto rule = ofFile->second.rules.find(Name(name));
  return rule == ofFile->second.rules.end() ? &kPlainRule : &rule->second;
}

const Folder* Knowledge::folderOf(llvm::StringRef path) const {
  const std::string lower = path.lower();
  for (llvm::StringRef folder = lower;; folder = folder.rsplit('/').first) {
    if (const auto found = folders.find(folder); found != folders.end())
      return &found->second;
    if (!folder.contains('/'))
      return nullptr;
  }
}

} // namespace bsm::games
