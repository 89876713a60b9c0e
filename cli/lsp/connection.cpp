#include "cli/lsp/connection.h"

#include "cli/json_text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdio>
#include <span>

namespace bsm::lsp {
namespace {

/// Room for the largest script file, with its escapes.
constexpr size_t kMaxMessageBytes = size_t{1} << 30;
constexpr size_t kMaxHeaderBytes = 1024;

/// Of a line that is too long for a header, only the end.
std::optional<std::string> readLine() {
  std::string line;
  for (int byte = 0; (byte = std::getchar()) != '\n'; line += static_cast<char>(byte)) {
    if (byte == EOF)
      return std::nullopt;
    if (line.size() == 2 * kMaxHeaderBytes)
      line.erase(0, kMaxHeaderBytes);
  }
  return line;
}

/// The length of the body, or 0 if the headers give none that can be used. The header is looked for anywhere
/// in a line, which finds the next message after a body whose length was wrong.
std::optional<size_t> readHeaders() {
  constexpr llvm::StringRef kHeader = "content-length:";
  size_t length = 0;
  for (bool started = false; const std::optional<std::string> line = readLine();) {
    const llvm::StringRef text = llvm::StringRef(*line).trim();
    if (text.empty() && started)
      return length <= kMaxMessageBytes ? length : 0;
    started = !text.empty();
    if (const size_t at = text.rfind_insensitive(kHeader); at != llvm::StringRef::npos)
      length = text.drop_front(at + kHeader.size()).trim().getAsInteger(10, length) ? 0 : length;
  }
  return std::nullopt;
}

/// Editors hold UTF-16, and send half a pair as it is or as an escape, neither of which is JSON. U+FFFD is as
/// long in bytes and in UTF-16, so positions still hold.
void replaceLoneSurrogates(std::span<char> body) {
  const auto escapeAt = [&](size_t at) {
    const llvm::StringRef text = llvm::StringRef(body.data(), body.size()).substr(at, 6);
    unsigned unit = 0;
    return text.size() == 6 && text.starts_with("\\u") && !text.drop_front(2).getAsInteger(16, unit) ? unit
                                                                                                     : 0;
  };
  for (size_t at = 0; at + 2 < body.size(); ++at) {
    if (body[at] == '\xED' && (body[at + 1] & 0xE0) == 0xA0 && (body[at + 2] & 0xC0) == 0x80) {
      std::ranges::copy(std::string_view("\xEF\xBF\xBD"), &body[at]);
    } else if (body[at] == '\\') {
      if ((escapeAt(at) & 0xFC00) == 0xD800 && (escapeAt(at + 6) & 0xFC00) == 0xDC00)
        at += 6;
      else if ((escapeAt(at) & 0xF800) == 0xD800)
        std::ranges::copy(std::string_view("\\uFFFD"), &body[at]);
      ++at;
    }
  }
}

std::optional<Json> readMessage() {
  const std::optional<size_t> length = readHeaders();
  if (!length)
    return std::nullopt;
  const auto body = std::make_unique_for_overwrite<char[]>(*length);
  if (std::fread(body.get(), 1, *length, stdin) != *length)
    return std::nullopt;
  replaceLoneSurrogates({body.get(), *length});
  return Json::parse(validUtf8({body.get(), *length}), nullptr, /*allow_exceptions=*/false);
}

void send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = jsonText(message);
  llvm::outs() << "Content-Length: " << body.size() << "\r\n\r\n" << body;
  llvm::outs().flush();
}

Json callOf(const char* method, Json params) {
  Json call{{"method", method}};
  if (!params.is_null())
    call["params"] = std::move(params);
  return call;
}

} // namespace

Json idOf(const Json& message) {
  const Json& id = optionalAt(message, "/id");
  return id.is_string() || id.is_number() ? id : Json();
}

Connection::Connection() {
  std::ignore = llvm::sys::ChangeStdinToBinary();
  std::ignore = llvm::sys::ChangeStdoutToBinary();
  reader_.emplace([this] { readAll(); });
}

void Connection::readAll() {
  for (bool more = true; more; arrived_.notify_one()) {
    std::optional<Json> message = readMessage();
    const std::scoped_lock lock(mutex_);
    more = message && optionalAt(*message, "/method") != "exit";
    ended_ = !more;
    if (!more)
      continue;
    const Json& method = optionalAt(*message, "/method");
    if (method == "$/cancelRequest") {
      if (const auto found = unanswered_.find(idOf(optionalAt(*message, "/params")));
          found != unanswered_.end())
        found->second = true;
    } else if (method.is_string() && !idOf(*message).is_null()) {
      unanswered_[idOf(*message)] = false;
    }
    inbox_.push_back(std::move(*message));
  }
}

std::optional<Json> Connection::receive() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return ended_ || !inbox_.empty(); });
  if (inbox_.empty())
    return std::nullopt;
  Json message = std::move(inbox_.front());
  inbox_.pop_front();
  return message;
}

bool Connection::hasMessage() const {
  const std::scoped_lock lock(mutex_);
  return !inbox_.empty();
}

bool Connection::hasNotification() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(inbox_, [](const Json& message) { return !message.contains("id"); });
}

bool Connection::staysQuietFor(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !arrived_.wait_for(lock, time, [&] { return ended_ || !inbox_.empty(); });
}

bool Connection::isCancelled(const Json& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = unanswered_.find(id);
  return found != unanswered_.end() && found->second;
}

void Connection::reply(const Json& id, Json result) { answer(id, "result", std::move(result)); }

void Connection::replyError(const Json& id, ErrorCode code, const std::string& message) {
  answer(id, "error", {{"code", code}, {"message", message}});
}

void Connection::answer(const Json& id, const char* key, Json value) {
  {
    const std::scoped_lock lock(mutex_);
    unanswered_.erase(id);
  }
  send({{"id", id}, {key, std::move(value)}});
}

void Connection::notify(const char* method, Json params) { send(callOf(method, std::move(params))); }

void Connection::request(const char* method, Json params) {
  Json call = callOf(method, std::move(params));
  call["id"] = ++lastRequest_;
  send(std::move(call));
}

} // namespace bsm::lsp
