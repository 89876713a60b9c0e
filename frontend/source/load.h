#pragma once

#include "frontend/source/sources.h"
#include "frontend/syntax/parser.h"
#include "support/diagnostic.h"

namespace bsm {

inline constexpr uint64_t kMaxFileBytes = uint64_t{256} << 20;

/// A file's text with its syntax tree, which points into it.
struct LoadedFile {
  std::unique_ptr<SourceFile> source;
  SyntaxTree tree;
  Diagnostics diagnostics;
};

using Parser = ParseResult (*)(FileId, std::string_view);

/// Reads and parses a file. Throws Failure if it cannot be read.
LoadedFile loadFile(FileId id, const std::string& path, Parser parser = parse);

/// Parses text that stands for the file at `path`.
LoadedFile loadText(FileId id, const std::string& path, std::string_view text, Parser parser = parse);

} // namespace bsm
