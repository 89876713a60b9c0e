#include "frontend/profile/profile.h"

namespace bsm {

const Profile::Timing* Profile::findAction(llvm::StringRef name) const {
  if (const auto exact = actions.find(name); exact != actions.end())
    return &exact->second;
  // The longest pattern wins.
  for (size_t end = name.rfind('_'); end != llvm::StringRef::npos; end = name.rfind('_', end))
    if (const auto pattern = actions.find(name.take_front(end + 1).str() + '*'); pattern != actions.end())
      return &pattern->second;
  return nullptr;
}

void declareProfileWorld(const Profile& profile, Model& model) {
  for (const Table& table : llvm::drop_begin(profile.schema.tables))
    model.schema.tables[model.addTable(table.name)].rows = table.rows;
  for (const Field& link : profile.schema.fields)
    model.addField(link);
  for (const Collection& iterator : profile.schema.collections)
    model.addCollection(iterator);
}

} // namespace bsm
