#include "frontend/project/sheet_cells.h"

#include "frontend/syntax/sheet_number.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {

SourceRange SheetCells::rangeOf(const SyntaxTree& tree, llvm::StringRef cell) {
  const auto [file, begin, end] = tree.rangeOf(cell);
  const bool isQuoted = tree.text.substr(0, begin).ends_with('"') && tree.text.substr(end).starts_with('"');
  return isQuoted ? SourceRange{file, begin - 1, end + 1} : SourceRange{file, begin, end};
}

Item SheetCells::itemOf(SyntaxNode& node, llvm::StringRef key, llvm::StringRef value) {
  const SourceRange keyRange = rangeOf(in_.tree(), key);
  const SourceRange valueRange = rangeOf(in_.tree(), value);
  node = {keyRange.begin,   keyRange.end,    valueRange.begin, valueRange.end, 1,
          SyntaxKind::Word, Operator::Equal, SyntaxKind::Word};
  return {&node, asUtf8(key), asUtf8(value)};
}

/// A spreadsheet's plain "CSV" is Windows-1252.
llvm::StringRef SheetCells::asUtf8(llvm::StringRef text) {
  if (llvm::isASCII(text))
    return text;
  const std::string valid = validUtf8(text);
  return valid == text ? text : llvm::StringRef(valid).copy(converted_);
}

std::optional<int64_t> SheetCells::value(Item& item, Type type) {
  if (type.isNumeric()) {
    const std::optional<Fixed> read = number(item);
    return read ? std::optional(CellReader::number(in_, item, *read, type)) : std::nullopt;
  }
  if (type.kind == Type::Kind::Bool) {
    if (item.value == "1" || item.value.equals_insensitive("true"))
      item.value = "yes";
    else if (item.value == "0" || item.value.equals_insensitive("false"))
      item.value = "no";
  } else if (type.kind == Type::Kind::Enum) {
    item.value = spell(item.value, in_.valueRange(item), type);
  }
  return cells_.value(in_, item, type);
}

std::optional<uint32_t> SheetCells::key(Item& item, Type type) {
  item.key = spell(item.key, in_.keyRange(item), type);
  return cells_.key(in_, item, type);
}

llvm::StringRef SheetCells::spell(llvm::StringRef written, SourceRange range, Type type) {
  const NamePositions& names = type.isLink() ? model_.rows[type.table()] : model_.enumValues[type.enumId()];
  if (names.contains(written))
    return written;
  const llvm::StringRef name = spellings_.try_emplace(type, names.keys()).first->second.spell(written);
  if (name != written && in_.inspection())
    in_.inspection()->occurrences.push_back(
        {range,
         {type.isLink() ? Symbol::Kind::Row : Symbol::Kind::EnumValue, name.str(), model_.nameOf(type).str()},
         false,
         type});
  return name;
}

std::optional<Fixed> SheetCells::number(const Item& item) {
  const std::optional<SheetNumber> number = parseSheetNumber(item.value);
  if (!number) {
    in_.valueError(error::kWrongType, item, "expected a plain number, not `{}`", item.value);
    return std::nullopt;
  }
  if (!number->value)
    in_.valueError(error::kBadNumber, item, "`{}` is too large for a number", item.value);
  const char usualMark = separator_ == ';' ? ',' : '.';
  if (!number->isAmbiguous)
    hasOtherMark_ |= number->decimalMark != 0 && number->decimalMark != usualMark;
  else if (number->decimalMark != usualMark)
    reportAmbiguous(in_.valueRange(item), item.value);
  else if (!firstAssumed_)
    firstAssumed_ = {in_.valueRange(item), item.value};
  return number->value;
}

void SheetCells::reportAmbiguous(SourceRange range, llvm::StringRef written) {
  std::string thousands = written.str();
  std::erase_if(thousands, [](char c) { return c == '.' || c == ','; });
  if (!in_.muted)
    in_.report(error::kBadNumber, range,
               formatted("`{0}` could mean two things: write `{1}` for thousands, or `{0}0` for decimals",
                         written, thousands));
}

void SheetCells::finish() {
  if (hasOtherMark_ && firstAssumed_)
    reportAmbiguous(firstAssumed_->first, firstAssumed_->second);
}

} // namespace bsm
