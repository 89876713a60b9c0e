#include "cli/run/spool.h"

#include "support/failure.h"

#include <cerrno>
#include <system_error>

namespace bsm {
namespace {

constexpr size_t kBytesInMemory = 4 << 20;

void requireOfSpool(bool succeeded) {
  if (!succeeded)
    throw Failure("cannot keep the output in a temporary file: {}", std::generic_category().message(errno));
}

} // namespace

void Spool::append(std::string_view text) {
  if (recent_.size() >= kBytesInMemory && !text.empty()) {
    if (!file_)
      file_.reset(std::tmpfile());
    requireOfSpool(file_ && std::fwrite(recent_.data(), recent_.size(), 1, file_.get()) == 1 &&
                   std::fflush(file_.get()) == 0);
    recent_.clear();
  }
  recent_ += text;
}

void Spool::printTo(llvm::raw_ostream& out) const {
  if (file_) {
    requireOfSpool(std::fseek(file_.get(), 0, SEEK_SET) == 0);
    std::string part(kBytesInMemory, '\0');
    while (!std::feof(file_.get()) && !std::ferror(file_.get()))
      out.write(part.data(), std::fread(part.data(), 1, part.size(), file_.get()));
    requireOfSpool(!std::ferror(file_.get()));
  }
  out << recent_;
}

} // namespace bsm
