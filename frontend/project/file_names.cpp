#include "frontend/project/file_names.h"

#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/Path.h>

#include <algorithm>

namespace bsm {

bool isOneSlipFrom(llvm::StringRef written, llvm::StringRef meant) {
  const unsigned distance = written.edit_distance_insensitive(meant, /*AllowReplacements=*/true, 2);
  return distance == 1 || (distance == 2 && std::ranges::is_permutation(written.lower(), meant.lower()));
}

llvm::StringRef meantExtension(llvm::StringRef path, llvm::ArrayRef<llvm::StringRef> extensions) {
  const llvm::StringRef written = llvm::sys::path::extension(path);
  if (written.ends_with('~') || written.equals_insensitive(".asm") || written.equals_insensitive(".xml"))
    return {};
  const auto* meant =
      llvm::find_if(extensions, [&](llvm::StringRef one) { return isOneSlipFrom(written, one); });
  return meant == extensions.end() ? "" : *meant;
}

void refuseMisnamed(const std::string& folder, llvm::StringRef name, const FolderIndex& disk) {
  const llvm::StringRef extension = llvm::sys::path::extension(name);
  for (const std::string& entry : disk.entries(folder)) {
    llvm::StringRef written = entry;
    // Windows hides the extension that an editor adds.
    if (written.count('.') > 1 && !written.consume_back_insensitive(".txt"))
      written.consume_back_insensitive(extension);
    const bool slipped = llvm::sys::path::stem(written).equals_insensitive(llvm::sys::path::stem(name)) &&
                         !meantExtension(written, extension).empty();
    if (slipped || written.equals_insensitive(name))
      throw Failure("{} is not read; rename it to {}", displayPath(joinPath(folder, entry)), name);
  }
}

} // namespace bsm
