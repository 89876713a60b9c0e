#include "frontend/check/context.h"

namespace bsm {

TableId CheckContext::scopeOf(const Definition& definition) const {
  const llvm::StringRef written = definition.declaration().scope;
  if (profile()) {
    const Profile::Timing* timing = timingOf(definition);
    return timing ? timing->scope : TableId();
  }
  if (written.empty())
    return isNamedRule(definition.content) ? TableId() : kWorld;
  return model.findTable(written);
}

const Profile::Timing* CheckContext::timingOf(const Definition& definition) const {
  if (definition.block)
    return &definition.block->timing;
  if (definition.content == Content::Action)
    return profile()->findAction(definition.name);
  const llvm::StringRef type = definition.declaration().scope;
  const auto found = profile()->eventTypes.find(type.empty() ? "default" : type);
  return definition.content == Content::Event && found != profile()->eventTypes.end() ? &found->second
                                                                                      : nullptr;
}

Symbol CheckContext::symbolOf(const Definition& definition) const {
  return {symbolKindOf(definition.content), definition.name.str(),
          definition.localTo ? store.path(definition.localTo) : ""};
}

} // namespace bsm
