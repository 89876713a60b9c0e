#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

/// A path, as far as it has been read.
struct RuleChecker::Walk {
  const Spelling& spelling;
  Scope scope;
  Path path;
  llvm::SmallVector<FieldId, 4> links;
  /// Those of the links, up to the last that is keyed.
  llvm::SmallVector<Value, 0> keys;
  /// It can never reach a row.
  bool empty = false;
  /// Set once it has ended in a value, or in a mistake.
  std::optional<Typed> end;
};

std::optional<RuleChecker::Typed> RuleChecker::resolve(const Spelling& spelling, std::optional<Type> expected,
                                                       Scope scope) {
  const Word* word = model_.vocabulary.find(spelling.word);
  if (std::optional<Typed> found = literal(spelling, word, expected))
    return found;
  return followPath(spelling, word, scope);
}

std::optional<RuleChecker::Typed> RuleChecker::literal(const Spelling& spelling, const Word* word,
                                                       std::optional<Type> expected) {
  if (expected && expected->kind == Type::Kind::Enum) {
    const NamePositions& values = model_.enumValues[expected->enumId()];
    if (const auto found = values.find(spelling.word); found != values.end()) {
      in_->mention(spelling.word, Symbol::Kind::EnumValue, schema_.enums[expected->enumId()].name, expected);
      return Typed{node::Choice{found->second}, expected};
    }
  }
  if (Fixed::isLiteral(spelling.word)) {
    if (const std::optional<Fixed> number = Fixed::parse(spelling.word))
      return Typed{node::Number{*number}, Type{}};
    in_->error(error::kBadNumber, spelling.item, spelling.range, "{}", badNumber(spelling.word).message);
    return Typed();
  }
  switch (word ? word->keyword : Keyword::This) {
  case Keyword::Yes: return Typed{node::Choice{1}, Type{Type::Kind::Bool}};
  case Keyword::No: return Typed{node::Choice{0}, Type{Type::Kind::Bool}};
  case Keyword::None: return Typed{node::Empty{}};
  case Keyword::Day: return Typed{node::Day{}, Type{}};
  default: return std::nullopt;
  }
}

std::optional<RuleChecker::Typed> RuleChecker::followPath(const Spelling& spelling, const Word* word,
                                                          Scope scope) {
  Walk walk{spelling, scope, {.start = scope.self, .table = scope.self}};
  for (llvm::StringRef rest = spelling.word; !walk.end;) {
    const llvm::StringRef segment = firstSegment(rest);
    const bool first = rest.size() == spelling.word.size();
    const bool last = segment.size() == rest.size();
    const bool started = first && startPath(walk, segment, last ? word : model_.vocabulary.find(segment));
    // A formula's name may hold dots, so it is tried with all the rest.
    if (!started && !followSegment(walk, segment) && !endInFormula(walk, rest)) {
      if (first && last)
        return std::nullopt;
      explainSegment(spelling, segment, walk.path.table, std::nullopt);
      return Typed();
    }
    if (walk.end && walk.end->type && !last && !node::is<node::CallFormula>(walk.end->what)) {
      in_->error(error::kWrongType, spelling.item, spelling.range,
                 "`{}` is {}, so a path cannot go on from it", segment, model_.describe(*walk.end->type));
      return Typed();
    }
    if (last && !walk.end)
      walk.end = {node::Row{finishPath(walk)}, Type::link(walk.path.table)};
    rest = rest.substr(segment.size() + 1);
  }
  if (walk.empty)
    walk.end->what = node::Empty{};
  // A name that is never saved here could have been of any type.
  if (walk.empty && walk.end->type == Type::link({}))
    walk.end->type.reset();
  return walk.end;
}

bool RuleChecker::startPath(Walk& walk, llvm::StringRef segment, const Word* word) {
  const auto startAt = [&](Path::Origin origin, TableId table, uint32_t index = 0) {
    walk.path = {origin, index, table, table};
    return true;
  };
  if (const std::optional<Path::Origin> origin = word ? originOf(word->keyword) : std::nullopt) {
    in_->mention(segment, Symbol::Kind::Keyword);
    walk.empty = origin == Path::Origin::Prev && !walk.scope.hasPrev;
    const bool isWorld = origin == Path::Origin::Root && walk.scope.inCommand;
    record_.summary.usesRoot |= origin == Path::Origin::Root && !isWorld;
    return startAt(isWorld ? Path::Origin::World : *origin, walk.scope.tableOf(*origin));
  }
  const auto [prefix, name] = segment.split(':');
  if (name.empty())
    return false;
  if (prefix.equals_insensitive("scope")) {
    startAtSaved(walk, name);
    return true;
  }
  const TableId table = model_.tables.lookup(prefix);
  if (!table)
    return false;
  in_->mention(prefix, Symbol::Kind::Table);
  in_->mention(name, Symbol::Kind::Row, prefix, Type::link(table));
  const auto row = model_.rows[table].find(name);
  if (row != model_.rows[table].end())
    return startAt(Path::Origin::Row, table, row->second);
  const Spelling& at = walk.spelling;
  suggest(
      in_->error(error::kUnknownName, at.item, at.range, "the setup has no `{}` called `{}`", prefix, name),
      at.word, name, {Symbol::Kind::Row, table});
  return startAt(Path::Origin::Unknown, table);
}

