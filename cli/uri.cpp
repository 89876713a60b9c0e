#include "cli/uri.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace bsm {
namespace {

bool startsWithDrive(llvm::StringRef path) {
  return path.size() >= 2 && llvm::isAlpha(path[0]) && path[1] == ':' && (path.size() == 2 || path[2] == '/');
}

std::string percentDecoded(llvm::StringRef text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = text[at];
    if (byte == '%' && at + 2 < text.size() && llvm::tryGetHexFromNibbles(text[at + 1], text[at + 2], byte))
      at += 2;
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

} // namespace

std::optional<std::string> pathOfUri(std::string_view uri) {
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:"))
    return std::nullopt;
  if (rest.starts_with("///") || rest.starts_with_insensitive("//localhost/"))
    rest = rest.drop_front(rest.find('/', 2));
  std::string path = percentDecoded(rest);

  std::string windows = llvm::StringRef(path).ltrim('/').str();
  std::ranges::replace(windows, '\\', '/');
  if (!startsWithDrive(windows))
    return path;
  // Editors disagree on the drive letter's case.
  windows[0] = llvm::toUpper(windows[0]);
  return windows;
}

std::string uriOfPath(std::string_view path) {
  const bool drive = startsWithDrive(path);
  std::string uri = drive                    ? "file:///"
                    : path.starts_with("//") ? "file:"
                    : path.starts_with('/')  ? "file://"
                                             : "";
  for (size_t at = 0; at < path.size(); ++at) {
    const llvm::StringRef byte = path.substr(at, 1);
    const bool plain =
        llvm::isAlnum(byte[0]) || llvm::StringRef("/-._~").contains(byte) || (drive && at == 1);
    uri += plain ? byte.str() : "%" + llvm::toHex(byte);
  }
  return uri;
}

} // namespace bsm
