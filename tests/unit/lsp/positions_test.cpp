#include "cli/lsp/positions.h"

#include <doctest/doctest.h>

namespace bsm::lsp {

TEST_CASE("positions count UTF-16 code units") {
  const std::string_view text = "a\r\né😀\xE9z\r\n";
  const LineMap lines(text);
  Positions positions(text, lines, true);
  CHECK(positions.at(text.find('z')) == Position{1, 4});
  CHECK(positions.at(text.find("😀")) == Position{1, 1});
  CHECK(positions.offsetOf({1, 4}) == text.find('z'));
  CHECK(positions.offsetOf({0, 99}) == 1);
  CHECK(positions.offsetOf({99, 0}) == text.size());
}

TEST_CASE("a byte-order mark counts only if the editor sent it") {
  const std::string_view text = "\xEF\xBB\xBFz";
  const LineMap lines(text);
  CHECK(Positions(text, lines, true).at(3) == Position{0, 1});
  CHECK(Positions(text, lines, false).at(3) == Position{0, 0});
}

} // namespace bsm::lsp
