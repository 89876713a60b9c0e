#pragma once

#include "frontend/syntax/directives.h"
#include "support/line_map.h"

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <mutex>

namespace bsm {

/// One version of one file's text.
class SourceFile {
public:
  SourceFile(std::string absolute, std::unique_ptr<llvm::MemoryBuffer> buffer)
      : path(std::move(absolute)), buffer_(std::move(buffer)) {}

  /// The bytes as they are on disk, followed by a zero.
  std::string_view text() const { return buffer_->getBuffer(); }
  std::string_view text(SourceRange range) const {
    return text().substr(range.begin, range.end - range.begin);
  }

  const LineMap& lines() const {
    std::call_once(linesMade_, [&] { lines_.emplace(text()); });
    return *lines_;
  }

  /// Whether it steers loading, as the files at the root of a game or mod do.
  bool isManifest() const { return !relativePath.contains('/'); }

  /// Absolute; see displayPath().
  std::string path;
  /// The position of its game or mod in load order, and its path from that one's root. Neither depends on
  /// where the folders are.
  uint32_t package = 0;
  std::string relativePath;
  /// False for a file of `--base` or an excluded one: nothing is reported in it.
  bool reported = true;
  Directives directives;

private:
  std::unique_ptr<llvm::MemoryBuffer> buffer_;
  mutable std::once_flag linesMade_;
  mutable std::optional<LineMap> lines_;
};

/// The files that ranges point into. A path keeps its id across edits.
class Sources {
public:
  const SourceFile& operator[](FileId id) const { return *files[id]; }
  std::string_view text(SourceRange range) const { return (*this)[range.file].text(range); }
  LineColumn begin(SourceRange range) const { return (*this)[range.file].lines().position(range.begin); }
  LineColumn end(SourceRange range) const { return (*this)[range.file].lines().position(range.end); }

  /// Null for a file that is no longer loaded.
  IdVector<FileId, std::unique_ptr<SourceFile>> files;
};

} // namespace bsm
