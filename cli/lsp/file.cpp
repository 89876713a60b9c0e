#include "cli/lsp/file.h"

namespace bsm::lsp {

File::File(const Documents& documents, OpenProject& owner, FileId file)
    : project(&owner), id(file), locator(documents, sources()) {}

File::File(const Documents& documents, const std::string& path)
    : alone_(std::make_unique<FileStore>()), locator(documents, sources()) {
  if (const auto open = documents.find(path); open != documents.end())
    alone_->setOverlay(path, open->second.bytes());
  alone_->load(path);
}

const SyntaxTree& File::tree() const { return project ? language().tree(id) : (*alone_)[id].tree; }

const Diagnostics& File::syntaxErrors() const {
  return project ? language().syntaxErrors(id) : (*alone_)[id].syntaxErrors;
}

std::span<const Occurrence> File::names() const {
  return project ? language().occurrencesIn(id) : std::span<const Occurrence>();
}

std::optional<Occurrence> File::nameAt(uint32_t offset) const {
  return project ? language().occurrenceAt(id, offset) : std::nullopt;
}

} // namespace bsm::lsp
