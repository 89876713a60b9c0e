#include "frontend/read/constants.h"

#include "frontend/errors.h"
#include "frontend/read/word_limits.h"
#include "frontend/syntax/token_repair.h"
#include "support/fixed.h"
#include "support/format.h"
#include "support/suggest.h"

namespace bsm {
namespace {

/// Computes the inside of `@[ ... ]`. After a fault it gives zeros, and keeps the first fault.
class Calculator {
public:
  Calculator(llvm::StringRef text, const Constants& constants, uint32_t offset)
      : rest_(text), constants_(constants), offset_(offset) {}

  Constants::Result run() && {
    const Fixed result = sum(0);
    if (!take(']') || !rest_.empty())
      fail({&error::kSyntax, "expected one of `+ - * / %` or the closing `]`"});
    return fault_ ? Constants::Result(std::move(*fault_)) : result.toString();
  }

private:
  Fixed sum(size_t depth) {
    for (Fixed total = product(depth);;) {
      if (take('+'))
        total = checked(fixed::add(total, product(depth)));
      else if (take('-'))
        total = checked(fixed::subtract(total, product(depth)));
      else
        return total;
    }
  }

  Fixed product(size_t depth) {
    for (Fixed total = operand(depth);;) {
      if (take('*'))
        total = checked(fixed::multiply(total, operand(depth)));
      else if (take('/'))
        total = checked(fixed::divide(total, operand(depth)));
      else if (take('%'))
        total = checked(fixed::modulo(total, operand(depth)));
      else
        return total;
    }
  }

  Fixed operand(size_t depth) {
    if (depth > kMaxNesting)
      return fail({&error::kTooDeep, formatted("brackets are nested more than {} deep", kMaxNesting)});
    if (take('-'))
      return checked(fixed::subtract({}, operand(depth + 1)));
    if (take('+'))
      return operand(depth + 1);
    if (take('(')) {
      const Fixed inner = sum(depth + 1);
      return take(')') ? inner : fail({&error::kSyntax, "expected `)`"});
    }
    const llvm::StringRef word = rest_.substr(0, rest_.find_first_of(" \t\r\n+-*/%()]"));
    rest_ = rest_.drop_front(word.size());
    if (word.empty())
      return fail({&error::kSyntax, "expected a number, a constant's name or `(`"});
    return Fixed::isLiteral(word) ? literal(word) : constant(word);
  }

  Fixed constant(llvm::StringRef name) {
    Constants::Result found = constants_.lookUp(name.ltrim('@'), offset_);
    if (auto* fault = std::get_if<Constants::Fault>(&found))
      return fail({fault->kind, std::move(fault->message)});
    const std::string& text = std::get<std::string>(found);
    return Fixed::isLiteral(text)
               ? literal(text)
               : fail({&error::kWrongType, formatted("`@{}` is not a number", name.str())});
  }

  Fixed literal(llvm::StringRef text) {
    const std::optional<Fixed> number = Fixed::parse(text);
    return number ? *number : fail(badNumber(text));
  }

  Fixed checked(fixed::Result result) {
    return result ? *result : fail({&error::kBadNumber, "this overflows or divides by zero"});
  }

  Fixed fail(Constants::Fault fault) {
    if (!fault_)
      fault_ = std::move(fault);
    rest_ = {};
    return {};
  }

  bool take(char symbol) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(llvm::StringRef(&symbol, 1));
  }

  llvm::StringRef rest_;
  const Constants& constants_;
  uint32_t offset_;
  std::optional<Constants::Fault> fault_;
};

} // namespace

Constants::Fault badNumber(llvm::StringRef literal) {
  const bool tooFine = literal.split('.').second.rtrim('0').size() > Fixed::kDecimals;
  return {&error::kBadNumber,
          formatted("`{}` {}", literal.str(),
                    tooFine ? "has more than five decimals" : "is too large for a number")};
}

Constants::Constants(const SyntaxTree& tree, Diagnostics& diagnostics) {
  for (const uint32_t position : tree.constants) {
    const SyntaxNode& node = tree.nodes[position];

    const llvm::StringRef word = tree.value(node);
    Result result = word.str();
    if (!node.isScalar())
      result = Fault{};
    else if (node.kind == SyntaxKind::Word && word.starts_with("@"))
      result = evaluate(word, node.keyBegin);
    else if (word.size() > kMaxSubstitutedBytes)
      result = Fault{&error::kTooLarge, formatted("this constant has {} bytes, and the most is {}",
                                                  word.size(), kMaxSubstitutedBytes)};
    else if (Fixed::isLiteral(word) && !Fixed::parse(word))
      result = badNumber(word);

    Definition& definition = definitions_[tree.key(node).substr(1)].emplace_back(node.valueEnd);
    if (auto* text = std::get_if<std::string>(&result))
      definition.text = std::move(*text);
    else if (auto& fault = std::get<Fault>(result); fault.kind)
      diagnostics.push_back({fault.kind, tree.valueRange(node), fault.message, {}, {}, fault.suggestion});
  }
}

Constants::Result Constants::evaluate(llvm::StringRef word, uint32_t offset) const {
  if (word.consume_front("@[") || word.consume_front("@\\["))
    return Calculator(word, *this, offset).run();
  return lookUp(word.drop_front(), offset);
}

Constants::Result Constants::lookUp(llvm::StringRef name, uint32_t offset) const {
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) {
    // Each use of each unknown name would search them all.
    constexpr size_t kMostSearched = 500;
    const std::string meant =
        definitions_.size() > kMostSearched ? "" : closestName(name, definitions_.keys());
    return Fault{&error::kUnknownName, formatted("this file defines no constant `@{}`", name.str()),
                 meant.empty() ? "" : "@" + meant};
  }
  const auto after = std::ranges::upper_bound(found->second, offset, {}, &Definition::from);
  if (after == found->second.begin())
    return Fault{&error::kUnknownName, formatted("`@{}` is used before it is defined", name.str())};
  const Definition& definition = *std::prev(after);
  return definition.text ? Result(*definition.text) : Fault{};
}

} // namespace bsm
