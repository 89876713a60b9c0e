#include "frontend/source/load.h"

#include "frontend/errors.h"
#include "support/files.h"
#include "support/format.h"

namespace bsm {
namespace {

/// A null `text` is one that was too large.
LoadedFile parseBuffer(FileId id, const std::string& path, std::unique_ptr<llvm::MemoryBuffer> text,
                       Parser parser) {
  const bool tooLarge = !text;
  auto source =
      std::make_unique<SourceFile>(path, tooLarge ? llvm::MemoryBuffer::getMemBuffer("") : std::move(text));
  ParseResult parsed = parser(id, source->text());
  if (tooLarge)
    parsed.diagnostics.push_back(
        {&error::kTooLarge,
         {id},
         formatted("this file is larger than {} MB; split it", kMaxFileBytes >> 20)});
  source->directives = std::move(parsed.directives);
  return {std::move(source), std::move(parsed.tree), std::move(parsed.diagnostics)};
}

} // namespace

LoadedFile loadFile(FileId id, const std::string& path, Parser parser) {
  return parseBuffer(id, path, readFile(path, kMaxFileBytes), parser);
}

LoadedFile loadText(FileId id, const std::string& path, std::string_view text, Parser parser) {
  return parseBuffer(
      id, path, text.size() > kMaxFileBytes ? nullptr : llvm::MemoryBuffer::getMemBufferCopy(text), parser);
}

} // namespace bsm
