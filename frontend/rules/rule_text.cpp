#include "frontend/rules/rule_text.h"

#include "support/format.h"
#include "support/text.h"

#include <llvm/Support/ErrorHandling.h>

#include <map>

namespace bsm {
namespace {

std::string_view wordFor(RuleKind kind) {
  switch (kind) {
#define BSM_RULE_KIND(name, noun)                                                                            \
  case RuleKind::name: return noun;
#define BSM_OTHER_KIND(name, noun)
#include "frontend/rules/kinds.def"
  }
  llvm_unreachable("not a kind of rule");
}

std::string_view wordFor(Comparison comparison) {
  switch (comparison) {
  case Comparison::Equal: return "=";
  case Comparison::NotEqual: return "!=";
  case Comparison::Less: return "<";
  case Comparison::LessEqual: return "<=";
  case Comparison::Greater: return ">";
  case Comparison::GreaterEqual: return ">=";
  }
  llvm_unreachable("not a comparison");
}

std::string_view wordFor(node::Step::Op op) {
  switch (op) {
  case node::Step::Op::Set: return "set";
  case node::Step::Op::Add: return "add";
  case node::Step::Op::Subtract: return "subtract";
  case node::Step::Op::Multiply: return "multiply";
  case node::Step::Op::Divide: return "divide";
  case node::Step::Op::Modulo: return "modulo";
  case node::Step::Op::Min: return "min";
  case node::Step::Op::Max: return "max";
  case node::Step::Op::Round: return "round";
  case node::Step::Op::Floor: return "floor";
  case node::Step::Op::Ceiling: return "ceiling";
  case node::Step::Op::Abs: return "abs";
#define BSM_FUNCTION(name, word, operands)                                                                   \
  case node::Step::Op::name: return word;
#include "support/functions.def"
#undef BSM_FUNCTION
  }
  llvm_unreachable("not a formula's step");
}

std::string_view wordFor(node::Scan::Mode mode) {
  switch (mode) {
  case node::Scan::Mode::Any: return "any";
  case node::Scan::Mode::Every: return "every";
  case node::Scan::Mode::Ordered: return "ordered";
  case node::Scan::Mode::Random: return "random";
  }
  llvm_unreachable("not a mode of scan");
}

std::string_view wordFor(node::Scan::Test test) {
  switch (test) {
  case node::Scan::Test::One: return "one";
  case node::Scan::Test::All: return "all";
  case node::Scan::Test::Count: return "count";
  case node::Scan::Test::Percent: return "percent";
  }
  llvm_unreachable("not a test of a scan");
}

std::string_view wordFor(node::Flag::Use use) {
  switch (use) {
  case node::Flag::Use::Test: return "test";
  case node::Flag::Use::Set: return "set";
  case node::Flag::Use::Clear: return "clear";
  }
  llvm_unreachable("not a use of a flag");
}

} // namespace

class RuleText::Writer {
public:
  explicit Writer(const RuleText& text)
      : names_(text.names_), program_(text.program_), schema_(program_.schema) {}

  std::string rule(RuleId id) && {
    const Rule& rule = program_.rule(id);
    put(rule.entry && !rule.entry->label.empty() ? rule.entry->label : wordFor(rule.kind), " ", id, " on ",
        rule.scope);
    putIf(rule.root, ", root ", rule.root);
    putIf(rule.prev, ", prev ", rule.prev);
    if (rule.entry)
      block([&] { entry(*rule.entry, rule.body); });
    else
      put(rule.body);
    return std::move(text_) + '\n';
  }

private:
  struct Cell {
    FieldId field;
    Value key;
  };

  void put(const auto&... parts) { (write(parts), ...); }
  void putIf(const auto& condition, const auto&... parts) {
    if (condition)
      put(parts...);
  }
  void line(const auto&... parts) {
    text_.append(1, '\n').append(2 * depth_, ' ');
    put(parts...);
  }
  void lineIf(const auto& condition, const auto&... parts) {
    if (condition)
      line(parts...);
  }
  void block(llvm::function_ref<void()> lines) {
    put(" {");
    const size_t before = text_.size();
    ++depth_;
    lines();
    --depth_;
    text_.size() == before ? put("}") : line("}");
  }

