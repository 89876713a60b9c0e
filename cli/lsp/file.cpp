#include "cli/lsp/file.h"

#include "frontend/source/load.h"

namespace bsm::lsp {

File::File(const Documents& documents, OpenProject& owner, FileId file)
    : project(&owner), id(file), locator(documents, sources()) {}

File::File(const Documents& documents, const std::string& path)
    : alone_(parseAlone(documents, path)), locator(documents, sources()) {}

std::unique_ptr<File::Alone> File::parseAlone(const Documents& documents, const std::string& path) {
  const auto open = documents.find(path);
  LoadedFile loaded =
      open != documents.end() ? loadText(FileId(0), path, open->second.text) : loadFile(FileId(0), path);
  auto alone = std::make_unique<Alone>(Alone{{}, std::move(loaded.tree), std::move(loaded.diagnostics)});
  alone->sources.files.add(std::move(loaded.source));
  return alone;
}

const SyntaxTree& File::tree() const { return project ? language().tree(id) : alone_->tree; }

const Diagnostics& File::syntaxErrors() const {
  return project ? language().syntaxErrors(id) : alone_->errors;
}

std::span<const Occurrence> File::names() const {
  return project ? language().occurrencesIn(id) : std::span<const Occurrence>();
}

std::optional<Occurrence> File::nameAt(uint32_t offset) const {
  return project ? language().occurrenceAt(id, offset) : std::nullopt;
}

} // namespace bsm::lsp
