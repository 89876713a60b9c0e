#include "frontend/syntax/csv.h"
#include "frontend/syntax/sheet_number.h"
#include "tests/unit/dice.h"

#include <doctest/doctest.h>

namespace bsm::test {
namespace {

std::string readAs(llvm::StringRef text) {
  const std::optional<SheetNumber> number = parseSheetNumber(text);
  if (!number)
    return "no number";
  return !number->value ? "too large" : number->value->toString() + (number->isAmbiguous ? "?" : "");
}

} // namespace

TEST_CASE("sheets: numbers are read as spreadsheets show them") {
  const std::pair<const char*, const char*> numbers[] = {{"12", "12"},
                                                         {"+1,5", "1.5"},
                                                         {"-.5", "-0.5"},
                                                         {"\xE2\x88\x92"
                                                          "3",
                                                          "-3"},
                                                         {"007", "7"},
                                                         {"1,200", "1.2?"},
                                                         {"-1.200", "-1.2?"},
                                                         {"0,125", "0.125"},
                                                         {"1234,567", "1234.567"},
                                                         {"1,2000", "1.2"},
                                                         {"1,234.5", "1234.5"},
                                                         {"1.234,567", "1234.567"},
                                                         {"1,234,567", "1234567"},
                                                         {"1 234,5", "1234.5"},
                                                         {"1'000", "1000"},
                                                         {"1.5E+03", "1500"},
                                                         {"1,234e2", "123.4"},
                                                         {"5e-6", "0.00001"},
                                                         {"4e-6", "0"},
                                                         {"0e2000000000", "0"},
                                                         {"1e-2000000000", "0"},
                                                         {"0.333333333", "0.33333"},
                                                         {"-0.999995", "-1"},
                                                         {"92233720368547.75807", "92233720368547.75807"},
                                                         {"92233720368547.758075", "too large"},
                                                         {"1e14", "too large"},
                                                         {"1e2000000000", "too large"}};
  for (const auto& [text, expected] : numbers)
    CHECK_MESSAGE(readAs(text) == expected, std::string(text));
  for (const char* text : {"", "-", ".", "1.", "e5", "1e", "1,23,456", "1.2.3", "1 2", "12%", "(5)", "5-",
                           "NaN", "1,234 567", "01.02.2024"})
    CHECK_MESSAGE(readAs(text) == "no number", std::string(text));
}

TEST_CASE("sheets: cells come back as they were written, with any separator, quoting and line end") {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const std::string separator = dice.word({",", ";", "\t"});
    const auto lineEnd = [&] { return dice.word({"\n", "\r\n", "\r", "\n\n", '\n' + separator + " \n"}); };
    std::string text = join({dice.word({"", "\xEF\xBB\xBF"}), dice.word({"", "A title\n"}), "x", separator,
                             "ID", separator, "y"});
    std::vector<Words> written(1 + dice.below(5));
    for (Words& row : written) {
      for (size_t column = 0; column < 3; ++column) {
        const bool isQuoted = dice.oneIn(2);
        row.push_back(column == 1 ? "name"
                      : isQuoted  ? dice.word({"", "a,b;c\td", "a\r\nb", "a\"\"b", "\"\""})
                                  : dice.word({"", "a b", "5\""}));
        text += join({column == 0 ? lineEnd() : separator, dice.word({"", " "}),
                      isQuoted ? '"' + row.back() + '"' : row.back()});
      }
    }
    INFO(text);
    std::optional<CsvSheet> sheet = findHeader(text);
    REQUIRE(sheet);
    REQUIRE(sheet->idColumn == 1);
    std::vector<Words> read;
    for (CsvRow row; sheet->rows.next(row);) {
      read.emplace_back();
      for (const CsvCell& cell : row)
        read.back().push_back(cell.isMalformed ? "malformed" : cell.text.str());
    }
    REQUIRE((read == written));
  }
}

} // namespace bsm::test
