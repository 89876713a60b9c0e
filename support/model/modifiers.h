#pragma once

#include "support/fixed.h"
#include "support/model/schema.h"

namespace bsm {

using ModifierId = Id<struct ModifierTag>;
using ModifierKeyId = Id<struct ModifierKeyTag>;

struct Modifier {
  struct Amount {
    ModifierKeyId key;
    Fixed value;
  };
  std::string name;
  TableId table;
  std::vector<Amount> amounts;
};

struct Modifiers {
  IdVector<ModifierId, Modifier> definitions;
  IdVector<ModifierKeyId, std::string> keys;
};

} // namespace bsm
