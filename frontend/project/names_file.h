#pragma once

// The file that `bsm learn` writes, which stands in for a game and its logs. docs/names.md has the format.

#include "frontend/profile/script_docs.h"
#include "support/archive.h"

namespace bsm {

inline constexpr uint64_t kMaxNamesFileBytes = uint64_t{64} << 20;

/// A part of the file, which is compressed and read by itself.
struct NamesSection {
  /// Of what `bytes` inflate to; 0 if they stand as they are.
  uint64_t size = 0;
  std::string bytes;

  void write(const auto& value) { pack(ArchiveWriter::encode(value)); }
  /// Throws Failure.
  void read(auto&& value) const {
    const std::string inflated = size == 0 ? "" : unpack();
    ArchiveReader reader = ArchiveReader::ofPart(kNamesFormat, size == 0 ? bytes : inflated);
    reader(value);
    reader.finish();
  }
  /// Does ahead of time what read() would. Throws Failure.
  void inflate();

private:
  void pack(std::string payload);
  std::string unpack() const;
};

void transfer(auto& archive, NamesSection& section) { archive(section.size, section.bytes); }

/// A hash of each file or definition, by a hash of its name.
struct Digests {
  std::optional<uint32_t> find(uint64_t key) const;

  /// Sorted.
  std::vector<std::pair<uint64_t, uint32_t>> entries;
};

/// The same in any letter case and with either slash.
uint64_t keyOfPath(llvm::StringRef path);

struct NamesFile {
  /// The name of a built-in profile; empty for any other.
  std::string game;
  /// Those whose texts it has the keys of.
  std::vector<std::string> languages;
  /// With no descriptions.
  std::optional<ScriptDocs> logs;
  /// By path: what the loader reads in place of each file.
  std::map<std::string, std::string> outlines;
  /// Every file and folder. What is no script, localisation or interface has the digest 0.
  Digests files;
  Digests definitions;
  /// For frontend/games/stored to read.
  NamesSection learnt;
};

std::string encodeNamesFile(const NamesFile& file);

/// Throws Failure unless the file is whole, and of a format that this version reads.
NamesFile readNamesFile(const std::string& path);

} // namespace bsm
