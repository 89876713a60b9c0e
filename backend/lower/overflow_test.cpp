#include "backend/lower/overflow_test.h"

#include "backend/function_builder.h"

namespace bsm {

FunctionId overflowTestOf(BundleBuilder& builder, const BundleBuilder::KeySum& sum, SourceRange reader) {
  const auto [found, isNew] = builder.overflowTests.try_emplace(sum.field);
  if (!isNew)
    return found->second;
  found->second = builder.bundle.functions.add({});
  const Field& field = builder.bundle.schema.fields[sum.field];
  FunctionBuilder code(builder, field.name, {Type{}, Type::link(field.table), Type{}}, /*optimise=*/false);
  code.statement = reader;
  const Register total = code.temporary({});
  code.copy(total, code.number({}));
  Label overflows;
  for (const auto& [end, amount] : sum.terms) {
    const FunctionBuilder::Temporaries temporaries(code);
    Label absent;
    const Register day = code.load(end, kThis);
    code.jumpIf(Comparison::Equal, day, code.number({}), absent);
    if (amount.raw < 0)
      code.jumpIf(Comparison::Less, total, code.number({INT64_MIN - amount.raw}), overflows);
    else
      code.jumpIf(Comparison::Greater, total, code.number({INT64_MAX - amount.raw}), overflows);
    code.emit({Opcode::Add, total, total, code.number(amount)});
    code.bind(absent);
  }
  code.emit({Opcode::Return, code.number({})});
  code.bind(overflows);
  code.emit({Opcode::Return, code.number({INT64_MAX})});
  std::move(code).finish(found->second, {});
  return found->second;
}

} // namespace bsm