  void entry(const Entry& entry, Body effect) {
    const Schedule& schedule = entry.schedule;
    lineIf(schedule.every != 0, "every ", schedule.every);
    lineIf(schedule.offset, "offset ", schedule.offset);
    lineIf(schedule.spread, "spread");
    lineIf(schedule.onStart, "on start");
    lineIf(schedule.onMigrate, "on migrate");
    lineIf(schedule.onChooseCountry, "on choose_country");
    lineIf(schedule.irregular, "irregular");
    lineIf(schedule.rows, "runs ", schedule.rows.value_or(0));
    for (const auto& [name, type] : entry.parameters)
      line("parameter ", name, ": ", type, name == entry.control ? ", controlled" : "");
    lineIf(entry.observers, "open to observers");
    lineIf(entry.cooldown, "cooldown ", entry.cooldown);
    lineIf(entry.fireOnce, "fire once");
    lineIf(!entry.allowed.empty(), "allowed", entry.allowed);
    lineIf(!entry.trigger.empty(), "trigger", entry.trigger);
    lineIf(entry.chance, "chance ", entry.chance);
    lineIf(!effect.empty(), "effect", effect);
    lineIf(entry.recipient && !entry.options.empty(), "ask ", entry.recipient, ", timeout ", entry.timeout);
    for (const Option& option : entry.options) {
      line("option", option.name.empty() ? "" : " ", option.name);
      block([&] {
        lineIf(!option.trigger.empty(), "trigger", option.trigger);
        lineIf(option.aiChance, "weight ", option.aiChance);
        lineIf(!option.effect.empty(), "effect", option.effect);
      });
    }
  }

  // Names and numbers.

  void write(std::string_view text) { text_ += printable(text); }
  void write(double number) { text_ += formatted("{}", number); }
  void write(uint32_t number) { text_ += std::to_string(number); }
  void write(Comparison comparison) { put(" ", wordFor(comparison), " "); }
  template <typename Id, typename Named>
  void writeName(const IdVector<Id, Named>& all, Id id) {
    if (!all.has(id))
      write("?");
    else if constexpr (std::same_as<Named, std::string>)
      write(all[id]);
    else
      write(all[id].name);
  }
  void write(TableId table) { writeName(schema_.tables, table); }
  void write(FieldId field) { writeName(schema_.fields, field); }
  void write(CollectionId collection) { writeName(schema_.collections, collection); }
  void write(ModifierId modifier) { writeName(program_.modifiers.definitions, modifier); }
  void write(SavedNameId name) {
    write("scope:");
    writeName(program_.savedNames, name);
  }
  void write(RuleId rule) { write(rule && names_.contains(rule) ? names_.at(rule) : "?"); }

  void write(Type type) {
    switch (type.kind) {
    case Type::Kind::Number: return write("number");
    case Type::Kind::Int: return write("int");
    case Type::Kind::Bool: return write("bool");
    case Type::Kind::Enum: return writeName(schema_.enums, type.enumId());
    case Type::Kind::Link: return write(type.table());
    }
  }

  void write(const Path* path) {
    switch (path->origin) {
    case Path::Origin::This: put("this"); break;
    case Path::Origin::Root: put("root"); break;
    case Path::Origin::Prev:
      put("prev");
      for (uint32_t further = 0; further < path->index; ++further)
        put(".prev");
      break;
    case Path::Origin::World: put("world"); break;
    case Path::Origin::Row: put(path->start, ":", rowName(path->start, path->index)); break;
    case Path::Origin::Saved: put(SavedNameId(path->index)); break;
    case Path::Origin::Unknown: put("?"); break;
    }
    for (const auto [position, link] : llvm::enumerate(path->links))
      put(".", Cell{link, path->keyOf(position)});
  }

  void write(Cell cell) {
    put(cell.field);
    if (!cell.key)
      return;
    put("(");
    value(cell.key, schema_.fields[cell.field].key.value_or(Type{}));
    put(")");
  }

