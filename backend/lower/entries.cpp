// Events, actions, commands, systems and hooks.

#include "backend/lower/lowering.h"

namespace bsm {
namespace {

EntryPoint::Kind kindOf(RuleKind kind) {
  switch (kind) {
  case RuleKind::Event: return EntryPoint::Kind::Event;
  case RuleKind::Action: return EntryPoint::Kind::Action;
  case RuleKind::Command: return EntryPoint::Kind::Command;
  case RuleKind::System: return EntryPoint::Kind::System;
  case RuleKind::Hook: return EntryPoint::Kind::Hook;
  case RuleKind::Condition:
  case RuleKind::Formula:
  case RuleKind::Effect:
  case RuleKind::Polled: break;
  }
  llvm_unreachable("not an entry point of a complete program");
}

} // namespace

EntryPoint entryFor(BundleBuilder& builder, const Rule& rule, EntryPoint::Kind kind) {
  return {
      .kind = kind, .name = std::string(rule.name), .site = builder.site(rule.range), .scope = rule.scope};
}

void declareEntry(BundleBuilder& builder, RuleId id) {
  const Rule& rule = builder.program.rule(id);
  const Entry& source = *rule.entry;
  auto& functions = builder.bundle.functions;
  EntryPoint entry = entryFor(builder, rule, kindOf(rule.kind));
  entry.every = static_cast<uint32_t>(source.schedule.every);
  entry.offset = source.schedule.offset;
  entry.spread = source.schedule.spread;
  entry.onStart = source.schedule.onStart;
  entry.onMigrate = source.schedule.onMigrate;
  entry.onChooseCountry = source.schedule.onChooseCountry;
  entry.body = functions.add({});

  if (source.cooldown > 0)
    entry.cooldown = builder.addField(rule.scope, "(cooldown " + entry.name + ')');
  if (source.fireOnce)
    entry.hasRun = builder.addField(kWorld, "(fire_once " + entry.name + ')');
  entry.timeout = source.timeout;
  entry.title = builder.wording(source.title);
  entry.desc = builder.wording(source.desc);
  for (const Option& option : source.options)
    entry.options.push_back({.name = std::string(option.name),
                             .trigger = functions.add({}),
                             .effect = functions.add({}),
                             .text = builder.wording(option.text)});
  if (!source.options.empty())
    entry.chooser = functions.add({});

  if (rule.kind == RuleKind::Command)
    entry.trigger = functions.add({});
  for (const auto& [name, type] : source.parameters) {
    if (name == source.control)
      entry.control = entry.parameters.size();
    entry.parameters.push_back({builder.savedName(name), type});
  }
  entry.observers = source.observers;
  builder.entryOf[id] = builder.bundle.entries.add(std::move(entry));
}

void lowerEntry(BundleBuilder& builder, RuleId id) {
  const Rule& rule = builder.program.rule(id);
  const EntryPoint& entry = builder.bundle.entries[builder.entryOf.at(id)];
  const auto part = [&](std::string_view name) { return Lowering(builder, {id, /*onRoot=*/true}, name); };
  if (entry.trigger) {
    part(" trigger").conditionFunction(entry.trigger, rule.entry->trigger);
    part("").effectFunction(entry.body, rule.body);
  } else {
    part("").entryFunction(entry.body, entry);
  }
  for (const auto& [option, source] : llvm::zip(entry.options, rule.entry->options)) {
    part(" option " + option.name + " trigger").conditionFunction(option.trigger, source.trigger);
    part(" option " + option.name).effectFunction(option.effect, source.effect);
  }
  if (entry.chooser)
    part(" choice").chooserFunction(entry.chooser, entry);
}

void Lowering::entryFunction(FunctionId id, const EntryPoint& entry) && {
  const Rule& rule = program_.rule(rule_);
  Label done;
  code_.noteLive(kRoot);
  test(rule.entry->trigger, false, done);
  if (rule.entry->chance)
    code_.jump({Opcode::Chance, number(rule.entry->chance)}, done);
  if (entry.cooldown) {
    const Register day = code_.temporary({});
    code_.emit({Opcode::Day, day});
    code_.emit({Opcode::Add, day, day, code_.number(Fixed::whole(rule.entry->cooldown))});
    assign(entry.cooldown, kRoot, day);
  }
  if (entry.hasRun) {
    const Register world = code_.constant(Type::link(kWorld), 0);
    assign(entry.hasRun, world, code_.number(Fixed::whole(1)));
  }
  effects(rule.body);
  if (entry.chooser)
    offerOptions(entry);
  code_.bind(done);
  finish(id, code_.number({}));
}

void Lowering::testOption(size_t position, const EntryPoint& entry, bool when, Label& target) {
  const FunctionBuilder::Temporaries temporaries(code_);
  if (program_.rule(rule_).entry->options[position].trigger.empty())
    return test(Body(), when, target);
  const Register available = call(entry.options[position].trigger, kMarker);
  jumpOn(Comparison::NotEqual, available, code_.constant(kMarker, 0), when, target);
}

void Lowering::offerOptions(const EntryPoint& entry) {
  Label done;
  if (const Value recipient = program_.rule(rule_).entry->recipient; recipient && schema_.playable) {
    Label drawn;
    Label ask;
    const Register country = value(*recipient, Type::link(schema_.playable));
    const Register human = code_.load(builder_.bundle.human, country);
    code_.jumpIf(Comparison::Equal, human, code_.constant(kMarker, 0), drawn);
    charge(builder_.charges.forOptions(rule_));
    for (size_t position = 0; position < entry.options.size(); ++position)
      testOption(position, entry, true, ask);
    code_.jump(done);
    code_.bind(ask);
    code_.emit({.op = Opcode::Ask, .a = country, .x = builder_.entryOf.at(rule_).index});
    code_.jump(done);
    code_.bind(drawn);
  }
  call(entry.chooser, {});
  code_.bind(done);
}

void Lowering::chooserFunction(FunctionId id, const EntryPoint& entry) && {
  const auto run = [&](size_t position) { call(entry.options[position].effect, {}); };
  const bool isChoice = entry.options.size() > 1;
  charge(builder_.charges.forOptions(rule_));
  for (const auto& [position, option] : llvm::enumerate(program_.rule(rule_).entry->options)) {
    const FunctionBuilder::Temporaries temporaries(code_);
    Label unavailable;
    code_.statement = option.range;
    testOption(position, entry, false, unavailable);
    const Register weight = number(option.aiChance, Fixed::whole(1));
    if (isChoice)
      code_.emit({Opcode::Offer, code_.number(Fixed::whole(position)), weight});
    else
      run(position);
    code_.bind(unavailable);
  }
  if (isChoice)
    pickAndRun(entry.options.size(), /*orFirst=*/true, run);
  finish(id, code_.number({}));
}

} // namespace bsm
