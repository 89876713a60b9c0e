#include "frontend/project/names_file.h"

#include "frontend/read/folder_index.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/Support/xxhash.h>
#include <zlib.h>

namespace bsm {

static void transfer(auto& archive, ScriptDocs::Entry& entry) {
  archive(entry.scopes, entry.targets, entry.compares, entry.wildCard);
}

static void transfer(auto& archive, ScriptDocs& logs) {
  archive(logs.conditions, logs.effects, logs.links, logs.prefixes, logs.modifiers, logs.actions,
          logs.otherWords);
}

static void transfer(auto& archive, Digests& digests) {
  digests.entries.resize(archive.length(digests.entries.size()));
  uint64_t last = 0;
  for (auto& [key, digest] : digests.entries) {
    uint64_t step = key - last;
    archive(step, digest);
    key = last += step;
  }
}

namespace {

/// So that a small file cannot ask for much memory. A section that would shrink more is left as it is.
constexpr uint64_t kMostInflation = 32;

using Sections = std::map<std::string, NamesSection>;

/// A reader passes over the sections that it does not know.
void forEachSection(auto& file, auto visit) {
  visit("game", file.game);
  visit("languages", file.languages);
  visit("logs", file.logs);
  visit("outlines", file.outlines);
  visit("files", file.files);
  visit("definitions", file.definitions);
}

constexpr const char* kLearntSection = "learnt";

NamesFile decodeNamesFile(std::string_view bytes) {
  Sections sections;
  ArchiveReader reader(kNamesFormat, bytes);
  reader(sections);
  reader.finish();
  const auto take = [&](const char* name) {
    const auto found = sections.find(name);
    if (found == sections.end())
      throw Failure("the names file is damaged: it has no section `{}`", name);
    return std::move(found->second);
  };
  NamesFile file{.learnt = take(kLearntSection)};
  runSideBySide([&] { forEachSection(file, [&](const char* name, auto& value) { take(name).read(value); }); },
                [&] { file.learnt.inflate(); });
  return file;
}

} // namespace

void NamesSection::pack(std::string payload) {
  uLongf packed = compressBound(payload.size());
  bytes.resize(packed);
  const bool shrinks = compress(reinterpret_cast<Bytef*>(bytes.data()), &packed,
                                reinterpret_cast<const Bytef*>(payload.data()), payload.size()) == Z_OK &&
                       packed < payload.size() && payload.size() <= kMostInflation * packed;
  bytes.resize(packed);
  size = shrinks ? payload.size() : 0;
  if (!shrinks)
    bytes = std::move(payload);
}

void NamesSection::inflate() {
  if (size != 0)
    *this = {0, unpack()};
}

std::string NamesSection::unpack() const {
  std::string payload(std::min(size, kMostInflation * bytes.size()), '\0');
  uLongf unpacked = payload.size();
  if (uncompress(reinterpret_cast<Bytef*>(payload.data()), &unpacked,
                 reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK ||
      unpacked != size)
    throw Failure("the names file is damaged: a section does not inflate");
  return payload;
}

std::optional<uint32_t> Digests::find(uint64_t key) const {
  const auto found = std::ranges::lower_bound(entries, std::pair(key, uint32_t{0}));
  return found != entries.end() && found->first == key ? std::optional(found->second) : std::nullopt;
}

uint64_t keyOfPath(llvm::StringRef path) {
  constexpr unsigned kBits = 48;
  return llvm::xxh3_64bits(foldedPath(path)) >> (64 - kBits);
}

std::string encodeNamesFile(const NamesFile& file) {
  Sections sections{{kLearntSection, file.learnt}};
  forEachSection(file, [&](const char* name, const auto& value) { sections[name].write(value); });
  return seal(kNamesFormat, ArchiveWriter::encode(sections));
}

NamesFile readNamesFile(const std::string& path) {
  const auto bytes = readFile(path, kMaxNamesFileBytes);
  if (!bytes)
    throw Failure("{} is larger than a names file can be, which is {} MB", displayPath(path),
                  kMaxNamesFileBytes >> 20);
  try {
    if (bytes->getBuffer().starts_with("version https://git-lfs"))
      throw Failure("this is only a pointer of Git LFS; fetch the names file with `git lfs pull`");
    return decodeNamesFile(bytes->getBuffer());
  } catch (const Failure& failure) {
    throw Failure("{}: {}", displayPath(path), failure.what());
  }
}

} // namespace bsm
