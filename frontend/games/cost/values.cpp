#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/words.h"

#include <cmath>

namespace bsm::games {
namespace {

Comparison comparisonFor(Operator op) {
  switch (op) {
  case Operator::None:
  case Operator::Equal: break;
  case Operator::NotEqual: return Comparison::NotEqual;
  case Operator::Less: return Comparison::Less;
  case Operator::LessEqual: return Comparison::LessEqual;
  case Operator::Greater: return Comparison::Greater;
  case Operator::GreaterEqual: return Comparison::GreaterEqual;
  }
  return Comparison::Equal;
}

/// Of `value:name|KEY|argument|`.
std::vector<Argument> argumentsInWord(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, '|');
  std::vector<Argument> given;
  for (size_t at = 1; at + 1 < parts.size(); at += 2)
    given.push_back({parts[at].str(), parts[at + 1].str()});
  std::ranges::sort(given, {}, &Argument::name);
  return given;
}

} // namespace

/// `path = { ... }`, a comparison, or something unknown.
node::Any Pruner::path(const Statement& statement, Role role) {
  const node::Any left = word(statement, Side::Key);
  const auto* row = std::get_if<node::Row>(&left);
  const bool opens = statement.isBlock() && statement.node->op <= Operator::Equal;
  if (row && opens)
    return node::InScope{row->path, block(&statement, role)};
  if (node::is<node::Unknown>(left) || (statement.isBlock() && node::is<node::Number>(left)))
    return unknown(statement, role);
  return node::Compare{comparisonFor(statement.node->op), row ? Type::link(row->path->table) : Type{},
                       store(statement.keyRange(), left), value(&statement)};
}

Value Pruner::value(const Statement* statement) {
  if (!statement)
    return nullptr;
  const SourceRange range = statement->valueRange();
  if (!statement->isBlock())
    return store(range, statement->valueUnresolved ? node::Unknown{} : word(*statement, Side::Value));
  const std::span<const Statement> ends = statement->children();
  if (ends.size() == 2 && ends[0].node->isBare() && ends[1].node->isBare())
    return store(range, node::Draw{value(&ends.front()), value(&ends.back())});
  return store(range, node::InlineFormula{block(statement, Role::Formula)});
}

/// A number, a row, or a call of a script value.
node::Any Pruner::word(const Statement& statement, Side side) {
  const llvm::StringRef text = side == Side::Key ? statement.key : statement.value;
  const std::span<const Step> steps = side == Side::Key ? statement.keyPath : statement.valuePath;
  // Where a number opens a block, it names a row.
  if (const std::optional<Fixed> amount = Fixed::parse(text);
      amount && (side != Side::Key || statement.is != Meaning::Is::Path || !statement.isBlock()))
    return node::Number{*amount};
  if (steps.empty()) {
    // A way that nothing documents can still end in a script value.
    const llvm::StringRef end = text.rsplit('.').second;
    const DefinitionId callee =
        end.empty() ? DefinitionId() : find(end, Content::Formula, statement.tree().file);
    return callee ? node::Any(node::CallFormula{make(Path{Path::Origin::Unknown}), site({callee})})
                  : node::Unknown{};
  }
  const Step& last = steps.back();
  if (last.scriptValue) {
    const Path* way = pathOf(steps.first(steps.size() - 1), *steps.front().from);
    return node::CallFormula{
        way ? way : make(Path{Path::Origin::Unknown}),
        site({last.scriptValue, world_.tableOf(*last.from), argumentsInWord(last.text)})};
  }
  const Path* way = pathOf(steps, *steps.front().from);
  return way ? node::Any(node::Row{way}) : node::Unknown{};
}

const Path* Pruner::pathOf(std::span<const Step> steps, const Scope& from) {
  using Origin = Path::Origin;
  const TableId own = world_.tableOf(from);
  Path way{.start = own, .table = own};
  llvm::SmallVector<FieldId, 4> links;
  bool known = true;
  for (const Step& step : steps) {
    const auto startAt = [&](Origin origin, TableId table, uint32_t index = 0) {
      way = {origin, index, table, table};
      links.clear();
      known = origin != Origin::Unknown;
    };
    const TableId reached = step.to ? world_.tableOf(*step.to) : TableId();
    const llvm::StringMap<TableId>& prefixes = profile_.rowPrefixes;
    if (step.is == Step::Is::Root || step.is == Step::Is::Prev) {
      startAt(step.is == Step::Is::Root ? Origin::Root : Origin::Prev, reached);
    } else if (step.is == Step::Is::Saved) {
      startAt(Origin::Saved, reached, savedName(step.data).index);
    } else if (const TableId table =
                   step.data.empty() ? TableId() : prefixes.lookup(step.text.split(':').first)) {
      startAt(Origin::Row, table, static_cast<uint32_t>(Name(step.data).hash));
    } else if (step.is == Step::Is::Literal && reached) {
      startAt(Origin::Row, reached, static_cast<uint32_t>(Name(step.text).hash));
    } else if (const FieldId link = world_.link(step.text)) {
      links.push_back(link);
      way.table = world_.schema.fields[link].type.table();
      known = true;
    } else if (step.is != Step::Is::This) {
      startAt(Origin::Unknown, {});
    }
  }
  if (!known)
    return nullptr;
  way.links = copy<FieldId>(links);
  return make(way);
}

std::optional<double> Pruner::duration(const Entry& block) {
  // A delay that is computed is taken to be this many of its unit.
  constexpr double kUnknownAmount = 30;
  constexpr double kLongest = 1e9;
  std::optional<double> days;
  for (const Entry& key : expander_.children(block)) {
    const double unit = words_.daysIn(key.key);
    if (unit == 0)
      continue;
    const Entries amounts = key.isBlock() ? expander_.children(key) : Entries{key};
    for (const Entry& amount : amounts) {
      const std::optional<Fixed> given = Fixed::parse(amount.value);
      days = days.value_or(0) +
             unit * (given ? given->toDouble() : kUnknownAmount) / static_cast<double>(amounts.size());
    }
  }
  return days ? std::optional(std::clamp(*days, 0.0, kLongest)) : days;
}

Value Pruner::number(SourceRange range, double amount) {
  return store(range, node::Number{Fixed{std::llround(amount * Fixed::kScale)}});
}

} // namespace bsm::games
