#include "runtime/state/checksums.h"

#include "runtime/bundle/mod_set.h"
#include "runtime/stable_hash.h"
#include "support/archive.h"

namespace bsm {

std::vector<PartChecksum> hashParts(GameState& state) {
  const Schema& schema = state.bundle.schema;
  std::vector<PartChecksum> parts{{"mod set", hashText(ModSet::of(state.bundle).digest())},
                                  {"seed and day", stableHash(state.seed, state.day)},
                                  {"players", hashText(ArchiveWriter::encode(state.players))}};
  const auto add = [&](uint64_t hash, auto name) {
    if (hash != 0)
      parts.push_back({name(), hash});
  };
  add(state.appliedToday, [] { return "commands since the day"; });
  add(state.timers.hash(), [] { return "timers"; });
  for (const TableId table : schema.tables.ids())
    add(state.world.hash(table) + state.world.rows(table).setup.hash(),
        [&] { return "rows of " + schema.tables[table].name; });
  for (const FieldId field : schema.fields.ids())
    add(state.world.hash(field), [&] { return qualifiedName(schema, field); });
  for (const CollectionId list : listsOf(schema))
    add(state.world.hash(list), [&] { return qualifiedName(schema, list); });
  return parts;
}

} // namespace bsm
