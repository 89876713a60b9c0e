// A line that is indented too little may follow a lost `}`, or may only be untidy. What tells them apart is
// the rest of the file: after a lost brace, the `}` of every block round it pairs with the wrong `{`. So each
// start of a line is scored by how much better all later braces line up if a `}` is put there. A `}` too many
// is found in the same way.

#include "frontend/syntax/unpaired_braces.h"

#include "frontend/syntax/lexer.h"
#include "support/text.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace bsm {
namespace {

constexpr int kTabWidth = 4;
/// Each lost brace takes a pass over the file. Past this many steps, the rest are closed at its end.
constexpr size_t kMostSteps = 20'000'000;
constexpr size_t kMostBraces = 100;

/// A brace, or the start of a line.
struct Mark {
  enum class Kind : uint8_t { Entry, Open, Close, End };

  Kind kind;
  uint32_t offset;
  /// Of its line.
  int indent;
  bool startsLine;
  /// For a `{`: an entry follows on its line.
  bool holdsEntry = false;
};

int indentOf(std::string_view blanks) {
  int width = 0;
  for (const char byte : blanks)
    width += byte == '\t' ? kTabWidth - width % kTabWidth : int{byte == ' '};
  return width;
}

std::vector<Mark> marksOf(std::string_view text) {
  std::vector<Mark> marks;
  Lexer lexer(text);
  int indent = 0;
  uint32_t end = 0;
  TokenKind previous = TokenKind::End;
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    const std::string_view gap = text.substr(end, token.begin - end);
    const bool startsLine = end == 0 || hasLineEnd(gap);
    end = token.end;
    if (startsLine)
      indent = indentOf(gap.substr(startOfLine(gap, gap.size())));
    if (token.kind == TokenKind::Comment)
      continue;
    if (previous == TokenKind::Open && !startsLine)
      marks.back().holdsEntry = true;
    if (startsLine && previous != TokenKind::Operator && token.kind != TokenKind::Operator &&
        token.kind != TokenKind::Close)
      marks.push_back({Mark::Kind::Entry, token.begin, indent, true});
    if (token.kind == TokenKind::Open)
      marks.push_back({Mark::Kind::Open, token.begin, indent, false});
    else if (token.kind == TokenKind::Close)
      marks.push_back({Mark::Kind::Close, token.begin, indent, startsLine});
    previous = token.kind;
  }
  marks.push_back({Mark::Kind::End, end, 0, true});
  return marks;
}

/// How badly a `}` lines up with the line of a `{`.
int misfit(const Mark& close, const Mark& open) {
  const int distance = std::min(std::abs(close.indent - open.indent), 4 * kTabWidth);
  return distance == 0 ? 0 : 2 + distance / 2;
}

struct Block {
  size_t opening;
  /// Of the last entry that started a line in it.
  std::optional<int> lastIndent;
};

/// What the line of `mark` says by itself for `block` having ended before it.
int localScore(const Mark& mark, const Mark& open, const Block& block) {
  const int oneLiner = open.holdsEntry && !block.lastIndent ? 2 : 0;
  if (mark.kind == Mark::Kind::Close)
    return oneLiner + (mark.indent < open.indent ? 4 : -2);
  if (mark.indent > open.indent)
    return oneLiner - 4;
  // Entries that were never indented say little.
  if (block.lastIndent && *block.lastIndent <= open.indent && mark.kind != Mark::Kind::End)
    return mark.indent < *block.lastIndent ? 2 : 0;
  return oneLiner + (block.lastIndent || open.holdsEntry ? 5 : 2);
}

