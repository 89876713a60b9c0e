#include "cli/run/checksum_log.h"

#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/Support/LineIterator.h>

#include <set>

namespace bsm {

ChecksumLog ChecksumLog::read(const std::string& path) {
  ChecksumLog log;
  const std::string text = plainText(path, readFile(path)->getBuffer());
  for (llvm::line_iterator line({text, path}); !line.is_at_end(); ++line) {
    llvm::StringRef rest = *line;
    int64_t day = 0;
    uint64_t checksum = 0;
    if (rest.consumeInteger(10, day) || !rest.consume_front(" ") || rest.consumeInteger(16, checksum) ||
        !rest.consume_front(" "))
      throw Failure("{}:{}: this is not a line that --checksums writes", displayPath(path),
                    line.line_number());
    log.days_[day][rest.str()] = checksum;
  }
  return log;
}

void ChecksumLog::write(const std::string& path) const {
  replaceFile(path, [&](llvm::raw_ostream& out) { recorded_.printTo(out); });
}

ChecksumLog::Parts ChecksumLog::partsOf(const Game& game) {
  Parts parts;
  for (const auto& [name, value] : game.partChecksums())
    parts[printable(name)] = value;
  return parts;
}

void ChecksumLog::record(const Game& game) {
  for (const auto& [name, checksum] : partsOf(game))
    recorded_.append(formatted("{} {:016x} {}\n", game.day(), checksum, name));
}

std::optional<Difference> ChecksumLog::compare(const Game& game) const {
  if (!covers(game.day()))
    return std::nullopt;
  std::vector<Parts::value_type> unmatched;
  std::ranges::set_symmetric_difference(days_.at(game.day()), partsOf(game), std::back_inserter(unmatched));
  const auto names = std::views::keys(unmatched);
  const std::set<std::string> distinct(names.begin(), names.end());
  return distinct.empty() ? std::nullopt
                          : std::optional(Difference{game.day(), {distinct.begin(), distinct.end()}});
}

} // namespace bsm
