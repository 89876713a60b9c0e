#pragma once

#include "cli/lsp/protocol.h"
#include "support/thread.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace bsm::lsp {

/// JSON-RPC over standard input and output. A thread reads ahead, so that a cancellation overtakes the work
/// that it cancels.
class Connection {
public:
  Connection();

  /// Waits for a message; one that cannot be read is `discarded`. Nothing follows `exit` or the input's end.
  std::optional<Json> receive();
  bool hasMessage() const;
  bool hasNotification() const;
  /// Waits, but no longer than until a message comes.
  bool staysQuietFor(std::chrono::milliseconds time);
  bool isCancelled(const Json& id) const;

  void reply(const Json& id, Json result);
  void replyError(const Json& id, ErrorCode code, const std::string& message);
  void notify(const char* method, Json params);
  /// The client's reply is not waited for.
  void request(const char* method, Json params);

private:
  void readAll();
  void answer(const Json& id, const char* key, Json value);

  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Json> inbox_;
  bool ended_ = false;
  /// For each request that has no reply yet, whether it was cancelled.
  std::map<Json, bool> unanswered_;
  int64_t lastRequest_ = 0;
  /// Last, so that it is joined before the rest is destroyed. By then the input must have ended.
  std::optional<Thread> reader_;
};

/// The id of a well-formed request or reply; otherwise null.
Json idOf(const Json& message);

} // namespace bsm::lsp
