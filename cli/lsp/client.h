#pragma once

#include "cli/lsp/protocol.h"

namespace bsm::lsp {

/// What the editor has said that it can do. By default it can do nothing that the protocol leaves open.
struct Client {
  static Client from(const Json& capabilities) {
    const auto supports = [&](const char* path) { return optionalAt(capabilities, path) == true; };
    // Formats are listed in the order that the editor prefers.
    const auto prefersMarkdown = [&](const char* path) {
      const Json& formats = optionalAt(capabilities, path);
      return formats.is_array() && !formats.empty() && formats.front() == "markdown";
    };
    return {
        .showsProgress = supports("/window/workDoneProgress"),
        .watchesFiles = supports("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        .refreshesHints = supports("/workspace/inlayHint/refreshSupport"),
        .refreshesTokens = supports("/workspace/semanticTokens/refreshSupport"),
        .showsMarkdown = prefersMarkdown("/textDocument/hover/contentFormat"),
        .nestsSymbols = supports("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
        .preparesRename = supports("/textDocument/rename/prepareSupport"),
    };
  }

  bool showsProgress = false;
  bool watchesFiles = false;
  bool refreshesHints = false;
  bool refreshesTokens = false;
  bool showsMarkdown = false;
  bool nestsSymbols = false;
  bool preparesRename = false;
};

} // namespace bsm::lsp
