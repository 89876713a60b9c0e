#pragma once

#include "cli/lsp/client.h"
#include "cli/lsp/session.h"

namespace bsm::lsp {

struct Request {
  Session& session;
  const Client& client;
  const Json& params;
  /// Throws RequestError if the editor has cancelled the request. Long work calls it now and then.
  llvm::function_ref<void()> stopIfCancelled;

  std::string path() const { return pathOfDocument(params.at("textDocument").at("uri")); }
  File file() const { return session.file(path()); }
  uint32_t offsetIn(File& file) const { return file.locator.offset(file.id, params.at("position")); }
};

#define BSM_FEATURE(method, function) Json function(const Request& request);
#include "cli/lsp/features.def"
#undef BSM_FEATURE

/// The names that the numbers of semanticTokens() stand for.
Json semanticTokenLegend();

} // namespace bsm::lsp