  /// An existing game has no setup, so its rows are known only by a hash of their names.
  std::string rowName(TableId table, uint32_t serial) const {
    const auto& names = program_.setup.rowNames;
    return names.has(table) && serial < names[table].size() ? names[table][serial]
                                                            : formatted("#{:08x}", serial);
  }

  // Nodes.

  void write(Body body) {
    block([&] {
      for (const Node& statement : body)
        line(&statement);
    });
  }
  void write(Value value) {
    value ? std::visit([&](const auto& what) { writeNode(what); }, value->what) : write("?");
  }
  /// A Choice has a name only by the type of its place.
  void value(Value value, Type type) {
    const auto* choice = value ? value->as<node::Choice>() : nullptr;
    if (choice && type.kind == Type::Kind::Bool)
      write(choice->value != 0 ? "yes" : "no");
    else if (choice && type.kind == Type::Kind::Enum &&
             choice->value < schema_.enums[type.enumId()].values.size())
      write(schema_.enums[type.enumId()].values[choice->value]);
    else
      write(value);
  }
  void assign(std::span<const node::Assignment> fields) {
    for (const auto& [field, given, key] : fields) {
      line("set ", Cell{field, key}, " ");
      value(given, schema_.fields[field].type);
    }
  }

  void writeNode(const node::Number& n) { put(n.value.toString()); }
  void writeNode(const node::Choice& n) { put("choice ", n.value); }
  void writeNode(const node::Empty&) { put("empty"); }
  void writeNode(const node::Day&) { put("day"); }
  void writeNode(const node::Row& n) { put(n.path); }
  void writeNode(const node::ReadField& n) { put(n.path, ".", Cell{n.field, n.key}); }
  void writeNode(const node::ReadModifier& n) {
    put(n.path, ".modifier:");
    writeName(program_.modifiers.keys, n.key);
  }
  void writeNode(const node::ReadSaved& n) { put(n.name, " as ", n.type); }
  void writeNode(const node::CallFormula& n) { put(n.path, ".", n.rule, "()"); }
  void writeNode(const node::InlineFormula& n) { put("formula", n.body); }
  void writeNode(const node::Draw& n) { put("draw(", n.low, ", ", n.high, ")"); }

  void writeNode(const node::Always& n) { put(n.value ? "always" : "never"); }
  void writeNode(const node::Compare& n) {
    value(n.left, n.type);
    put(n.comparison);
    value(n.right, n.type);
  }
  void writeNode(const node::Exists& n) { put(n.negated ? "not " : "", "exists ", n.value); }
  void writeNode(const node::Logic& n) { put(n.negated ? "not " : "", n.any ? "or" : "and", n.body); }
  void writeNode(const node::HasModifier& n) { put("has modifier ", n.modifier); }
  void writeNode(const node::HasMember& n) { put("has ", n.member, " in this.", n.list); }
  void writeNode(const node::IsAi& n) { put(n.expected ? "is ai" : "is human"); }
  void writeNode(const node::NamesRows& n) { put("names ", n.rows, " rows, share ", n.share); }
  void writeNode(const node::Flag& n) {
    put(wordFor(n.use), n.global ? " global" : "", " flag ", n.name);
    putIf(n.days, ", days ", n.days);
  }

