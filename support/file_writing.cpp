// The half of files.h that writes.

#include "support/failure.h"
#include "support/files.h"
#include "support/platform.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <filesystem>
#include <optional>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace bsm {
namespace fs = llvm::sys::fs;
namespace {

using Writer = llvm::function_ref<void(llvm::raw_ostream&)>;

constexpr const char* kDescriptorFolder = "/dev/fd";

/// What a path leads to.
class Destination {
public:
  explicit Destination(const std::string& given) : file(given), given_(given) {
    // Windows has no read_symlink(). The real path also keeps the letter case of a file that is replaced.
    if (llvm::SmallString<256> real; kOnWindows && fs::is_regular_file(given) && !fs::real_path(given, real))
      file = real.str();
    constexpr int kMostLinks = 40;
    for (int links = 0; links < kMostLinks; ++links) {
      const std::string name = llvm::sys::path::filename(file).str();
      const llvm::StringRef parent = llvm::sys::path::parent_path(file);
      llvm::SmallString<256> real;
      if (const llvm::StringRef holder = parent.empty() ? "." : parent; fs::real_path(holder, real)) {
        // A RAM disk has no real paths, nor has Wine long ones.
        if (!kOnWindows || !fs::is_directory(holder))
          break;
        real = absolutePath(holder);
      }
      folder = real.str();
      file = joinPath(folder, name);
      if (int number = 0;
          !llvm::StringRef(name).getAsInteger(10, number) && fs::equivalent(folder, kDescriptorFolder))
        descriptor = number;
      std::error_code notALink;
      const std::filesystem::path next = std::filesystem::read_symlink(file, notALink);
      if (descriptor || notALink)
        break;
      file = (std::exchange(folder, "") / next).string();
    }
    lookUpError_ = fs::status(given, status);
  }

  bool exists() const { return !lookUpError_; }
  bool isStream() const { return descriptor || fs::is_other(status); }

  [[noreturn]] void fail(std::string_view cause) const {
    throw Failure("cannot write {}: {}", displayPath(given_), cause);
  }
  void require(std::error_code error) const {
    if (error)
      fail(error.message());
  }
  void requireCall(int result) const { require(result < 0 ? llvm::errnoAsErrorCode() : std::error_code()); }

  void requireWritable() const {
    if (descriptor || lookUpError_ != std::errc::no_such_file_or_directory)
      require(lookUpError_);
    if (fs::is_directory(status))
      fail("it is a folder");
    if (folder.empty())
      fail("its folder does not exist");
    if (descriptor)
      return;
    // Renaming over a file ignores its mode, and so does root.
    if (exists() && (status.permissions() & fs::all_write) == 0)
      fail("it is read-only");
    if (exists())
      require(fs::access(file, fs::AccessMode::Write));
    // Windows marks folders such as Documents read-only, and means nothing by it.
    if (!isStream() && !kOnWindows)
      require(fs::access(folder, fs::AccessMode::Write));
  }

  void writeTo(int open, Writer write) const {
    llvm::raw_fd_ostream out(open, /*shouldClose=*/false);
    // A stream that is destroyed with an error on it aborts the program.
    const llvm::scope_exit forgetError([&] {
      out.flush();
      out.clear_error();
    });
    write(out);
    out.flush();
    require(out.error());
  }

  std::string file;
  /// Empty if there is no such folder.
  std::string folder;
  /// For /dev/stdout and its like. To open that again would cut short the file behind it.
  std::optional<int> descriptor;
  fs::file_status status;

private:
  std::string given_;
  std::error_code lookUpError_;
};

void closeDescriptor(int open) { std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(open); }

void writeStream(const Destination& to, Writer write) {
  if (to.descriptor)
    return to.writeTo(*to.descriptor, write);
  int open = -1;
  to.require(fs::openFileForWrite(to.file, open, fs::CD_OpenExisting));
  const llvm::scope_exit close([&] { closeDescriptor(open); });
  to.writeTo(open, write);
}

#ifdef O_TMPFILE
/// A file with no name, of which nothing is left if the program is killed; -1 if there can be none there.
int openUnnamed(const std::string& folder, unsigned mode) {
  return fs::is_directory(kDescriptorFolder) ? ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)
                                             : -1;
}

