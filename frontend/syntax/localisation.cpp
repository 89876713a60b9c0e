#include "frontend/syntax/localisation.h"

#include "frontend/errors.h"
#include "frontend/syntax/directive_reader.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace bsm {
namespace {

/// Editors and translation tools leave marks and no-break spaces before a key, and the games pass over them.
llvm::StringRef withoutIndent(llvm::StringRef line) {
  do
    line = line.drop_while(llvm::isSpace);
  while (line.consume_front(kByteOrderMark) || line.consume_front("\u00A0"));
  return line;
}

class LocalisationParser {
public:
  LocalisationParser(FileId file, std::string_view text) : result_{{.file = file, .text = text}} {
    tree().nodes.push_back({.valueEnd = static_cast<uint32_t>(text.size()), .kind = SyntaxKind::Block});
  }

  ParseResult run() && {
    const llvm::StringRef text = tree().text;
    for (const llvm::StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r'))
      readLine(withoutIndent(line));
    tree().nodes.front().size = tree().nodes.size();
    tree().nodes.shrink_to_fit();
    result_.directives = readDirectives(tree(), directives_, result_.diagnostics);
    return std::move(result_);
  }

private:
  SyntaxTree& tree() { return result_.tree; }

  void readLine(llvm::StringRef line) {
    if (line.empty() || line.front() == '#')
      return readComment(line);
    const llvm::StringRef key =
        line.take_until([](char byte) { return byte == ':' || byte == '"' || llvm::isSpace(byte); });
    llvm::StringRef rest = line.drop_front(key.size()).drop_while(llvm::isSpace);
    const bool hasColon = rest.consume_front(":");
    rest = rest.drop_while([](char byte) { return llvm::isDigit(byte) || llvm::isSpace(byte); });
    if (hasColon && !key.empty() && rest.starts_with('"'))
      return readText(key, rest);
    if (inBrokenText_) {
      inBrokenText_ = !line.rtrim().ends_with('"');
    } else if (hasColon && (rest.empty() || rest.front() == '#')) {
      if (key.starts_with("l_") && tree().root().isBare())
        setKey(tree().nodes.front(), key);
    } else if (key.empty()) {
      fail(line.take_front(), "this text has no key");
    } else if (hasColon) {
      add(key, rest.rtrim(), SyntaxKind::Word);
      fail(rest.take_front(), formatted("the text of `{}` must start with `\"`", key));
    } else if (line.contains('"')) {
      add(key, rest.rtrim(), SyntaxKind::Word);
      fail(key, formatted("expected `:` after `{}`; a key has no spaces, and a text stays on one line", key));
    }
  }

  /// A text runs to the last quote of its line, so quotes inside it need no escape.
  void readText(llvm::StringRef key, llvm::StringRef rest) {
    const size_t last = rest.rfind('"');
    inBrokenText_ = last == 0;
    if (inBrokenText_) {
      add(key, rest.drop_front().rtrim(), SyntaxKind::Word);
      return fail(rest.take_front(),
                  "this `\"` is never closed; a text stays on one line, with `\\n` for a break");
    }
    add(key, rest.take_front(last + 1), SyntaxKind::String);
    readComment(rest.drop_front(last + 1).drop_while(llvm::isSpace));
  }

  void readComment(llvm::StringRef comment) {
    if (comment.starts_with('#') && comment.ltrim("# \t").starts_with("bsm:")) {
      const SourceRange range = tree().rangeOf(comment.rtrim());
      directives_.push_back({TokenKind::Comment, range.begin, range.end});
    }
  }

  void setKey(SyntaxNode& node, llvm::StringRef key) {
    const SourceRange range = tree().rangeOf(key);
    node.keyBegin = range.begin;
    node.keyEnd = range.end;
    node.keyKind = SyntaxKind::Word;
  }

  void add(llvm::StringRef key, llvm::StringRef text, SyntaxKind kind) {
    if (tree().nodes.size() == 1 && tree().root().isBare())
      fail(key, "the game drops texts that come before a header such as `l_english:`");
    const SourceRange range = tree().rangeOf(text);
    tree().nodes.push_back(
        {.valueBegin = range.begin, .valueEnd = range.end, .op = Operator::Equal, .kind = kind});
    setKey(tree().nodes.back(), key);
  }

  void fail(llvm::StringRef at, std::string message) {
    result_.diagnostics.push_back({&error::kSyntax, tree().rangeOf(at), std::move(message)});
  }

  ParseResult result_;
  std::vector<Token> directives_;
  /// The lines that continue a text which was never closed are no further mistakes.
  bool inBrokenText_ = false;
};

} // namespace

ParseResult parseLocalisation(FileId file, std::string_view text) {
  // The parser of scripts says what is wrong with bytes that are no text.
  return llvm::StringRef(text).contains('\0') ? parse(file, text) : LocalisationParser(file, text).run();
}

} // namespace bsm
