#pragma once

#include "frontend/read/entry_reader.h"
#include "frontend/source/sources.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace bsm {

struct ParsedFile {
  SyntaxTree tree;
  Constants constants;
  Diagnostics syntaxErrors;
  Diagnostics constantErrors;
  /// Differs between any two versions of any files.
  uint64_t revision = 0;

  EntryReader reader(Diagnostics& diagnostics) const { return {tree, constants, diagnostics}; }
};

/// Holds each file's text and tree until the file changes. Unsaved text stands over the disk's.
class FileStore {
public:
  /// Paths are absolute.
  FileId idOf(const std::string& path);
  /// None if the file is not loaded.
  FileId find(const std::string& path) const;
  bool exists(const std::string& path) const;

  void setOverlay(const std::string& path, std::optional<std::string> text);
  const std::map<std::string, std::string>& overlays() const { return overlays_; }
  void markChanged(const std::string& path);

  /// Reads and parses, in parallel, those that are new or have changed. Throws Failure.
  void load(std::vector<FileId> ids);
  const ParsedFile& load(const std::string& path);
  /// Loads text that is on no disk, such as a built-in profile.
  const ParsedFile& loadBuiltIn(const std::string& name, std::string_view text);
  /// The same for many, in parallel.
  void loadBuiltIn(std::vector<std::pair<FileId, std::string>> texts);
  /// Frees all other files.
  void keepOnly(std::span<const FileId> ids);

  const ParsedFile& operator[](FileId id) const { return *files_[id].parsed; }
  const std::string& path(FileId id) const { return files_[id].path; }

  Sources sources;

private:
  struct StoredFile {
    std::string path;
    std::unique_ptr<ParsedFile> parsed;
    bool changed = false;
  };

  void parse(FileId id, std::optional<std::string_view> text, uint64_t revision);

  IdVector<FileId, StoredFile> files_;
  llvm::StringMap<FileId> ids_;
  std::map<std::string, std::string> overlays_;
  uint64_t revisions_ = 0;
};

} // namespace bsm
