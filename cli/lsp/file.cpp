#include "cli/lsp/file.h"

#include "frontend/check/context.h"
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

const SyntaxTree& File::tree() const { return project ? project->context().store[id].tree : alone_->tree; }

const Diagnostics& File::syntaxErrors() const {
  return project ? project->context().store[id].syntaxErrors : alone_->errors;
}

const Inspection& File::inspection() const { return project ? project->inspect(id) : alone_->inspection; }

} // namespace bsm::lsp
