// A `log`, and the game's text, which is compiled as one.

#include "backend/lower/lowering.h"

namespace bsm {

void Lowering::effect(const node::Log& log) {
  // All values come first, so that an error in one leaves no half of a line.
  llvm::SmallVector<Register> shown;
  for (const node::Log::Piece& piece : log.pieces.first(log.pieces.size() - 1))
    shown.push_back(value(*piece.value, piece.type));
  for (const auto [piece, value] : llvm::zip(log.pieces, shown)) {
    if (!piece.text.empty())
      code_.emit({.op = Opcode::Say, .x = builder_.text(piece.text)});
    code_.emit({Opcode::SayValue, value});
  }
  code_.emit({.op = Opcode::Log, .x = builder_.text(log.pieces.back().text)});
}

void lowerTexts(BundleBuilder& builder) {
  const Program& program = builder.program;
  for (const RuleId text : program.plainTexts)
    builder.wording(program.rule(text).name, text);
  for (const WordingId wording : builder.textOf.ids()) {
    const RuleId text = builder.textOf[wording];
    for (const auto [language, line] : llvm::enumerate(text ? program.rule(text).body : Body())) {
      if (!line.as<node::Log>())
        continue;
      const FunctionId function = builder.bundle.functions.add({});
      builder.bundle.wordings[wording].byLanguage[language] = function;
      Lowering(builder, {text, /*onRoot=*/true}, " in " + program.languages[language])
          .effectFunction(function, {&line, 1});
    }
  }
}

} // namespace bsm
