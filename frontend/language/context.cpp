#include "frontend/language/context.h"

namespace bsm {

TableId CheckContext::scopeOf(const Definition& definition) const {
  const llvm::StringRef written = definition.declaration().scope;
  if (written.empty())
    return isCalled(definition.content) ? TableId() : kWorld;
  return model.findTable(written);
}

Symbol CheckContext::symbolOf(const Definition& definition) const {
  return {symbolKindOf(definition.content), definition.name.str(),
          definition.localTo ? store.path(definition.localTo) : ""};
}

} // namespace bsm