void RuleChecker::startAtSaved(Walk& walk, llvm::StringRef name) {
  const SavedNameId id = context_.saved.intern(name);
  const Local* local = findLocal(id);
  const std::optional<Type> type = local ? local->type : typeOfSaved(walk, id, name);
  if (local && !type && !local->isEmpty)
    walk.end = Typed();
  in_->mention(name, Symbol::Kind::SavedName, {}, type);
  walk.empty = !type && !walk.end;
  const TableId table = type && type->isLink() ? type->table() : TableId();
  walk.path = {Path::Origin::Saved, id.index, table, table};
  walk.path.isLet = local != nullptr;
  if (type && !type->isLink())
    walk.end = {node::ReadSaved{id, *type, walk.path.isLet}, type};
}

/// Of a name that no `let` of this rule gives here. A mistake ends the walk.
std::optional<Type> RuleChecker::typeOfSaved(Walk& walk, SavedNameId id, llvm::StringRef name) {
  const Spelling& at = walk.spelling;
  const SavedNames::Fact fact = context_.saved.ask(id);
  record_.steps.emplace_back(RuleRecord::SavedRead{id, fact, context_.saved.isTracked(id)});
  if (fact.saved && !fact.isKept && !in_->muted && !at.item.unresolved())
    readsOfCallersLets_.emplace_back(id, at.range);
  if (!fact.saved) {
    suggest(in_->error(error::kUnknownName, at.item, at.range, "nothing saves the name `{}`", name), at.word,
            name, {Symbol::Kind::SavedName});
    walk.end = Typed();
  } else if (const SavedType* here = saved_.find(id); here && here->other) {
    const auto [first, second] = std::minmax(here->type, *here->other);
    in_->error(error::kWrongType, at.item, at.range, "`scope:{}` can be {} or {} here", name,
               model_.describe(first), model_.describe(second));
    walk.end = Typed();
  } else if (here) {
    return here->type;
  }
  return context_.saved.isTracked(id) ? std::nullopt : fact.type;
}

/// One more `.prev`.
void RuleChecker::goFurtherBack(Walk& walk, llvm::StringRef segment) {
  in_->mention(segment, Symbol::Kind::Keyword);
  const uint32_t further = ++walk.path.index;
  const uint32_t depth = walk.scope.depth;
  walk.path.start = walk.path.table = further <= depth ? outerPrevs_[depth - further] : TableId();
  const bool ruleHasPrev = !isEntry(definition_.content) && key_.scope.hasPrev;
  walk.empty = walk.empty || (further >= depth && !ruleHasPrev);
  if (further <= depth || isEntry(definition_.content))
    return;
  const Spelling& at = walk.spelling;
  if (Diagnostic* error = in_->error(error::kWrongScope, at.item, at.range,
                                     "this goes back past the `prev` that `{}` is called with", rule_.name))
    error->notes.push_back({"let the caller name that row: `let = { name = ... }`"});
  walk.end = Typed();
  walk.empty = false;
}

bool RuleChecker::followSegment(Walk& walk, llvm::StringRef segment) {
  if (walk.path.origin == Path::Origin::Prev && walk.links.empty() && segment.equals_insensitive("prev"))
    goFurtherBack(walk, segment);
  else if (segment.starts_with_insensitive("modifier:"))
    endInModifier(walk, segment.split(':').second);
  else
    return followField(walk, segment);
  return true;
}

