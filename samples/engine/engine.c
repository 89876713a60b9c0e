// The smallest engine: plays a year of Hearth as one country, shows the treasuries, and saves.

#include <bsm/runtime.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bsm_error* error;

static void require(bool succeeded) {
  if (!succeeded) {
    fprintf(stderr, "engine: %s\n", bsm_error_message(error));
    exit(EXIT_FAILURE);
  }
}

// A real engine would open a window here. This one takes each event's first option.
static void answer(bsm_game* game, const bsm_waiting_event* waiting) {
  if (waiting->option_count == 0)
    return;
  printf("  %s: %s\n", waiting->event, waiting->options[0]);
  const bsm_argument choice[] = {
      {"country", waiting->country}, {"event", waiting->event}, {"option", waiting->options[0]}};
  require(bsm_game_submit(game, "player", "choose_option", choice, 3, &error));
}

static void playDay(bsm_game* game) {
  require(bsm_game_step(game, &error));
  const bsm_report* report = bsm_game_report(game, &error);
  require(report);
  for (size_t i = 0; i < report->command_count; ++i)
    printf("day %" PRId64 ": %s is %s\n", report->day, report->commands[i].type, report->commands[i].result);
  for (size_t i = 0; i < report->error_count; ++i)
    printf("%s:%" PRIu32 ": %s, on %s\n", report->errors[i].file, report->errors[i].line,
           report->errors[i].message, bsm_game_error_row(game, i, &error));
  for (size_t i = 0; i < report->waiting_count; ++i)
    answer(game, &report->waiting[i]);
}

static void showTreasuries(bsm_game* game) {
  bsm_rows countries;
  bsm_column gold;
  require(bsm_game_rows(game, "country", &countries, &error));
  require(bsm_game_column(game, "country", "gold", &gold, &error));
  for (size_t slot = 0; slot < countries.slots; ++slot) {
    if (!countries.live[slot])
      continue;
    const char* name = bsm_game_row_id(game, "country", slot, &error);
    require(name);
    printf("%s has %" PRId64 " gold\n", name, ((const int64_t*)gold.cells)[slot] / BSM_SCALE);
  }
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: engine BUNDLE COUNTRY SAVE\n", stderr);
    return EXIT_FAILURE;
  }
  bsm_bundle* bundle = bsm_bundle_load_file(argv[1], &error);
  require(bundle);
  bsm_game* game = bsm_game_create(bundle, /*seed=*/0, /*threads=*/0, &error);
  require(game);

  const bsm_argument country = {"country", argv[2]};
  require(bsm_game_submit(game, "player", "choose_country", &country, 1, &error));
  for (int day = 0; day < 365; ++day)
    playDay(game);
  showTreasuries(game);
  require(bsm_game_save_file(game, argv[3], &error));

  bsm_game_free(game);
  bsm_bundle_free(bundle);
  return EXIT_SUCCESS;
}