  void writeNode(const node::Step& n) {
    put(wordFor(n.op));
    putIf(n.operand, " ", n.operand);
  }
  void write(const node::Binding& binding) {
    put(binding.name, ": ", binding.type, " = ");
    value(binding.value, binding.type);
  }
  void write(std::span<const node::Binding> names) {
    block([&] {
      for (const node::Binding& binding : names)
        line(binding);
    });
  }
  void writeNode(const node::Let& n) { put("let", n.names); }
  void writeNode(const node::Branch& n) {
    for (const node::Branch::Arm& arm : n.arms) {
      const bool isFirst = &arm == n.arms.data();
      if (arm.limit.empty())
        put(isFirst ? "group" : " else", arm.body);
      else
        put(isFirst ? "if" : " else if", arm.limit, " then", arm.body);
    }
  }
  void writeNode(const node::InScope& n) { put("in ", n.path, ": ", n.path->table, n.body); }
  void writeNode(const node::Scan& n) {
    put(wordFor(n.mode), " ", n.collection, ": ", schema_.collections[n.collection].members);
    putIf(n.test != node::Scan::Test::One, ", ", wordFor(n.test));
    putIf(n.parts->quota, n.comparison, n.parts->quota);
    putIf(n.parts->max, ", max ", n.parts->max);
    putIf(n.parts->rank, ", by ", n.parts->rank);
    limitAndBody(n.parts->limit, n.parts->body);
  }
  void limitAndBody(Body limit, Body body) {
    putIf(!limit.empty(), " where", limit, " do");
    put(body);
  }
  void writeNode(const node::Call& n) { put(n.negated ? "not " : "", n.rule, "()"); }
  void writeNode(const node::CallCommand& n) { put("command ", n.rule, "()", n.parameters->names); }
  void writeNode(const node::Unknown& n) {
    put("unknown", n.hidesScans ? ", may scan" : "");
    putIf(!n.inside.empty(), n.inside);
  }

  void writeNode(const node::ChangeField& n) {
    put(wordFor(n.op), " this.", Cell{n.field, n.key}, " ");
    value(n.value, schema_.fields[n.field].type);
  }
  void writeNode(const node::ChangeList& n) {
    put(n.add ? "add " : "remove ", n.member, n.add ? " to" : " from", " this.", n.list);
  }
  void writeNode(const node::Chance& n) { put("chance ", n.percent, n.body); }
  void writeNode(const node::RandomList& n) {
    put("pick");
    block([&] {
      for (const auto& [weight, body] : n.outcomes)
        line("weight ", weight, body);
    });
  }
  void writeNode(const node::While& n) {
    put("loop");
    putIf(n.parts->count, ", count ", n.parts->count);
    putIf(n.parts->max, ", max ", n.parts->max);
    limitAndBody(n.parts->limit, n.parts->body);
  }
  void writeNode(const node::Save& n) { put("save ", n); }
  void writeNode(const node::Create& n) {
    put("create ", n.table);
    putIf(n.saveAs, " as ", n.saveAs);
    block([&] { assign(n.fields); });
  }
  void writeNode(const node::Destroy&) { put("destroy"); }
  void writeNode(const node::AddModifier& n) {
    put("add modifier ", n.modifier);
    putIf(n.days, ", days ", n.days);
    putIf(n.multiplier, ", times ", n.multiplier);
  }
  void writeNode(const node::RemoveModifier& n) { put("remove modifier ", n.modifier); }
  void writeNode(const node::Fire& n) {
    put("fire ", n.rule);
    putIf(n.days, ", days ", n.days);
    putIf(n.share != 1, ", share ", n.share);
  }
  void writeNode(const node::MovePopulation& n) {
    put("move");
    block([&] {
      lineIf(n.parts->to, "to ", n.parts->to);
      lineIf(n.parts->amount, "amount ", n.parts->amount);
      assign(n.parts->traits);
    });
  }
  void writeNode(const node::Log& n) {
    put("log");
    for (const node::Log::Piece& piece : n.pieces) {
      put(" \"", withBackslashes(piece.text, "\"\\"), "\"");
      if (piece.value)
        put(" ", piece.value);
    }
  }

  const llvm::DenseMap<RuleId, std::string>& names_;
  const Program& program_;
  const Schema& schema_;
  std::string text_;
  size_t depth_ = 0;
};

RuleText::RuleText(const Program& program) : program_(program) {
  std::map<std::pair<RuleKind, std::string_view>, unsigned> counts;
  for (const RuleId id : program.allRules()) {
    const Rule& rule = program.rule(id);
    const unsigned count = ++counts[{rule.kind, rule.name}];
    names_[id] = count == 1 ? std::string(rule.name) : formatted("{}#{}", rule.name, count);
  }
}

std::string RuleText::of(RuleId rule) const { return Writer(*this).rule(rule); }

} // namespace bsm