int giveName(int open, const std::string& path) {
  return ::linkat(AT_FDCWD, formatted("{}/{}", kDescriptorFolder, open).c_str(), AT_FDCWD, path.c_str(),
                  AT_SYMLINK_FOLLOW);
}
#else
int openUnnamed(const std::string&, unsigned) { return -1; }
int giveName(int, const std::string&) { return -1; }
#endif

#ifdef _WIN32
void keepOwnerAndMode(const Destination&, int) {}
int syncFile(int open) { return ::_commit(open); }
#else
void keepOwnerAndMode(const Destination& to, int open) {
  // Only root may give a file away, but any member may keep its group.
  if (fs::changeFileOwnership(open, to.status.getUser(), to.status.getGroup()))
    std::ignore = fs::changeFileOwnership(open, ::geteuid(), to.status.getGroup());
  to.require(fs::setPermissions(open, to.status.permissions()));
}

int syncFile(int open) { return llvm::sys::RetryAfterSignal(-1, ::fsync, open); }
#endif

/// Some systems cannot do this, and the file is in place either way.
void syncFolder(const std::string& folder) {
  if (int open = -1; !fs::openFileForRead(folder, open)) {
    syncFile(open);
    closeDescriptor(open);
  }
}

/// `confirm` is called at the last moment, and may throw to leave the old file.
void replaceAtomically(const Destination& to, Writer write, llvm::function_ref<void()> confirm) {
  to.requireWritable();
  if (to.isStream())
    return writeStream(to, write);

  const std::string temporary = joinPath(to.folder, formatted(".bsm-{:x}.tmp", std::random_device()()));
  const unsigned mode = to.exists() ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write;
  int open = openUnnamed(to.folder, mode);
  const bool unnamed = open >= 0;
  if (!unnamed)
    to.require(fs::openFileForWrite(temporary, open, fs::CD_CreateNew, fs::OF_None, mode));
  const llvm::scope_exit cleanUp([&] {
    closeDescriptor(open);
    std::ignore = fs::remove(temporary);
  });
  to.writeTo(open, write);
  if (to.exists())
    keepOwnerAndMode(to, open);
  to.requireCall(syncFile(open));
  confirm();
  if (unnamed)
    to.requireCall(giveName(open, temporary));
  const std::error_code renamed = fs::rename(temporary, to.file);
  if (kOnWindows && renamed == std::errc::permission_denied)
    to.fail("another program holds it open, or you may not replace it");
  to.require(renamed);
  syncFolder(to.folder);
}

bool holds(const std::string& path, llvm::StringRef text) {
  uint64_t size = 0;
  return !fs::file_size(path, size) && size == text.size() && readFile(path)->getBuffer() == text;
}

} // namespace

void requireUnchanged(const std::string& path, std::string_view before) {
  if (!holds(path, before))
    throw Failure("{} changed while bsm was at work, and is left as it is; run this again",
                  displayPath(path));
}

void replaceFile(const std::string& path, Writer write) {
  replaceAtomically(Destination(path), write, [] {});
}

void rewriteFile(const std::string& path, std::string_view before, std::string_view after) {
  const auto confirm = [&] {
    // It may have been rewritten already, under another name.
    if (!holds(path, after))
      requireUnchanged(path, before);
  };
  replaceAtomically(Destination(path), [&](llvm::raw_ostream& out) { out << after; }, confirm);
}

void requireWritable(const std::string& path) { Destination(path).requireWritable(); }

bool isStream(const std::string& path) { return Destination(path).isStream(); }

std::string realPath(const std::string& path) { return Destination(path).file; }

} // namespace bsm
