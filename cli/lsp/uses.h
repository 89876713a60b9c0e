#pragma once

#include "cli/lsp/features.h"

namespace bsm::lsp {

/// A file's occurrences of one symbol.
struct Uses {
  OpenProject* project;
  FileId file;
  std::vector<Occurrence> occurrences;
};

/// By path, in the project of `from` and in the open ones that share its game.
std::map<std::string, Uses> usesOf(const Symbol& symbol, const File& from, const Request& request);

Locator locatorOf(const Uses& uses, const Request& request);

} // namespace bsm::lsp
