#include "analysis/mistakes/mistake.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace bsm::games {
namespace {

constexpr auto kMarkSize = static_cast<uint32_t>(kByteOrderMark.size());

SourceRange bytesAt(const ProjectFile& file, size_t begin, size_t size) {
  return {file.id, static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + size)};
}

/// The first of each kind of damage in a text, or npos.
struct Damage {
  /// A byte that is not UTF-8.
  size_t stray = llvm::StringRef::npos;
  /// UTF-8 that was read as Windows-1252 and saved again turns `é` into `Ã©`, and `’` into `â€™`. In a
  /// comment that does no harm.
  size_t garbled = llvm::StringRef::npos;
};

size_t skipAscii(llvm::StringRef text, size_t at) {
  constexpr uint64_t kHighBits = 0x8080808080808080;
  while (at + 8 <= text.size() && (llvm::support::endian::read64le(text.data() + at) & kHighBits) == 0)
    at += 8;
  while (at < text.size() && llvm::isASCII(text[at]))
    ++at;
  return at;
}

Damage findDamage(llvm::StringRef text) {
  Damage damage;
  size_t commentEnd = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (at = skipAscii(text, at); at == text.size())
      break;
    const llvm::StringRef rest = text.drop_front(at);
    const size_t size = characterSize(rest);
    if (size == 1)
      return {.stray = at};
    if (at >= commentEnd && at < damage.garbled && (rest.starts_with("Ã\xC2") || rest.starts_with("â€"))) {
      if (text.slice(startOfLine(text, at), at).split('"').first.contains('#'))
        commentEnd = startOfNextLine(text, at);
      else
        damage.garbled = at;
    }
    at += size - 1;
  }
  return damage;
}

bool isScriptOrText(const ProjectFile& file) {
  return file.reported && file.content != Content::Ignored && file.path().contains('/');
}

/// The files of one folder at the top of a mod were saved in one way, so they are one finding.
Finding& addForFolder(const ProjectFile& file, SourceRange range, llvm::StringRef message, Report& report) {
  return report.addFor(formatted("{} {}", file.path().split('/').first, message), range, "{}", message);
}

void checkMark(const ProjectFile& file, bool modUsesMarks, Report& report) {
  const FileRules& rules = report.knowledge.profile.files;
  const bool free = rules.anyMark.holds(file.path());
  llvm::StringRef text = report.mod.store.sources[file.id].text();
  const auto add = [&](llvm::StringRef message, size_t removed, std::string_view inserted) {
    // A mark would not mend a file in another encoding, which is reported as that.
    if (!inserted.empty() && findDamage(text).stray != llvm::StringRef::npos)
      return;
    addForFolder(file, bytesAt(file, 0, 0), message, report).diagnostic.fix = {
        {bytesAt(file, 0, removed), std::string(inserted)}};
  };
  size_t marks = 0;
  while (text.consume_front(kByteOrderMark))
    ++marks;
  if (marks > 0 && rules.refusesMark.holds(file.path()) && !free)
    add("the game takes a byte-order mark here for a part of the first word", marks * kMarkSize, "");
  else if (marks > 1)
    add("the game drops a file that has two byte-order marks", (marks - 1) * kMarkSize, "");
  else if (marks > 0 || report.mod.store[file.id].tree.nodes.size() == 1)
    return;
  else if (rules.needsMark.holds(file.path()))
    add("the game drops a file here unless it starts with a byte-order mark", 0, kByteOrderMark);
  // Plain ASCII reads the same either way, so it matters only to an author who keeps the error log clean.
  else if (rules.expectsMark.holds(file.path()) && !free && (modUsesMarks || !llvm::isASCII(text)))
    add("the game expects a byte-order mark here, and logs an error without one", 0, kByteOrderMark);
}

void checkLetters(const ProjectFile& file, Report& report) {
  const llvm::StringRef text = report.mod.store.sources[file.id].text();
  const FileRules& rules = report.knowledge.profile.files;
  // One that is no text at all has had its error.
  if (!isScriptOrText(file) || text.contains('\0'))
    return;
  if (const size_t end = text.find('\x1A');
      end != llvm::StringRef::npos && !text.drop_front(end).trim("\x1A \t\r\n").empty())
    report.addFor("", bytesAt(file, end, 1), "the game takes this ^Z for the end of the file");
  const auto [stray, garbled] = findDamage(text);
  // Where a game that otherwise expects a mark does without, it reads a file that has none as Windows-1252.
  const bool mayBeWindows = !rules.expectsMark.paths.empty() && rules.anyMark.holds(file.path()) &&
                            !text.starts_with(kByteOrderMark);
  if (stray != llvm::StringRef::npos && !mayBeWindows)
    report.addFor("", bytesAt(file, stray, 1),
                  "this letter is not UTF-8, which the game expects; save the file as UTF-8");
  if (garbled != llvm::StringRef::npos)
    report.addFor("", bytesAt(file, garbled, characterSize(text.substr(garbled))),
                  "this text is garbled: it was once opened in the wrong encoding, and saved so");
}

void checkMarks(Report& report) {
  const auto files = llvm::make_filter_range(report.mod.project.files, isScriptOrText);
  int64_t withMark = 0;
  for (const ProjectFile& file : files)
    if (report.knowledge.profile.files.expectsMark.holds(file.path()))
      withMark += report.mod.store.sources[file.id].text().starts_with(kByteOrderMark) ? 1 : -1;
  for (const ProjectFile& file : files)
    checkMark(file, withMark > 0, report);
}

} // namespace

const Mistake mistake::kEncoding{
    .kind = &error::kEncoding, .checkMod = checkMarks, .checkText = checkLetters};

} // namespace bsm::games
