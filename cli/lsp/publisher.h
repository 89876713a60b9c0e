#pragma once

#include "cli/lsp/connection.h"
#include "cli/lsp/session.h"

#include <list>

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
  struct Checked;
  struct Draft;
  struct Report {
    /// Of its Draft. While that stays the same, no JSON is made.
    uint64_t hash = 0;
    /// Those of `publishDiagnostics`.
    Json parameters;
  };

  std::list<Checked> checkProjects(Haste haste);
  std::map<std::string, Draft> draftDocuments();
  void send(const std::map<std::string, Draft>& drafts);
  void showFailure(const OpenProject& project);

  Connection& connection_;
  Session& session_;
  /// By URI.
  std::map<std::string, Report> published_;
  /// By a project's root.
  std::map<std::string, std::string> shownFailures_;
  bool stale_ = false;
  bool owesWarnings_ = false;
};

} // namespace bsm::lsp
