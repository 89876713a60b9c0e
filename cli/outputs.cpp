#include "cli/outputs.h"

#include "frontend/profile/descriptor.h"
#include "frontend/source/load.h"
#include "frontend/syntax/lexer.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

/// Nothing that bsm writes starts with a comment, or with a key and its `=`.
bool startsLikeScript(const std::string& path) {
  const auto file = readFile(path, kMaxFileBytes);
  if (!file)
    return false;
  if (file->getBuffer().contains('\0'))
    return isUtf16(file->getBuffer());
  Lexer lexer(file->getBuffer());
  Token key = lexer.next();
  if (key.kind == TokenKind::Comment)
    return true;
  // As in `scripted_effect name = { }`.
  Token next = lexer.next();
  if (next.kind == TokenKind::Word)
    key = std::exchange(next, lexer.next());
  return (key.kind == TokenKind::Word || key.kind == TokenKind::String) && next.kind == TokenKind::Operator;
}

/// A .txt may as well be the last run's report, so its contents decide.
bool isScriptOrSource(const std::string& path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (llvm::is_contained({".bsm", ".wat", ".wasm"}, extension))
    return true;
  return llvm::sys::fs::is_regular_file(path) &&
         (llvm::is_contained({".commands", ".mod", ".gui", ".gfx"}, extension) ||
          (extension == ".yml" && llvm::StringRef(path).contains_insensitive("/locali")) ||
          path.ends_with(kModMetadata) || (extension == ".txt" && startsLikeScript(path)));
}

/// Any number may share a stream.
bool areOneFile(const std::string& output, const std::string& other) {
  if (llvm::sys::fs::exists(output))
    return llvm::sys::fs::is_regular_file(output) && llvm::sys::fs::equivalent(output, other);
  return !llvm::sys::fs::exists(other) && realPath(output) == realPath(other);
}

} // namespace

void Outputs::Output::refuse(std::string_view what) const {
  throw Failure("{} would overwrite {}, which is {}; name another file", option, displayPath(path), what);
}

void Outputs::add(std::string_view option, const std::string& path) {
  if (path.empty())
    return;
  const Output output{option, path};
  if (isScriptOrSource(path) || isScriptOrSource(realPath(path))) {
    if (!llvm::sys::fs::exists(path))
      throw Failure("{} would write {}, which is named as a script is; name another file", option,
                    displayPath(path));
    output.refuse("a script");
  }
  requireWritable(path);
  for (const Output& other : outputs_)
    if (areOneFile(path, other.path) && !(isStream(path) && isStream(other.path)))
      output.refuse(formatted("the file of {}", other.option));
  if (!isStream(path) && (areOneFile(path, "/dev/stdout") || areOneFile(path, "/dev/stderr")))
    output.refuse("where this command prints to");
  outputs_.push_back(output);
}

void Outputs::protect(const std::string& input, std::string_view mayReplace) const {
  for (const Output& output : outputs_)
    if (!input.empty() && output.option != mayReplace && areOneFile(output.path, input))
      output.refuse("read by this command");
}

void Outputs::protectAll(std::span<const std::string> inputs) const {
  for (const std::string& input : inputs)
    protect(input);
}

} // namespace bsm
