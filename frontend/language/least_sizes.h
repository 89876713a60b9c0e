#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// The fewest statements that a named rule can have with its calls written out, whatever its arguments. It
/// comes from the text alone, so calls that fan out with ever new arguments are refused before they start.
class LeastSizes {
public:
  explicit LeastSizes(const CheckContext& context) : context_(context) {}

  uint32_t of(DefinitionId id, unsigned depth = 0);
  void forget() { sizes_.assign(context_.definitions.size(), std::nullopt); }

private:
  uint32_t ofCalls(const SyntaxTree& tree, const SyntaxNode& block, unsigned depth);

  const CheckContext& context_;
  IdVector<DefinitionId, std::optional<uint32_t>> sizes_;
};

} // namespace bsm
