#include "frontend/syntax/parser.h"
#include "support/line_map.h"
#include "tests/unit/random_game.h"

#include <doctest/doctest.h>

#include <random>

using namespace bsm;

namespace {

void requireNested(const SyntaxNode& parent) {
  uint32_t at = parent.valueBegin;
  for (const SyntaxNode& child : parent.children()) {
    REQUIRE((at <= child.keyBegin && child.keyBegin <= child.keyEnd && child.keyEnd <= child.valueBegin &&
             child.valueBegin <= child.valueEnd && child.valueEnd <= parent.valueEnd));
    requireNested(child);
    at = child.valueEnd;
  }
}

} // namespace

TEST_CASE("any text gives a tree whose ranges nest in order") {
  constexpr const char* kPieces[] = {"{",  "}", "=",    ">=",   "?=",   "!",  "a",
                                     "@[", "]", "[[p]", "[",    "\"",   "\\", "#",
                                     "\n", " ", "\t",   "\xA0", "\xC3", "@x", "# bsm: allow(a)"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (size_t count = random() % 24; count > 0; --count)
      text += kPieces[random() % std::size(kPieces)];
    INFO(text);
    requireNested(parse({}, text).tree.root());
  }
}

TEST_CASE("one lost brace gives one diagnostic") {
  std::mt19937 random(2);
  for (uint64_t seed = 0; seed < 10; ++seed) {
    for (auto [path, text] : test::randomGame(seed)) {
      const size_t brace = text.find('}', random() % (text.size() + 1));
      if (brace == std::string::npos)
        continue;
      INFO(path, " of seed ", seed);
      CHECK(parse({}, text).diagnostics.empty());
      CHECK(parse({}, text.erase(brace, 1)).diagnostics.size() == 1);
    }
  }
}

TEST_CASE("a lost brace or quote is reported on its own line, though an earlier entry is out of line") {
  std::mt19937 random(3);
  for (int round = 0; round < 500; ++round) {
    std::string text = "top = {\n\tuntidy = {\n\t\ta = b\n\tc = d\n\t}\n";
    // What may be lost, and what it closes.
    std::vector<std::pair<size_t, size_t>> closers;
    std::vector<size_t> open;
    for (int steps = 0; steps < 30 || !open.empty(); ++steps) {
      const unsigned choice = steps < 30 ? random() % 4 : 0;
      if (choice == 0 && !open.empty()) {
        text += std::string(open.size(), '\t') + "}\n";
        closers.emplace_back(text.size() - 2, open.back());
        open.pop_back();
        continue;
      }
      text += std::string(open.size() + 1, '\t') + "key = ";
      if (choice == 1) {
        open.push_back(text.size());
        text += "{\n" + std::string(open.size() + 1, '\t') + "a = b\n";
      } else {
        const std::string_view value = choice == 2 ? "{ a = b }\n" : "\"#bold text#!\"\n";
        closers.emplace_back(text.size() + value.size() - 2, text.size());
        text += value;
      }
    }
    text += "}\n";
    const auto [lost, opening] = closers[random() % closers.size()];
    text.erase(lost, 1);
    INFO(text);
    const Diagnostics found = parse({}, text).diagnostics;
    REQUIRE(found.size() == 1);
    REQUIRE(found.front().range.begin == opening);
  }
}

TEST_CASE("a column far into a long line counts characters") {
  std::string text = "\xEF\xBB\xBF";
  for (int repeat = 0; repeat < 1'000; ++repeat)
    text += "\xC4\xB0\xE9\t";
  text += "x\r\ny";
  const LineMap lines(text);
  CHECK(lines.position(text.find('x')).column == 3'001);
  CHECK(lines.position(text.find('y')).line == 2);
  CHECK(lines.position(text.find('y')).column == 1);
}
