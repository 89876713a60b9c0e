#include "frontend/syntax/directive_reader.h"

#include "frontend/errors.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

namespace bsm {
namespace {

struct Coverage {
  SourceRange range;
  uint32_t entryBegin = 0;
};

Coverage coverageOf(const SyntaxTree& tree, Token comment) {
  const auto lineBegin = static_cast<uint32_t>(startOfLine(tree.text, comment.begin));
  const auto entries = std::span(tree.nodes).subspan(1);
  auto entry = std::ranges::lower_bound(entries, lineBegin, {}, &SyntaxNode::keyBegin);
  llvm::StringRef before = tree.text.substr(lineBegin, comment.begin - lineBegin);
  before.consume_front(kByteOrderMark);
  const bool standsAlone = before.trim().empty();
  // `scripted_effect name = { }` is a bare word and then the entry.
  if (entry != entries.end() && entry->isBare() && entry->isScalar() && entry + 1 != entries.end())
    ++entry;
  if (standsAlone && entry != entries.end())
    return {tree.wholeRange(*entry), entry->keyBegin};
  return {{tree.file, lineBegin, comment.end}, entry == entries.end() ? comment.end : entry->keyBegin};
}

bool readRunsArgument(llvm::StringRef argument, Directives::Runs& runs) {
  if (argument.equals_insensitive("once"))
    return runs.once = true;
  const auto [key, text] = argument.split('=');
  double value = 0;
  if (text.trim().getAsDouble(value) || !std::isnormal(value) || value < 0 || value > 1e15)
    return false;
  if (key.trim().equals_insensitive("every"))
    return (runs.every = value).has_value();
  return key.trim().equals_insensitive("rows") && (runs.rows = value);
}

bool readDirective(const SyntaxTree& tree, Token comment, Directives& directives) {
  const llvm::StringRef text = tree.text.substr(comment.begin, comment.end - comment.begin);
  const auto [verb, rest] = text.split(':').second.split('(');
  if (!rest.contains(')'))
    return false;
  const auto arguments =
      llvm::map_range(llvm::split(rest.split(')').first, ','), [](auto a) { return a.trim(); });
  const Coverage coverage = coverageOf(tree, comment);
  if (verb.trim().equals_insensitive("allow")) {
    for (const llvm::StringRef rule : arguments)
      if (!rule.empty())
        directives.allows.push_back({rule.str(), coverage.range, tree.rangeOf(rule)});
    return true;
  }
  Directives::Runs runs{.entryBegin = coverage.entryBegin};
  if (!verb.trim().equals_insensitive("runs") ||
      !llvm::all_of(arguments, [&](llvm::StringRef argument) { return readRunsArgument(argument, runs); }))
    return false;
  directives.runs.push_back(runs);
  return true;
}

} // namespace

Directives readDirectives(const SyntaxTree& tree, std::span<const Token> comments, Diagnostics& diagnostics) {
  Directives directives;
  for (const Token comment : comments)
    if (!readDirective(tree, comment, directives))
      diagnostics.push_back(
          {&error::kSyntax,
           {tree.file, comment.begin, comment.end},
           "a `# bsm:` comment is `allow(rule, ...)`, `runs(once)` or `runs(every = N, rows = N)`"});
  return directives;
}

} // namespace bsm
