#include "cli/depfile.h"

#include "frontend/project/layout.h"
#include "frontend/project/project.h"
#include "frontend/workspace.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <map>

namespace bsm {
namespace {

std::string folderOf(const std::string& file) { return llvm::sys::path::parent_path(realPath(file)).str(); }

/// Make and Ninja agree on no escape for the other characters. To Make, `a(b)` is a member of an archive.
bool canBeListed(llvm::StringRef path) {
  const auto isPlain = [](char byte) {
    return llvm::isAlnum(byte) || !llvm::isASCII(byte) || llvm::StringRef("/._-+,@~!(){} #$").contains(byte);
  };
  return llvm::all_of(llvm::sys::path::relative_path(path), isPlain) && !path.ends_with(")") &&
         !path.contains(") ");
}

std::string escapedForMake(llvm::StringRef path) {
  const llvm::StringRef drive = llvm::sys::path::root_name(path);
  std::string escaped = drive.str();
  for (const char byte : withBackslashes(path.drop_front(drive.size()), " #:"))
    escaped.append(byte == '$' ? 2 : 1, byte);
  return escaped;
}

/// Ninja runs a command in its own folder, where it keeps a log and a lock.
bool isRunByNinja() {
  bool found = false;
  for (const auto& entry : std::filesystem::directory_iterator("."))
    found |= entry.path().extension() == ".ninja" || entry.path().filename() == ".ninja_log";
  return found;
}

/// A folder is listed so that a new file in it is noticed. One that holds no scripts may hold the build's own
/// files, and so change with every build.
std::vector<std::string> dependenciesOf(const Workspace& workspace, const std::string& depfile) {
  std::vector<std::string> written;
  if (isRunByNinja())
    written = {".", folderOf(depfile)};
  const auto mayGainScripts = [&](llvm::StringRef folder) {
    return llvm::any_of(workspace.project().packages, [&](const Package& package) {
      llvm::StringRef relative = folder;
      return folder == package.root ||
             (relative.consume_front(joinPath(package.root, "")) &&
              (isInContentFolder(relative.str() + '/') || isInTextFolder(relative.str() + '/')));
    });
  };
  std::vector<std::string> inputs = workspace.inputs();
  std::erase_if(inputs, [&](const std::string& input) {
    if (!llvm::sys::fs::is_directory(input))
      return !llvm::sys::fs::exists(input);
    if (!mayGainScripts(input))
      return true;
    if (llvm::none_of(written, [&](const std::string& own) { return llvm::sys::fs::equivalent(own, input); }))
      return false;
    llvm::WithColor::warning(llvm::errs(), "bsm")
        << "Ninja writes in " << printable(displayPath(input))
        << ", so it cannot notice what is added there; keep its files and the depfile in another folder\n";
    return true;
  });
  return inputs;
}

/// Puts a link with a plain name in the place of each path that cannot be listed.
void linkAwkwardPaths(std::vector<std::string>& inputs, const std::string& depfile) {
  const std::string absolute = absolutePath(depfile + ".links");
  const std::string folder = canBeListed(absolute) ? absolute : displayPath(absolute);
  for (std::string& input : inputs) {
    if (canBeListed(input))
      continue;
    const std::string link = formatted("{}/{:016x}", folder, llvm::xxh3_64bits(input));
    if (!llvm::sys::fs::is_symlink_file(link) &&
        (!canBeListed(link) || llvm::sys::fs::create_directory(folder) ||
         llvm::sys::fs::create_link(input, link)))
      throw Failure("a depfile cannot name {}, nor a link to it in {}; rename it with letters and digits",
                    displayPath(input), displayPath(folder));
    input = link;
  }
}

} // namespace

void requireNameableTarget(const std::string& bundle) {
  if (const size_t at = bundle.find_first_of(";|*<>^`\t\r\n"); at != std::string::npos)
    throw Failure("a depfile cannot name {}: Make or Ninja would misread its `{}`", bundle, bundle[at]);
}

void writeBundleAndDepfile(const std::string& bundle, std::string_view bytes, const std::string& depfile,
                           const Workspace& workspace) {
  std::vector<std::string> inputs = dependenciesOf(workspace, depfile);

  // Writing in a listed folder must not leave it newer than the bundle.
  std::map<std::filesystem::path, std::filesystem::file_time_type> times;
  for (const std::string& folder : {folderOf(bundle), folderOf(depfile)})
    if (llvm::any_of(inputs,
                     [&](const std::string& input) { return llvm::sys::fs::equivalent(folder, input); }))
      times[folder] = std::filesystem::last_write_time(folder);

  linkAwkwardPaths(inputs, depfile);
  replaceFile(depfile, [&](llvm::raw_ostream& out) {
    out << escapedForMake(bundle) << ':';
    for (const std::string& input : inputs)
      out << " \\\n  " << escapedForMake(input);
    out << '\n';
    // Without a rule of its own, an input that is gone would stop Make.
    for (const std::string& input : inputs)
      out << escapedForMake(input) << ":\n";
  });
  replaceFile(bundle, [&](llvm::raw_ostream& out) { out << bytes; });

  // Only a folder's owner may do this; for others it costs a needless build.
  std::error_code notOwner;
  for (const auto& [folder, time] : times)
    std::filesystem::last_write_time(folder, time, notOwner);
}

} // namespace bsm
