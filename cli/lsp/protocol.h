#pragma once

#include <nlohmann/json.hpp>

#include <stdexcept>

namespace bsm::lsp {

using Json = nlohmann::json;

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803,
};

/// The protocol's MessageType for an error.
inline constexpr int kErrorMessage = 1;

/// Ends a request with an error reply.
struct RequestError : std::runtime_error {
  RequestError(ErrorCode cause, const std::string& message) : std::runtime_error(message), code(cause) {}
  ErrorCode code;
};

/// The member at a path such as "/window/workDoneProgress", or null if the message has none.
inline const Json& optionalAt(const Json& object, const char* path) {
  static const Json kNull;
  const Json::json_pointer pointer(path);
  return object.contains(pointer) ? object.at(pointer) : kNull;
}

} // namespace bsm::lsp
