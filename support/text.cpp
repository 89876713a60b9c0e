#include "support/text.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace bsm {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

/// Windows-1252 is Latin-1, but for these.
constexpr std::u16string_view kFrom0x80 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";

void appendWindows1252(unsigned char byte, std::string& text) {
  char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char* end = encoded;
  llvm::ConvertCodePointToUTF8(byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte, end);
  text.append(encoded, end);
}

template <typename Keep>
std::string replaceCharacters(std::string_view text, Keep keep) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::string_view character = text.substr(0, characterSize(text));
    if (character.size() == 1 && static_cast<unsigned char>(character[0]) >= 0x80)
      appendWindows1252(character[0], result);
    else
      result += keep(character) ? character : kReplacement;
    text.remove_prefix(character.size());
  }
  return result;
}

} // namespace

size_t characterSize(std::string_view text) {
  const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
  return bytes[0] < 0x80 ? 1 : std::max(1U, llvm::getUTF8SequenceSize(bytes, bytes + text.size()));
}

std::string validUtf8(std::string_view text) {
  return replaceCharacters(text, [](std::string_view) { return true; });
}

std::string printable(std::string_view text) {
  return replaceCharacters(text, [](std::string_view character) {
    const bool control = character < " " || (character >= "\x7F" && character < "\xC2\xA0");
    return (!control || character == "\t") && character != "\uFFFE" && character != "\uFFFF";
  });
}

bool isUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2).find('\0') < 2;
}

size_t startOfLine(std::string_view text, size_t offset) {
  const bool withinLineEnd = offset > 0 && text.substr(offset - 1).starts_with("\r\n");
  return text.substr(0, offset - size_t{withinLineEnd}).find_last_of("\r\n") + 1;
}

size_t startOfNextLine(std::string_view text, size_t offset) {
  while (offset < text.size() && text[offset] != '\n' && text[offset] != '\r')
    ++offset;
  return std::min(text.size(), offset + (text.substr(offset).starts_with("\r\n") ? 2 : 1));
}

std::string withBackslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char byte : text) {
    if (special.contains(byte))
      escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

} // namespace bsm