bool RuleChecker::followField(Walk& walk, llvm::StringRef segment) {
  const llvm::StringRef name = fieldNameIn(segment);
  const llvm::ArrayRef<FieldId> named = model_.fieldsNamed(name);
  if (named.empty())
    return false;
  FieldId id = model_.findField(name, walk.path.table);
  if (!id && !walk.path.table) {
    // The row's table is not known, but the name may still tell the type.
    id = named.front();
    const Field& first = schema_.fields[id];
    if (llvm::any_of(named, [&](FieldId other) {
          return schema_.fields[other].type != first.type || schema_.fields[other].key != first.key;
        })) {
      walk.end = Typed();
      return true;
    }
  }
  if (!id)
    return false;
  const Field& field = schema_.fields[id];
  if (walk.path.table || named.size() == 1)
    in_->mention(name, Symbol::Kind::Field, model_.nameOf(field.table), field.type);
  const Value key = keyIn(walk.spelling, segment, id, walk.scope);
  if (field.type.isLink()) {
    walk.links.push_back(id);
    if (key) {
      walk.keys.resize(walk.links.size());
      walk.keys.back() = key;
    }
    walk.path.table = field.type.table();
  } else {
    walk.end = {node::ReadField{finishPath(walk), id, key}, field.type};
  }
  return true;
}

bool RuleChecker::endInFormula(Walk& walk, llvm::StringRef name) {
  const DefinitionId id = findDefinition(name, Content::Formula);
  if (!id)
    return false;
  mention(name, id);
  const Path* path = finishPath(walk);
  const Scope scope = path->isJust(Path::Origin::This) ? walk.scope : walk.scope.enter(path->table);
  const size_t calls = rule_.calls.size();
  const llvm::SaveAndRestore detached(detached_, detached_ || walk.empty);
  const RuleId rule = call(walk.spelling, id, Role::Formula, scope, walk.spelling.arguments.vec());
  if (walk.empty)
    rule_.calls.resize(calls);
  walk.end = rule && !walk.empty ? Typed{node::CallFormula{path, rule}, Type{}}
                                 : Typed{node::Unknown{.hidesScans = true}};
  return true;
}

void RuleChecker::endInModifier(Walk& walk, llvm::StringRef key) {
  const Spelling& at = walk.spelling;
  const ModifierKeyId id = model_.modifierKeys.lookup(key);
  const auto givenOn = [&](TableId table) { return model_.modifierKeyTables.contains({id, table}); };
  in_->mention(key, Symbol::Kind::ModifierKey, {}, Type{});
  if (!id) {
    suggest(in_->error(error::kUnknownName, at.item, at.range, "no modifier has the key `{}`", key), at.word,
            key, {Symbol::Kind::ModifierKey});
  } else if (walk.path.table && !givenOn(walk.path.table) && !givenOn({})) {
    llvm::SmallVector<TableId> owners;
    std::ranges::copy_if(schema_.tables.ids(), std::back_inserter(owners), givenOn);
    reportWrongScope(*in_, model_, at.item, at.range, "modifier:" + key.str(), owners, walk.path.table);
  }
  if (id)
    record_.modifierKeys.push_back(id);
  walk.end = {node::ReadModifier{finishPath(walk), id}, Type{}};
}

void RuleChecker::explainSegment(const Spelling& at, llvm::StringRef segment, TableId table,
                                 std::optional<Type> expected) {
  segment = fieldNameIn(segment);
  if (in_->muted || model_.faulty.contains(segment))
    return;
  if (!model_.fieldsNamed(segment).empty())
    return reportWrongScope(*in_, model_, at.item, at.range, segment, ownersOf(model_, segment), table);
  for (const Content content : {Content::Condition, Content::Effect}) {
    if (findDefinition(segment, content)) {
      in_->error(error::kWrongRole, at.item, at.range, "the {} `{}` gives no value", nameOf(content),
                 segment);
      return;
    }
  }
  const bool afterLink = segment.data() != at.word.data();
  Diagnostic* error =
      afterLink && table
          ? in_->error(error::kUnknownName, at.item, at.range, "`{}` has no field or formula `{}`",
                       model_.nameOf(table), segment)
          : in_->error(error::kUnknownName, at.item, at.range, "nothing here is called `{}`", segment);
  if (error && expected && expected->isLink() && expected->table() &&
      model_.rows[expected->table()].contains(segment))
    error->suggestion = formatted("{}:{}", model_.nameOf(expected->table()), segment);
  else if (segment.contains(':'))
    suggest(error, at.word, segment.split(':').first, {Symbol::Kind::Table});
  else
    suggest(error, at.word, segment, {expected, table, afterLink});
}

const Path* RuleChecker::finishPath(const Walk& walk) {
  Path path = walk.path;
  path.links = copy<FieldId>(walk.links);
  if (!walk.keys.empty()) {
    llvm::SmallVector<Value> keys(walk.keys.begin(), walk.keys.end());
    keys.resize(walk.links.size());
    path.keys = copy<Value>(keys);
  }
  return make(path);
}

Value RuleChecker::currentRow(SourceRange range, Scope scope) {
  return store(range, node::Row{make(Path{.start = scope.self, .table = scope.self})});
}

} // namespace bsm
