#pragma once

#include "support/text.h"

#include <nlohmann/json.hpp>

namespace bsm {

template <typename AnyJson>
AnyJson withValidUtf8(const AnyJson& json) {
  if (json.is_string())
    return validUtf8(json.template get_ref<const std::string&>());
  if (!json.is_structured())
    return json;
  AnyJson valid(json.type());
  for (const auto& [key, value] : json.items())
    (json.is_array() ? valid.emplace_back() : valid[validUtf8(key)]) = withValidUtf8(value);
  return valid;
}

/// A document whose strings may hold a user's bytes, as valid JSON. An `indent` of -1 gives one line.
template <typename AnyJson>
std::string jsonText(const AnyJson& json, int indent = -1) try {
  return json.dump(indent);
} catch (const typename AnyJson::type_error&) {
  return withValidUtf8(json).dump(indent);
}

} // namespace bsm
