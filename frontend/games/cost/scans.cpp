#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/words.h"
#include "frontend/games/resolve/meanings.h"
#include "frontend/games/resolve/uses.h"

namespace bsm::games {
namespace {

using Mode = node::Scan::Mode;

Mode scanModeOf(Prefix prefix) {
  if (prefix == Prefix::Every)
    return Mode::Every;
  if (prefix == Prefix::Ordered)
    return Mode::Ordered;
  return prefix == Prefix::Random ? Mode::Random : Mode::Any;
}

/// Whether a test's value is the same for every member.
bool isFixedOperand(const Statement& test, const Mod& mod) {
  using enum Step::Is;
  // A tag by itself is given no steps.
  const bool isTag = llvm::all_of(test.value, llvm::isAlnum) &&
                     isPath(test.value, mod.knowledge.term(Name(test.value)), mod.project.profile->dialect);
  return test.valuePath.empty() ? isNumeric(test.value) || isTag
                                : llvm::is_contained({Root, Prev, Elsewhere, Saved, Literal, Prefixed},
                                                     test.valuePath.front().is);
}

/// Whether a test inside an iterator names the scope that the iterator stands in.
bool namesCurrentScope(const Statement& test, const Statement& iterator, bool isEntry) {
  const Statement& top = topOf(iterator);
  const auto isJust = [&](Step::Is is) {
    return test.valuePath.size() == 1 && test.valuePath.front().is == is;
  };
  return isJust(Step::Is::Prev) || (isJust(Step::Is::Root) && isEntry && iterator.scope == top.inner);
}

/// Whether no scope block stands between a statement and the loop with this key.
bool runsOnMemberOf(SourceRange loop, const Statement& statement) {
  const Statement* at = statement.parent;
  while (at && at->keyRange() != loop && at->is != Meaning::Is::Path)
    at = at->parent;
  return at && at->keyRange() == loop;
}

} // namespace

std::optional<Vocabulary::Prefixed> Pruner::iteratorOf(const Statement& statement,
                                                       CostWords::Parts parts) const {
  if (!statement.isBlock())
    return std::nullopt;
  if (parts.has(Part::LikeEvery))
    return Vocabulary::Prefixed{Prefix::Every, statement.key};
  return profile_.vocabulary.splitPrefix(statement.key);
}

node::Scan Pruner::scan(const Statement& statement, Vocabulary::Prefixed iterator, Role role) {
  const llvm::StringRef list = listNamedIn(statement);
  const auto alike = words_.lists.find(words_.lists.contains(list) ? list : list.rsplit('.').second);
  node::Scan scan{.mode = scanModeOf(iterator.prefix),
                  .collection = world_.collection(
                      alike == words_.lists.end() ? iterator.name : llvm::StringRef(alike->second),
                      world_.tableOf(*statement.scope))};
  node::Scan::Parts parts;
  if ((scan.mode == Mode::Random || scan.mode == Mode::Ordered) && !loops_.empty() &&
      llvm::is_contained(loops_.back().filled, list) && runsOnMemberOf(loops_.back().key, statement))
    parts.fillingLoop = loops_.back().key;
  pruned_.works = true;
  const size_t outerBefore = outerRows_;
  Statements rest = statementsOf(statement);
  const Statement* filter = &statement;
  if (scan.mode == Mode::Any) {
    role = Role::Condition;
    const Statement* count = take(rest, "count");
    const Statement* percent = take(rest, "percent");
    if (iterator.prefix == Prefix::All || (count && count->value.equals_insensitive("all"))) {
      scan.test = node::Scan::Test::All;
    } else if (count || percent) {
      scan.test = count ? node::Scan::Test::Count : node::Scan::Test::Percent;
      parts.quota = value(count ? count : percent);
    }
    if (scan.test == node::Scan::Test::All || percent)
      filter = nullptr;
  } else {
    role = role == Role::Formula ? role : Role::Effect;
    // In a value, `max` is a step.
    if (scan.mode == Mode::Ordered || (scan.mode == Mode::Every && role == Role::Effect))
      parts.max = value(take(rest, Part::Most));
    filter = take(rest, "limit");
    parts.limitEntry = filter ? filter->wholeRange() : SourceRange();
    parts.limit = block(filter, Role::Condition);
    if (scan.mode != Mode::Every)
      parts.rank = value(take(rest, scan.mode == Mode::Ordered ? "order_by" : "weight"));
  }
  parts.body = scan.mode == Mode::Every ? loopBody(statement, rest, role) : body(rest, role);
  parts.namesOuterRow = outerRows_ != outerBefore;
  if (iterator.name.size() < statement.key.size()) {
    parts.narrower = filter ? narrowerByTest(statement, iterator.name, *filter) : nullptr;
    if (!parts.narrower && !parts.namesOuterRow)
      parts.narrower = narrowerByScope(statement, iterator.name);
  }
  scan.parts = make(parts);
  return scan;
}

Body Pruner::loopBody(const Statement& loop, llvm::ArrayRef<const Statement*> statements, Role role) {
  loops_.push_back({loop.keyRange()});
  const Body made = body(statements, role);
  loops_.pop_back();
  return made;
}

/// Empty if no key of the statement names a list.
llvm::StringRef Pruner::listNamedIn(const Statement& statement) const {
  for (const Statement& key : statement.children())
    if (words_.is(key.key, Part::ListName))
      return key.isBlock() ? listNamedIn(key) : key.value;
  return {};
}

/// `word = list`, `word = { name = list ... }` or `word = { list = member }`.
void Pruner::noteFilledList(const Statement& statement) {
  llvm::StringRef list = statement.isBlock() ? listNamedIn(statement) : statement.value;
  if (list.empty() && statement.count == 1)
    list = statement.first->key;
  if (!loops_.empty() && !list.empty() && runsOnMemberOf(loops_.back().key, statement))
    loops_.back().filled.push_back(list);
}

const node::Scan::Narrower* Pruner::narrowerByTest(const Statement& iterator, llvm::StringRef name,
                                                   const Statement& filter) {
  for (const Statement& test : filter.children()) {
    if (test.keyword() == Keyword::And || test.keyword() == Keyword::Group)
      if (const node::Scan::Narrower* inner = narrowerByTest(iterator, name, test))
        return inner;
    if (test.isBlock() || test.unresolved() || test.node->op != Operator::Equal)
      continue;
    const std::optional<bool> answer = parseFlag(test.value);
    for (const CostWords::Narrowing& way : words_.narrowings)
      if (name.equals_insensitive(way.wider) && test.key.equals_insensitive(way.test) &&
          (answer ? answer == way.answer : isFixedOperand(test, mod_)))
        return narrower(iterator, name, test, way);
  }
  return nullptr;
}

const node::Scan::Narrower* Pruner::narrower(const Statement& iterator, llvm::StringRef name,
                                             const Statement& test, const CostWords::Narrowing& way) {
  const TableId table = world_.tableOf(*iterator.scope);
  const bool isLink = world_.link(way.narrower) && !world_.hasCollection(way.narrower);
  // A country's planets hold its capital, but the same iterator also walks those of a sector.
  if (const TableId owner = world_.schema.collections[world_.collection(name, {})].owner;
      owner && owner != table)
    return nullptr;
  const std::string key = (isLink ? "" : iterator.key.drop_back(name.size()).lower()) + way.narrower;
  // Text that has arguments, or is put in elsewhere, serves other scopes too.
  const bool isWrittenHere =
      !iterator.reading->includer && iterator.tree().key(*iterator.node) == std::string_view(iterator.key) &&
      test.tree().value(*test.node) == std::string_view(test.value) && !rule_->hasParameters;
  const bool exists = !mod_.knowledge.hasLogs ||
                      mod_.knowledge.trusts(mod_.knowledge.term(Name(key)).trigger) ||
                      mod_.knowledge.trusts(mod_.knowledge.term(Name(key)).effect);
  const bool replaces = table && world_.schema.tables[table].name == way.exactFrom && isWrittenHere &&
                        exists && namesCurrentScope(test, iterator, isEntry_);
  return make(node::Scan::Narrower{llvm::StringRef(key).copy(rule_->arena),
                                   parseFlag(test.value) ? llvm::StringRef() : test.value.copy(rule_->arena),
                                   isLink ? CollectionId() : world_.collection(way.narrower, {}),
                                   test.wholeRange(), replaces});
}

/// For a scan of a whole table that is all that a link's block holds: `solar_system = { any_megastructure =
/// ... }`.
const node::Scan::Narrower* Pruner::narrowerByScope(const Statement& iterator, llvm::StringRef name) {
  const Statement& holder = *iterator.parent;
  const Collection& whole = world_.schema.collections[world_.collection(name, {})];
  const TableId owner = world_.tableOf(*iterator.scope);
  if (whole.kind != Collection::Kind::Table || !owner || holder.count != 1 || holder.keyPath.empty() ||
      holder.keyPath.back().is != Step::Is::Link || holder.reading != iterator.reading)
    return nullptr;
  for (const CollectionId id : world_.schema.collections.ids())
    if (const Collection& own = world_.schema.collections[id];
        own.owner == owner && own.members == whole.members)
      return make(node::Scan::Narrower{
          llvm::StringRef(iterator.key.drop_back(name.size()).lower() + own.name).copy(rule_->arena),
          {},
          id,
          holder.keyRange()});
  return nullptr;
}

} // namespace bsm::games
