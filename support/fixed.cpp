#include "support/fixed.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

struct Literal {
  bool negative = false;
  llvm::StringRef whole;
  llvm::StringRef decimals;
};

std::optional<Literal> splitLiteral(llvm::StringRef text) {
  Literal literal{.negative = text.consume_front("-")};
  if (!literal.negative)
    text.consume_front("+");
  literal.whole = text.take_while(llvm::isDigit);
  text = text.drop_front(literal.whole.size());
  if (literal.whole.empty())
    return std::nullopt;
  if (text.empty())
    return literal;
  if (!text.consume_front(".") || text.empty() || !llvm::all_of(text, llvm::isDigit))
    return std::nullopt;
  literal.decimals = text;
  return literal;
}

} // namespace

bool Fixed::isLiteral(std::string_view text) { return splitLiteral(text).has_value(); }

std::optional<Fixed> Fixed::parse(std::string_view text) {
  const std::optional<Literal> literal = splitLiteral(text);
  uint64_t whole = 0;
  if (!literal || literal->whole.getAsInteger(10, whole) || literal->decimals.rtrim('0').size() > kDecimals)
    return std::nullopt;
  fixed::Wide raw = whole;
  for (size_t place = 0; place < kDecimals; ++place)
    raw = raw * 10 + (place < literal->decimals.size() ? literal->decimals[place] - '0' : 0);
  return fixed::narrow(literal->negative ? -raw : raw);
}

std::string Fixed::toString() const {
  if (isWhole())
    return std::to_string(toInteger());
  std::string text = std::to_string(std::abs(toInteger()));
  const size_t point = text.size();
  // The leading 1 keeps the decimals' zeros, and gives way to the point.
  (text += std::to_string(kScale + std::abs(raw % kScale)))[point] = '.';
  text.erase(text.find_last_not_of('0') + 1);
  return raw < 0 ? '-' + text : text;
}

} // namespace bsm
