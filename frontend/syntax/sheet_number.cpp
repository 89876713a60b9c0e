#include "frontend/syntax/sheet_number.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

constexpr llvm::StringRef kMinusSign = "\xE2\x88\x92";
/// A point, a comma, an apostrophe of two kinds, and a space of three.
constexpr llvm::StringRef kDigitMarks[] = {".", ",", "'", "\xE2\x80\x99", " ", "\xC2\xA0", "\xE2\x80\xAF"};

/// Some digits, and the mark before them.
struct DigitRun {
  llvm::StringRef mark;
  llvm::StringRef digits;
};

bool isDecimalMark(llvm::StringRef mark) { return mark == "." || mark == ","; }

llvm::StringRef takeDigits(llvm::StringRef& text) {
  size_t count = 0;
  while (count < text.size() && llvm::isDigit(text[count]))
    ++count;
  return std::exchange(text, text.drop_front(count)).take_front(count);
}

bool areThousands(llvm::StringRef first, llvm::ArrayRef<DigitRun> runs) {
  return !first.empty() && first.size() <= 3 && first.front() != '0' && llvm::all_of(runs, [&](DigitRun run) {
    return run.digits.size() == 3 && run.mark == runs.front().mark;
  });
}

/// The number whose first `whole` digits stand before the decimal mark. Those that it lacks are 0.
std::optional<Fixed> roundedValue(llvm::StringRef digits, int64_t whole, bool isNegative) {
  const size_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
  digits = digits.drop_front(zeros);
  const int64_t kept = digits.empty() ? 0 : whole - static_cast<int64_t>(zeros) + Fixed::kDecimals;
  if (kept > std::numeric_limits<uint64_t>::digits10)
    return std::nullopt;
  const auto digitAt = [&](int64_t place) {
    return place >= 0 && place < std::ssize(digits) ? digits[place] - '0' : 0;
  };
  uint64_t raw = 0;
  for (int64_t place = 0; place < kept; ++place)
    raw = raw * 10 + digitAt(place);
  const fixed::Wide rounded = fixed::Wide{raw} + (digitAt(kept) >= 5 ? 1 : 0);
  return fixed::narrow(isNegative ? -rounded : rounded);
}

} // namespace

std::optional<SheetNumber> parseSheetNumber(llvm::StringRef text) {
  const bool isNegative = text.consume_front("-") || text.consume_front(kMinusSign);
  if (!isNegative)
    text.consume_front("+");
  const llvm::StringRef first = takeDigits(text);
  llvm::SmallVector<DigitRun, 4> runs;
  while (!text.empty() && llvm::toLower(text.front()) != 'e') {
    const auto* mark =
        llvm::find_if(kDigitMarks, [&](llvm::StringRef each) { return text.consume_front(each); });
    if (mark == std::end(kDigitMarks) || runs.emplace_back(*mark, takeDigits(text)).digits.empty())
      return std::nullopt;
  }
  int32_t exponent = 0;
  const bool hasExponent = text.consume_front_insensitive("e");
  text.consume_front("+");
  if ((first.empty() && runs.empty()) || (hasExponent && text.getAsInteger(10, exponent)))
    return std::nullopt;

  const bool hasDecimals = !runs.empty() && isDecimalMark(runs.back().mark) &&
                           (runs.size() == 1 || runs.back().mark != runs.front().mark);
  const llvm::ArrayRef<DigitRun> thousands = llvm::ArrayRef(runs).drop_back(hasDecimals ? 1 : 0);
  if (!thousands.empty() && !areThousands(first, thousands))
    return std::nullopt;
  llvm::SmallString<32> digits(first);
  for (const DigitRun& run : runs)
    digits += run.digits;
  const auto whole = static_cast<int64_t>(first.size() + 3 * thousands.size());
  SheetNumber number{roundedValue(digits, whole + exponent, isNegative)};
  if (hasDecimals) {
    number.decimalMark = runs.back().mark.front();
    number.isAmbiguous = runs.size() == 1 && !hasExponent && areThousands(first, runs);
  } else if (!runs.empty() && isDecimalMark(runs.front().mark)) {
    number.decimalMark = runs.front().mark == "." ? ',' : '.';
  }
  return number;
}

} // namespace bsm
