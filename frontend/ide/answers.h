#pragma once

// What an editor is told, as plain data. Places are bytes, and no text holds markup.

#include "frontend/symbols.h"
#include "support/diagnostic.h"

namespace bsm::ide {

/// The words that fit at a cursor, those that start as typed first.
struct Completions {
  /// The part of a word that a choice takes the place of.
  SourceRange replaced;
  std::vector<Candidate> items;
  /// There are more, so the editor should ask again as the word grows.
  bool isIncomplete = false;
  /// There is no word at the cursor yet, and with one the answer would fit the place better.
  bool needsWord = false;
};

struct Paragraph {
  struct Span {
    std::string text;
    bool isCode = false;
  };
  std::vector<Span> spans;

  Paragraph& text(std::string_view words) { return spans.emplace_back(std::string(words), false), *this; }
  Paragraph& code(std::string_view word) { return spans.emplace_back(std::string(word), true), *this; }
};

struct Hover {
  SourceRange range;
  /// What the word is, and what its author or the game says of it.
  std::vector<Paragraph> about;
  /// The name of the rule that it stands for, where that is defined. The cost model knows rules by this.
  std::optional<SourceRange> rule;
  /// The scope at this point.
  std::vector<Paragraph> scopes;
};

/// A label to show after `offset`.
struct Hint {
  uint32_t offset = 0;
  std::string label;
};

struct Renaming {
  /// A symbol that has the renamed one's name at `offset` in its own, and must follow it.
  struct Companion {
    Symbol symbol;
    size_t offset = 0;
  };
  /// Why the symbol's occurrences cannot be trusted to be all its uses and nothing else; empty if they can.
  std::string objection;
  std::vector<Companion> companions;
};

/// Text that a quick fix can add.
struct Addition {
  std::string title;
  TextEdit edit;
};

struct OutlineEntry {
  std::string name;
  /// Nothing for a block that declares no name.
  std::optional<Symbol> symbol;
  SourceRange nameRange;
  SourceRange wholeRange;
  std::vector<OutlineEntry> children;
};

struct Highlight {
  /// For text that is no name.
  enum class Spelling : uint8_t { Comment, String, Number, Operator, Keyword, Parameter };

  uint32_t begin = 0;
  uint32_t end = 0;
  std::variant<Spelling, Symbol::Kind> look;
  bool declares = false;
};

} // namespace bsm::ide
