// People who seek work hear of better markets, and leave the faster the better the news is.
// mods/prospects_script is the same mod in script.

#include <bsm/mod.h>

// Rows are handled a batch at a time, so memory does not depend on the size of the world.
enum { BATCH = 512 };

static bsm_row groups[BATCH];
static bsm_value sizes[BATCH];

// A rejection here is a mistake in this mod, so it stops the mod where the mistake can be seen.
static int32_t require(int32_t result) {
  if (result < 0)
    __builtin_trap();
  return result;
}

// Market access runs from 0 to 1, and the most that could be gained moves one in a hundred a day.
static int64_t leavers(int64_t size, bsm_value gain) { return size * gain / BSM_ONE / 100; }

BSM_EXPORT(seek_better_markets) {
  const int32_t pop = require(bsm_table(BSM_TEXT("pop")));
  const int32_t seeking = require(bsm_field(BSM_TEXT("pop.seeking_work")));
  const int32_t size = require(bsm_field(BSM_TEXT("pop.size")));
  const int32_t location = require(bsm_field(BSM_TEXT("pop.location")));
  const int32_t access = require(bsm_field(BSM_TEXT("province.market_access")));
  const int32_t destination = require(bsm_field(BSM_TEXT("province.destination")));
  static bsm_row homes[BATCH], destinations[BATCH];
  static bsm_value here[BATCH], there[BATCH];
  static bsm_move_request moves[BATCH];

  int32_t count = 0;
  for (bsm_row from = 0; (count = require(bsm_list_marked(seeking, from, groups, BATCH))) > 0;) {
    from = groups[count - 1] + 1;
    require(bsm_read(size, groups, sizes, count));
    require(bsm_read(location, groups, homes, count));
    require(bsm_read(access, homes, here, count));
    require(bsm_read(destination, homes, destinations, count));
    require(bsm_read(access, destinations, there, count));

    int32_t moving = 0;
    for (int32_t i = 0; i < count; ++i)
      if (destinations[i] != BSM_NO_ROW && there[i] > here[i])
        moves[moving++] =
            (bsm_move_request){groups[i], destinations[i], leavers(sizes[i], there[i] - here[i])};
    require(bsm_move(pop, moves, moving, 0, 0));
  }
}

BSM_EXPORT(count_seekers) {
  const int32_t seeking = require(bsm_field(BSM_TEXT("pop.seeking_work")));
  const int32_t size = require(bsm_field(BSM_TEXT("pop.size")));
  bsm_value total = 0;

  int32_t count = 0;
  for (bsm_row from = 0; (count = require(bsm_list_marked(seeking, from, groups, BATCH))) > 0;) {
    from = groups[count - 1] + 1;
    require(bsm_read(size, groups, sizes, count));
    for (int32_t i = 0; i < count; ++i)
      total += sizes[i];
  }

  const bsm_row world = 0;
  require(bsm_write(require(bsm_field(BSM_TEXT("world.seekers"))), &world, &total, 1));
}
