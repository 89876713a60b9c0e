#include "support/archive.h"

#include "support/failure.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace bsm {
namespace {

namespace endian = llvm::support::endian;

constexpr size_t kMagicSize = 4;
constexpr size_t kHeaderSize = 8;
constexpr size_t kChecksumSize = 8;

uint64_t checksumOf(std::string_view file) {
  return llvm::xxh3_64bits(llvm::StringRef(file).drop_back(kChecksumSize));
}

} // namespace

std::string seal(const FileFormat& format, std::string_view payload) {
  std::string file(kHeaderSize + payload.size() + kChecksumSize, '\0');
  format.magic.copy(file.data(), format.magic.size());
  endian::write32le(&file[kMagicSize], format.version);
  payload.copy(&file[kHeaderSize], payload.size());
  endian::write64le(&file[file.size() - kChecksumSize], checksumOf(file));
  return file;
}

std::string_view unseal(const FileFormat& format, std::string_view bytes) {
  if (!bytes.starts_with(format.magic)) {
    for (const FileFormat& other : {kBundleFormat, kSaveFormat, kNamesFormat})
      if (bytes.starts_with(other.magic))
        throw Failure("this is a {}, not a {}", other.noun, format.noun);
    throw Failure("this is not a bsm {}", format.noun);
  }
  if (bytes.size() < kHeaderSize + kChecksumSize)
    throw Failure("the {} is damaged: it is cut short", format.noun);
  if (const uint32_t version = versionOf(bytes); version > format.version || version < format.oldest)
    throw Failure("the {} has format version {}, which is {} than the version {} that this bsm reads",
                  format.noun, version, version > format.version ? "newer" : "older",
                  std::clamp(version, format.oldest, format.version));
  if (endian::read64le(&bytes[bytes.size() - kChecksumSize]) != checksumOf(bytes))
    throw Failure("the {} is damaged or cut short: its checksum does not match", format.noun);
  return bytes.substr(kHeaderSize, bytes.size() - kHeaderSize - kChecksumSize);
}

uint32_t versionOf(std::string_view bytes) { return endian::read32le(&bytes[kMagicSize]); }

void ArchiveReader::fail() const {
  throw Failure("the {} is damaged: its contents are malformed", format_.noun);
}

} // namespace bsm
