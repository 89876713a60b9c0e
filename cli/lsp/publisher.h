#pragma once

#include "cli/lsp/connection.h"
#include "cli/lsp/session.h"

namespace bsm::lsp {

/// Keeps the editor's diagnostics equal to the session's.
class Publisher {
public:
  Publisher(Connection& connection, Session& session) : connection_(connection), session_(session) {}

  /// With it, a large project keeps its earlier warnings, so that its errors come at once.
  enum class Haste : bool { No, Yes };

  void noteChange() { stale_ = true; }
  /// Sends those of each file whose diagnostics or version have changed.
  void publish(Haste haste);
  /// Whether a hasty publish() has left warnings out of date.
  bool owesWarnings() const { return owesWarnings_; }

private:
  /// The parameters of `publishDiagnostics`, by URI.
  using Reports = std::map<std::string, Json>;

  Reports gather(Haste haste);
  void showFailure(const OpenProject& project);

  Connection& connection_;
  Session& session_;
  Reports published_;
  /// By a project's root.
  std::map<std::string, std::string> shownFailures_;
  bool stale_ = false;
  bool owesWarnings_ = false;
};

} // namespace bsm::lsp