/// The mark before which one `}` does most good. Nothing if no block is left open.
std::optional<size_t> bestPlace(const std::vector<Mark>& marks) {
  std::vector<int> local(marks.size());
  std::vector<size_t> depths(marks.size());
  // What a `}` gains by pairing with the `{` one further out counts for every place inside its block.
  std::vector<int> gainSteps(marks.size() + 1);
  std::vector<Block> open;
  for (size_t at = 0; at < marks.size(); ++at) {
    const Mark& mark = marks[at];
    depths[at] = open.size();
    if (mark.startsLine && !open.empty())
      local[at] = localScore(mark, marks[open.back().opening], open.back());
    if (mark.kind == Mark::Kind::Open) {
      open.push_back({at});
    } else if (mark.kind == Mark::Kind::Entry && !open.empty()) {
      open.back().lastIndent = mark.indent;
    } else if (mark.kind == Mark::Kind::Close && !open.empty()) {
      const size_t inner = open.back().opening;
      open.pop_back();
      if (mark.startsLine && !open.empty()) {
        const int gain = misfit(mark, marks[inner]) - misfit(mark, marks[open.back().opening]);
        gainSteps[inner + 1] += gain;
        gainSteps[at + 1] -= gain;
      }
    }
  }
  std::optional<size_t> best;
  // Of equals, the innermost block wins.
  std::pair<int64_t, size_t> bestScore;
  int64_t gain = 0;
  for (size_t at = 0; at < marks.size() && !open.empty(); ++at) {
    gain += gainSteps[at];
    const std::pair score(gain + local[at], depths[at]);
    // Blocks before the first unclosed one are whole, however they are indented.
    if (at > open.front().opening && marks[at].startsLine && (!best || score > bestScore)) {
      best = at;
      bestScore = score;
    }
  }
  return best;
}

/// A block, with the `}` in or of it whose loss would do most good.
struct Suspect {
  size_t opening;
  size_t brace;
  int64_t gain;
};

/// Without a `}` in one of `inside`, the `}` at `closing` would close that block in place of the one it does.
Suspect likeliest(const std::vector<Mark>& marks, const std::vector<Suspect>& inside, Suspect own) {
  const Mark& closing = marks[own.brace];
  for (const Suspect& block : inside)
    if (const int64_t gain = block.gain - (closing.startsLine ? misfit(closing, marks[block.opening]) : 0);
        gain > own.gain)
      own = {own.opening, block.brace, gain};
  return own;
}

} // namespace

std::map<uint32_t, uint32_t> findEarlyBraces(std::string_view text) {
  const std::vector<Mark> marks = marksOf(text);
  std::map<uint32_t, uint32_t> early;
  std::vector<size_t> open;
  // For the file and each open block, the blocks that have ended in it.
  std::vector<std::vector<Suspect>> ended(1);
  for (size_t at = 0; at < marks.size(); ++at) {
    const Mark& mark = marks[at];
    if (mark.kind == Mark::Kind::Open) {
      open.push_back(at);
      ended.emplace_back();
    } else if (mark.kind == Mark::Kind::Close && open.empty()) {
      if (const size_t brace = likeliest(marks, std::exchange(ended.back(), {}), {at, at, 0}).brace;
          brace != at)
        early[mark.offset] = marks[brace].offset;
    } else if (mark.kind == Mark::Kind::Close) {
      const Mark& opening = marks[open.back()];
      const Mark& next = marks[at + 1];
      const bool goesOn = next.startsLine && next.indent > opening.indent;
      Suspect block = likeliest(marks, ended.back(),
                                {open.back(), at,
                                 goesOn            ? 1
                                 : mark.startsLine ? 0
                                                   : -1});
      block.gain += mark.startsLine ? misfit(mark, opening) : 0;
      open.pop_back();
      ended.pop_back();
      ended.back().push_back(block);
    }
  }
  return early;
}

std::vector<uint32_t> findMissingBraces(std::string_view text) {
  std::vector<Mark> marks = marksOf(text);
  std::vector<uint32_t> offsets;
  for (size_t rounds = std::clamp<size_t>(kMostSteps / marks.size(), 1, kMostBraces); rounds > 0; --rounds) {
    const std::optional<size_t> at = bestPlace(marks);
    if (!at)
      break;
    const Mark before = marks[*at];
    marks.insert(marks.begin() + static_cast<ptrdiff_t>(*at), {Mark::Kind::Close, before.offset, 0, false});
    if (before.kind != Mark::Kind::End)
      offsets.push_back(before.offset);
  }
  std::ranges::sort(offsets);
  return offsets;
}

} // namespace bsm
