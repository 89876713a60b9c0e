#pragma once

#include "support/source_range.h"

#include <string>
#include <string_view>
#include <vector>

namespace bsm {

enum class Severity : uint8_t { Warning, Error };

/// One error or warning that bsm can report. Each is defined once, with its documentation.
struct DiagnosticKind {
  std::string_view name;
  Severity severity;
  /// One sentence.
  std::string_view summary;
  /// Markdown, for `bsm explain` and the rule reference.
  std::string_view help;
  /// One project can have a thousand, so a terminal shows the first few and counts the rest by file.
  bool numerous = false;
};

struct Note {
  std::string message;
  /// Names no file for advice that has no place.
  SourceRange range;

  bool operator==(const Note&) const = default;
};

struct TextEdit {
  SourceRange range;
  std::string text;

  bool operator==(const TextEdit&) const = default;
};

struct Diagnostic {
  const DiagnosticKind* kind = nullptr;
  SourceRange range;
  std::string message;
  std::vector<Note> notes;
  /// Edits that, applied together, remove the cause and cannot change what the script does.
  std::vector<TextEdit> fix;
  /// The name that was probably meant at `range`; an editor offers it, `--fix` does not.
  std::string suggestion;
  Severity severity = kind->severity;
  /// For a warning, the name of the rule that holds it, by which a baseline knows it when lines move.
  std::string definition;

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

} // namespace bsm
