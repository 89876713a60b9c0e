#include "frontend/games/resolve/resolver.h"

#include "frontend/games/resolve/role_vote.h"

namespace bsm::games {
namespace {

using Is = Meaning::Is;
using Reason = Scope::Reason;

const Scope kUnknownScope;

bool standsInScript(const Statement& statement) {
  for (const Statement* at = &statement; at; at = at->parent)
    if (isScript(at->role))
      return true;
  return false;
}

/// A key that few files have is more likely the name of some scope.
bool isUsual(const Statement& field) {
  return field.term->word || field.term->traits != 0 || (field.known && field.known->files.count > 2);
}

} // namespace

const Statement* Statement::find(llvm::StringRef childKey) const {
  for (const Statement& child : children())
    if (child.key.equals_insensitive(childKey))
      return &child;
  return nullptr;
}

void Resolver::resolveFile(const ProjectFile& file, const ParsedFile& parsed,
                           llvm::function_ref<void(const Statement&)> visit,
                           llvm::function_ref<bool(const Entry&)> wanted) {
  expander_.clear();
  place_ = {&knowledge_, &callees_, file.id, file.content, file.polled};
  const Folder* folder = knowledge_.folderOf(file.path());
  const Shape* holder = folder ? folder->shape : of(knowledge_.guessed, Holds::Data);
  const Entries entries = expander_.children(expander_.read(parsed, parsed.tree.root()));
  for (const Entry& entry : entries) {
    if (wanted && !wanted(entry))
      continue;
    begin();
    Statement statement{entry, meaningOf(entry, *holder, {}, place_)};
    statement.holder = holder;
    statement.scope = &kUnknownScope;
    const std::optional<Content> named =
        namedRuleOf(&entry == entries.begin() ? nullptr : &entry - 1, place_);
    if (named && !entry.node->isBare())
      resolveNamedRule(statement, *named, {});
    else
      resolveEntry(statement, 0);
    visit(statement);
  }
}

const Statement& Resolver::resolveCall(Content content, const ParsedFile& parsed,
                                       const SyntaxNode& definition, const std::vector<Argument>& arguments,
                                       const CallerScopes& caller) {
  expander_.clear();
  begin();
  place_ = {&knowledge_, &callees_, parsed.tree.file, content};
  auto* statement = new (arena_) Statement{expander_.read(parsed, definition, &arguments),
                                           {.is = Is::Named, .term = &knowledge_.term({})}};
  statement->holder = of(knowledge_.guessed, Holds::Data);
  resolveNamedRule(*statement, content, caller);
  return *statement;
}

void Resolver::begin() {
  arena_.Reset();
  saved_.clear();
  root_ = &kUnknownScope;
}

void Resolver::resolveNamedRule(Statement& statement, Content content, const CallerScopes& caller) {
  const auto given = [&](Scopes kinds, const Scope* prev = nullptr) {
    return Scope{kinds,         kinds.all() ? Reason::Unknown : Reason::Declared,
                 statement.key, statement.keyRange(),
                 nullptr,       prev};
  };
  root_ = store(given(caller.root));
  Scope self = given(caller.self, store(given(caller.prev)));
  self.reason = Reason::Caller;
  statement.namedRule = content;
  statement.shape = of(knowledge_.plain, holdsOf(content));
  statement.scope = statement.inner = store(self);
  if (statement.isBlock())
    resolveChildren(statement, 1);
  else
    resolveValue(statement);
}

void Resolver::resolveEntry(Statement& statement, unsigned depth) {
  const bool keyIsPath =
      statement.is == Is::Path ||
      (!isScript(statement.role) && depth > 0 && statement.key.contains(':') && !statement.keyUnresolved);
  if (keyIsPath)
    statement.keyPath = followPath(statement.key, statement.keyRange(), statement.scope);
  statement.inner = statement.scope;
  if (statement.term->is(Dialect::Trait::ScopeTest) && statement.scope != &kUnknownScope) {
    // What follows may be meant for any kind of scope.
    auto& tested = const_cast<Scope&>(*statement.scope);
    tested = {.prev = tested.prev};
  }
  if (!statement.isBlock() && statement.node->kind != SyntaxKind::TaggedBlock) {
    resolveValue(statement);
    noteSave(statement);
    return;
  }
  if (const std::optional<Holds> role = declaredRole(statement, *statement.term, depth, place_);
      role && !isScript(statement.role) && (!statement.shape || statement.shape->holds != *role))
    statement.shape = statement.term->is(Dialect::Trait::OptionBlock) ? of(knowledge_.guessed, *role)
                                                                      : of(knowledge_.plain, *role);
  resolveChildren(statement, depth + 1);
}

void Resolver::resolveChildren(Statement& block, unsigned depth) {
  // Inline scripts can nest blocks deeper than any one file may.
  constexpr unsigned kDeepest = 512;
  const bool read = depth < kDeepest && !block.term->is(Dialect::Trait::Template);
  const Entries entries = read ? expander_.children(block) : Entries();
  if (!block.shape && block.keyword() == Keyword::Conditions && block.holder->sort == Shape::Sort::Guessed) {
    block.shape = of(knowledge_.plain, Holds::Triggers);
  } else if (!block.shape) {
    RoleVote vote;
    vote.count(entries, expander_, place_);
    block.shape = of(knowledge_.guessed, vote.result(/*ofArguments=*/isScript(block.role)));
  }
  if (!block.namedRule)
    block.inner = scopeInside(block, depth - 1);
  auto* children = arena_.Allocate<Statement>(entries.size());
  block.first = children;
  block.count = entries.size();
  for (const Entry& entry : entries) {
    Statement& child = *new (children++) Statement{entry, meaningOf(entry, *block.shape, block, place_)};
    child.parent = &block;
    child.holder = block.shape;
    child.scope = block.inner;
    resolveEntry(child, depth);
  }
}

void Resolver::resolveValue(Statement& statement) {
  const llvm::StringRef word = statement.value;
  if (word.empty() || statement.valueUnresolved || !llvm::isAlpha(word[0]) || parseFlag(word))
    return;
  const size_t firstEnd = std::ranges::find_if_not(word, isNameLetter) - word.begin();
  const bool isOneName = firstEnd == word.size();
  if (!isOneName && word.contains(' ') && !word.contains('('))
    return;
  const Step first = readStep(isOneName ? word : word.take_until([](char c) { return c == '.' || c == '('; }),
                              /*first=*/true, isOneName);
  const bool hasPrefix =
      !first.data.empty() && statement.node->kind == SyntaxKind::Word && word[firstEnd] == ':';
  if ((first.is == Step::Is::Unknown && !hasPrefix) || (first.is == Step::Is::Literal && isOneName))
    return;
  const std::span<const Step> path = followPath(word, statement.valueRange(), statement.scope);
  // The id of an event or a text may start as a link does: `faith.1`, `war.ended`.
  const bool isId = first.is == Step::Is::Link && path.size() > 1 &&
                    (path[1].text.find_if_not(llvm::isDigit) != 0 ||
                     ((statement.is == Is::Field || statement.keyword() == Keyword::Group) &&
                      path[1].is == Step::Is::Unknown));
  if (!isId)
    statement.valuePath = path;
}

const Scope* Resolver::scopeInside(const Statement& block, unsigned depth) {
  const auto entered = [&](Scope scope) {
    scope.prev = block.scope;
    return store(scope);
  };
  if (block.is == Is::Path && block.node->op <= Operator::Equal && block.shape->holds == block.role)
    return entered(*block.keyPath.back().to);
  if (block.is == Is::Iterator)
    return entered(
        {block.known ? block.known->targets : kAnyScope, Reason::Step, block.key, block.keyRange()});
  if (!standsInScript(block)) {
    if (const Scope* declared = declaredScope(block, depth))
      root_ = declared;
    return isScript(block.shape->holds) ? scopeOfScript(block, depth) : &kUnknownScope;
  }
  // A statement's own blocks of triggers or effects may be for what it makes or names.
  const bool runsHere = block.is == Is::Control || block.is == Is::Case ||
                        (block.is == Is::Field && isScript(block.role) && isUsual(block));
  if (runsHere || !isScript(block.shape->holds) ||
      (block.shape->holds == Holds::Value && block.is != Is::Unknown))
    return block.is == Is::Unknown ? &kUnknownScope : block.scope;
  return entered({});
}

const Scope* Resolver::scopeOfScript(const Statement& block, unsigned depth) {
  const Scopes learnt = block.known ? block.known->targets : kAnyScope;
  const bool isOwnBlock = declaredRole(block, *block.term, depth, place_).has_value();
  if (const Profile::PolledBlock* polled = polledBlockOf(block, depth, place_);
      polled && polled->timing.scope && root_->reason == Reason::Unknown)
    return root_ = store(
               {Scopes().set(polled->timing.scope.index), Reason::Declared, block.key, block.keyRange()});
  if (root_->reason != Reason::Unknown && isOwnBlock)
    return root_;
  // The game's other definitions may declare other scopes than this one does.
  const Scopes declared = root_->reason == Reason::Unknown ? Scopes() : root_->kinds;
  return store({learnt | declared, Reason::Learnt, block.key, block.keyRange(),
                block.is == Is::Named ? nullptr : block.known});
}

/// The scope of an event or an on_action, or the one that a key of the definition names.
const Scope* Resolver::declaredScope(const Statement& definition, unsigned depth) {
  const Profile& profile = knowledge_.profile;
  const auto declared = [&](Scopes kinds, llvm::StringRef word, SourceRange range) {
    return store({kinds, Reason::Declared, word, range});
  };
  const auto ofEvents = [&](llvm::StringRef type, SourceRange range) -> const Scope* {
    const auto timing = profile.eventTypes.find(type);
    if (timing == profile.eventTypes.end() || !timing->second.scope)
      return nullptr;
    Scopes kinds = Scopes().set(timing->second.scope.index);
    if (const auto second = profile.dialect.secondScopes.find(type.str());
        second != profile.dialect.secondScopes.end())
      kinds |= knowledge_.scopeKinds.find(second->second);
    return declared(kinds, type, range);
  };
  const llvm::StringRef name = withoutOverride(definition.key, profile);
  if (place_.content == Content::Action && depth == (profile.actionGroup.empty() ? 0 : 1)) {
    Scopes kinds = knowledge_.scopeOfAction(name);
    if (kinds.none() && firedScopes)
      kinds = firedScopes->lookup(Name(name));
    return kinds.any() ? declared(kinds, name, definition.keyRange())
                       : store({kAnyScope, Reason::Caller, name, definition.keyRange()});
  }
  if (depth > 0)
    return place_.polled && depth == 1 ? &kUnknownScope : nullptr;
  const Scope* byType = nullptr;
  bool hasType = false;
  for (const Entry& entry : expander_.children(definition)) {
    if (entry.isBlock() || !knowledge_.term(Name(entry.key)).is(Dialect::Trait::ScopeKey))
      continue;
    if (const Scopes kinds = knowledge_.scopeKinds.find(entry.value); kinds.any())
      return declared(kinds, entry.value, entry.valueRange());
    // `scope = none`, or a type that is not known, leaves the scope open.
    byType = hasType ? nullptr : ofEvents(entry.value, entry.valueRange());
    hasType = true;
  }
  if (place_.content != Content::Event)
    return nullptr;
  if (const Scope* byKey = ofEvents(name, definition.keyRange()))
    return byKey;
  const Scope* scope = hasType ? byType : ofEvents("default", definition.keyRange());
  return scope && !hasType ? declared(scope->kinds, name, definition.keyRange()) : scope;
}

void Resolver::noteSave(const Statement& statement) {
  if (statement.keyword() != Keyword::Save || statement.valueUnresolved)
    return;
  const Scope*& saved = saved_[Name(statement.value)];
  // Among a statement's own keys, it saves what the statement makes.
  const bool certain = statement.is == Is::Builtin && statement.scope->reason != Reason::Learnt;
  saved = store({(certain ? statement.scope->kinds : kAnyScope) | (saved ? saved->kinds : Scopes()),
                 Reason::Saved, statement.value, statement.valueRange()});
}

} // namespace bsm::games
