// A text game on any bundle, through the C API alone. It reads a line at a time; `help` lists what it takes.
// Only measureDistances() knows a name of the content, samples/realm. All else comes from the menus.

#include <bsm/runtime.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMostWords = 32, kLongestLine = 1024 };

static const char* const kPlayer = "player";
static const char* bundlePath;
static bsm_game* game;
static bsm_error* error;

// Says why a call has failed. Most failures are a player's typing, so the game goes on.
static bool ok(bool succeeded) {
  if (!succeeded) {
    printf("error: %s\n", bsm_error_message(error));
    bsm_error_free(error);
    error = NULL;
  }
  return succeeded;
}

static void* allocate(size_t count, size_t size) {
  void* memory = calloc(count, size);
  if (!memory)
    abort();
  return memory;
}

// ---- Names and values ----

static const char* spell(bsm_datum value) { return bsm_game_spell(game, value, NULL); }
static const char* nameOf(bsm_handle handle) { return bsm_game_item(game, handle, NULL)->name; }

static bsm_rows rowsOf(const char* table) {
  bsm_rows rows = {0};
  bsm_game_rows(game, table, &rows, NULL);
  return rows;
}

static bool findRow(const char* table, const char* id, bsm_serial* row) {
  size_t slot = 0;
  if (!ok(bsm_game_find_row(game, table, id, &slot, &error)))
    return false;
  *row = (bsm_serial)rowsOf(table).serials[slot];
  return true;
}

// The id of the player's country, or NULL.
static const char* ownCountry(void) {
  size_t count = 0;
  const bsm_player* players = bsm_game_players(game, &count, NULL);
  for (size_t i = 0; i < count; ++i)
    if (strcmp(players[i].name, kPlayer) == 0 && players[i].country_count > 0)
      return players[i].countries[0];
  return NULL;
}

// ---- A native system ----

// Writes `province.distance`: the steps from the owner's capital, through the owner's land.
static void measureDistances(void) {
  const bsm_item* distance = bsm_game_find(game, BSM_FIELD, "province", "distance", NULL);
  const bsm_item* neighbor = bsm_game_find(game, BSM_COLLECTION, "province", "neighbor", NULL);
  bsm_column capitalColumn;
  bsm_column ownerColumn;
  if (!distance || !neighbor || !bsm_game_column(game, "country", "capital", &capitalColumn, NULL) ||
      !bsm_game_column(game, "province", "owner", &ownerColumn, NULL))
    return;
  const uint32_t* capital = capitalColumn.cells;
  const uint32_t* owner = ownerColumn.cells;
  const bsm_rows countries = rowsOf("country");
  const bsm_rows provinces = rowsOf("province");

  int64_t* steps = allocate(provinces.slots, sizeof *steps);
  bool* reached = allocate(provinces.slots, sizeof *reached);
  uint32_t* queue = allocate(provinces.slots, sizeof *queue);
  size_t queued = 0;
  for (size_t country = 0; country < countries.slots; ++country) {
    if (provinces.live[capital[country]] && !reached[capital[country]]) {
      reached[capital[country]] = true;
      queue[queued++] = capital[country];
    }
  }
  for (size_t done = 0; done < queued; ++done) {
    const uint32_t from = queue[done];
    size_t count = 0;
    const uint32_t* next =
        bsm_game_members(game, neighbor->handle, (bsm_serial)provinces.serials[from], &count, NULL);
    for (size_t i = 0; i < count; ++i) {
      if (!reached[next[i]] && owner[next[i]] == owner[from]) {
        reached[next[i]] = true;
        steps[next[i]] = steps[from] + BSM_SCALE;
        queue[queued++] = next[i];
      }
    }
  }
  ok(bsm_game_write_column(game, distance->handle, 0, steps, provinces.slots, &error));
  free(steps);
  free(reached);
  free(queue);
}

// ---- Looking ----

static void printField(const bsm_item* field, bsm_serial row) {
  bsm_datum value;
  printf("  %s:", field->name);
  if (!field->key && ok(bsm_game_get(game, field->handle, row, 0, &value, &error)))
    printf(" %s", spell(value));
  const bsm_item* keys = field->key ? bsm_game_item(game, field->key, NULL) : NULL;
  // The keys are an enum's values, or a table's rows.
  const bsm_rows rows = keys && keys->part_count == 0 ? rowsOf(keys->name) : (bsm_rows){0};
  for (size_t i = 0; keys && i < keys->part_count + rows.slots; ++i) {
    const bsm_datum key =
        rows.slots ? (bsm_datum){BSM_LINK, field->key, (bsm_serial)rows.serials[i]} : keys->parts[i].value;
    if ((!rows.slots || rows.live[i]) && ok(bsm_game_get(game, field->handle, row, key.raw, &value, &error)))
      printf(" %s=%s", spell(key), spell(value));
  }
  puts("");
}

static void printList(const bsm_item* list, bsm_serial row) {
  size_t count = 0;
  const uint32_t* members = bsm_game_members(game, list->handle, row, &count, NULL);
  printf("  %s:", list->name);
  for (size_t i = 0; i < count; ++i)
    printf(" %s", bsm_game_row_id(game, nameOf(list->value.of), members[i], NULL));
  puts("");
}

static void show(char** words) {
  bsm_serial row = 0;
  if (!findRow(words[0], words[1], &row))
    return;
  const bsm_handle table = bsm_game_find(game, BSM_TABLE, NULL, words[0], NULL)->handle;
  puts(bsm_game_text(game, words[1], NULL));
  size_t count = 0;
  const bsm_item* fields = bsm_game_list(game, BSM_FIELD, &count, NULL);
  for (size_t i = 0; i < count; ++i)
    if (fields[i].table == table)
      printField(&fields[i], row);
  const bsm_item* collections = bsm_game_list(game, BSM_COLLECTION, &count, NULL);
  for (size_t i = 0; i < count; ++i)
    if (collections[i].table == table && (collections[i].flags & BSM_LIST))
      printList(&collections[i], row);
  const bsm_active_modifier* active = bsm_game_modifiers(game, table, row, &count, NULL);
  for (size_t i = 0; i < count; ++i)
    printf("  modifier %s, until day %" PRId64 "\n", nameOf(active[i].modifier), active[i].end_day);
}

static void menu(char** words) {
  (void)words;
  size_t count = 0;
  const bsm_item* commands = bsm_game_list(game, BSM_COMMAND, &count, NULL);
  for (size_t i = 0; i < count; ++i) {
    printf("order %s", commands[i].name);
    for (size_t at = 0; at < commands[i].part_count; ++at)
      if (!(commands[i].parts[at].flags & BSM_CONTROLLED))
        printf(" %s=", commands[i].parts[at].name);
    puts("");
  }
  const bsm_item* rules = bsm_game_list(game, BSM_RULE, &count, &error);
  for (size_t i = 0; ok(rules) && i < count; ++i)
    printf("why %s ROW %s\n", nameOf(rules[i].table), rules[i].name);
}

// A player reads a step's `desc` where it has one, and is spared what is inside it, but for modifiers.
static void printSteps(const bsm_step* steps, size_t count) {
  uint32_t hiddenBelow = UINT32_MAX;
  for (const bsm_step* step = steps; step < steps + count; ++step) {
    if (step->depth <= hiddenBelow)
      hiddenBelow = step->desc ? step->depth : UINT32_MAX;
    else if (!step->modifier && !step->desc)
      continue;
    printf("  %*s%s: %s\n", 2 * (int)step->depth, "", step->desc ? step->desc : step->text,
           step->finished ? spell(step->result) : "?");
  }
}

static void why(char** words) {
  const bsm_item* rule = bsm_game_find(game, BSM_RULE, words[0], words[2], &error);
  bsm_serial row = 0;
  if (!ok(rule) || !findRow(words[0], words[1], &row))
    return;
  bsm_datum value = rule->value;
  if (ok(bsm_game_evaluate(game, rule->handle, row, &value.raw, &error)))
    printf("%s is %s\n", rule->name, spell(value));
  size_t count = 0;
  const bsm_step* steps = bsm_game_explain(game, rule->handle, row, &count, &error);
  if (ok(steps))
    printSteps(steps, count);
}

static void map(char** words) {
  const bsm_item* rule = bsm_game_find(game, BSM_RULE, words[0], words[1], &error);
  if (!ok(rule))
    return;
  const bsm_rows rows = rowsOf(words[0]);
  int64_t* values = allocate(rows.slots, sizeof *values);
  ok(bsm_game_evaluate_column(game, rule->handle, values, rows.slots, &error));
  for (size_t slot = 0; slot < rows.slots; ++slot)
    if (rows.live[slot])
      printf("  %s: %s\n", bsm_game_text(game, bsm_game_row_id(game, words[0], slot, NULL), NULL),
             spell((bsm_datum){rule->value.type, 0, values[slot]}));
  free(values);
}

// ---- Orders ----

// From `TYPE NAME=VALUE...`. The player's own country is filled in.
static bsm_command readCommand(char** words, bsm_argument* arguments) {
  bsm_command command = {kPlayer, words[0], arguments, 0};
  while (*++words) {
    char* sign = strchr(*words, '=');
    if (sign)
      *sign = 0;
    arguments[command.argument_count++] = (bsm_argument){*words, sign ? sign + 1 : ""};
  }
  const bsm_item* type = bsm_game_find(game, BSM_COMMAND, NULL, command.type, NULL);
  const char* country = ownCountry();
  for (size_t i = 0; type && country && i < type->part_count; ++i)
    if (type->parts[i].flags & BSM_CONTROLLED)
      arguments[command.argument_count++] = (bsm_argument){type->parts[i].name, country};
  return command;
}

static void printChange(const bsm_change* change) {
  const char* row = spell(change->row);
  const char* before = spell(change->before);
  const char* after = spell(change->after);
  printf("  %*s", 2 * (int)change->depth, "");
  switch (change->kind) {
  case BSM_SETS:
    printf(change->key.of ? "%s: %s(%s)" : "%s: %s", row, change->name, spell(change->key));
    printf(" %s -> %s\n", before, after);
    break;
  case BSM_JOINS: printf("%s: %s gains %s\n", row, change->name, after); break;
  case BSM_LEAVES: printf("%s: %s loses %s\n", row, change->name, after); break;
  case BSM_ADDS_MODIFIER:
    printf(change->days ? "%s: gets %s for %" PRId64 " days\n" : "%s: gets %s\n", row, change->name,
           change->days);
    break;
  case BSM_REMOVES_MODIFIER: printf("%s: loses %s\n", row, change->name); break;
  case BSM_CREATES: printf("a new %s, %s\n", nameOf(change->row.of), row); break;
  case BSM_DESTROYS: printf("%s is gone\n", row); break;
  case BSM_MOVES: printf("%s of %s move to %s:\n", after, row, spell(change->key)); break;
  case BSM_FIRES: printf("%s: %s in %" PRId64 " days\n", row, change->name, change->days); break;
  case BSM_ASKS: printf("%s must answer %s\n", after, change->name); break;
  case BSM_CHANCE: printf("%s%% chance:\n", after); break;
  case BSM_DRAWS: printf("by luck, %s to %s\n", before, after); break;
  }
}

static void printPreview(const bsm_command* command) {
  const bsm_preview* preview = bsm_game_preview(game, command, &error);
  if (!ok(preview))
    return;
  for (size_t i = 0; i < preview->change_count; ++i)
    printChange(&preview->changes[i]);
  if (preview->cut_short)
    puts("  and more");
}

static void printVerdict(const bsm_verdict* verdict) {
  if (!ok(verdict))
    return;
  if (*verdict->reason)
    printf("refused: %s\n",
           verdict->failed && verdict->failed->desc ? verdict->failed->desc : verdict->reason);
  else
    puts("ok");
}

// What a button's tooltip would show.
static void consider(char** words) {
  bsm_argument arguments[kMostWords];
  const bsm_command command = readCommand(words, arguments);
  const bsm_verdict* verdict = bsm_game_judge(game, &command, &error);
  printVerdict(verdict);
  if (verdict && (verdict->step_count > 0 || !*verdict->reason)) {
    printSteps(verdict->steps, verdict->step_count);
    puts("it would change:");
    printPreview(&command);
  }
}

static void events(char** words) {
  (void)words;
  size_t count = 0;
  const bsm_event* waiting = bsm_game_events(game, &count, &error);
  for (size_t i = 0; ok(waiting) && i < count; ++i) {
    const bsm_event* event = &waiting[i];
    printf("event %" PRIu64 ", on %s: %s\n", event->id, spell(event->row),
           event->title ? event->title : nameOf(event->event));
    if (event->desc)
      printf("  %s\n", event->desc);
    for (const bsm_choice* choice = event->choices; choice < event->choices + event->choice_count; ++choice)
      printf("  [%s] %s%s\n", choice->name, choice->text, choice->available ? "" : " (not available)");
  }
}

static void order(char** words) {
  bsm_argument arguments[kMostWords];
  const bsm_command command = readCommand(words, arguments);
  printVerdict(bsm_game_apply(game, &command, &error));
}

static void play(char** words) {
  const bsm_argument country = {"country", words[0]};
  printVerdict(bsm_game_apply(game, &(bsm_command){kPlayer, "choose_country", &country, 1}, &error));
  events(NULL);
}

static void peek(char** words) {
  const bsm_argument choice[] = {{"id", words[0]}, {"option", words[1]}};
  printPreview(&(bsm_command){kPlayer, "choose_option", choice, 2});
}

static void answer(char** words) {
  const bsm_argument choice[] = {{"id", words[0]}, {"option", words[1]}};
  printVerdict(bsm_game_apply(game, &(bsm_command){kPlayer, "choose_option", choice, 2}, &error));
}

// ---- Time, saves and content ----

// It pauses early for a new event.
static void pass(char** words) {
  const bsm_report* report = bsm_game_report(game, NULL);
  for (long left = strtol(words[0], NULL, 10); left > 0; --left) {
    const size_t waiting = report->waiting_count;
    if (!ok(bsm_game_step(game, &error)))
      exit(EXIT_FAILURE);
    measureDistances();
    report = bsm_game_report(game, NULL);
    for (size_t i = 0; i < report->error_count; ++i)
      printf("%s:%" PRIu32 ": %s, on %s\n", report->errors[i].file, report->errors[i].line,
             report->errors[i].message, bsm_game_error_row(game, i, NULL));
    if (report->waiting_count > waiting)
      break;
  }
  printf("day %" PRId64 "\n", report->day);
  events(NULL);
}

static void language(char** words) { ok(bsm_game_set_language(game, words[0], &error)); }

static void save(char** words) {
  uint64_t checksum = 0;
  if (ok(bsm_game_save_file(game, words[0], &error)) && ok(bsm_game_checksum(game, &checksum, &error)))
    printf("saved %016" PRIx64 "\n", checksum);
}

static void reload(char** words) {
  bsm_bundle* bundle = bsm_bundle_load_file(words[0] ? words[0] : bundlePath, &error);
  if (ok(bundle) && ok(bsm_game_swap(game, bundle, &error))) {
    size_t count = 0;
    const bsm_loss* losses = bsm_game_losses(game, &count, NULL);
    puts("reloaded");
    for (size_t i = 0; i < count; ++i)
      printf("  lost %s %s (%" PRIu64 ")\n", losses[i].kind, losses[i].name, losses[i].count);
    measureDistances();
  }
  bsm_bundle_free(bundle);
}

// ---- The prompt ----

static const struct Verb {
  const char* name;
  size_t fewestWords;
  void (*run)(char** words);
  const char* usage;
} kVerbs[] = {
    {"play", 1, play, "COUNTRY: take a country"},
    {"menu", 0, menu, ": list the orders, and the numbers that can be explained"},
    {"show", 2, show, "TABLE ROW: its fields, lists and modifiers"},
    {"why", 3, why, "TABLE ROW RULE: a number's tooltip"},
    {"map", 2, map, "TABLE RULE: that number on every row"},
    {"consider", 1, consider, "ORDER NAME=VALUE...: whether it would pass, and what it would change"},
    {"order", 1, order, "ORDER NAME=VALUE...: give it now"},
    {"events", 0, events, ": those that wait"},
    {"peek", 2, peek, "EVENT OPTION: what it would change"},
    {"answer", 2, answer, "EVENT OPTION: choose it"},
    {"wait", 1, pass, "DAYS: let them pass, until there is a new event"},
    {"language", 1, language, "NAME: of the game's texts"},
    {"save", 1, save, "FILE: for `engine BUNDLE FILE` to resume"},
    {"reload", 0, reload, "[BUNDLE]: go on with content that has changed"},
};

static void obey(char** words, size_t count) {
  const struct Verb* end = kVerbs + sizeof kVerbs / sizeof *kVerbs;
  for (const struct Verb* verb = kVerbs; verb < end; ++verb) {
    if (strcmp(words[0], verb->name) == 0 && count > verb->fewestWords) {
      verb->run(words + 1);
      return;
    }
  }
  for (const struct Verb* verb = kVerbs; verb < end; ++verb)
    printf("%s%s%s\n", verb->name, *verb->usage == ':' ? "" : " ", verb->usage);
  puts("quit");
}

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    fputs("usage: engine BUNDLE [SAVE]\n", stderr);
    return EXIT_FAILURE;
  }
  bundlePath = argv[1];
  bsm_bundle* bundle = bsm_bundle_load_file(bundlePath, &error);
  if (bundle)
    game = argc == 3 ? bsm_game_restore_file(bundle, argv[2], /*threads=*/0, &error)
                     : bsm_game_create(bundle, /*seed=*/0, /*threads=*/0, &error);
  bsm_bundle_free(bundle);
  if (!ok(game))
    return EXIT_FAILURE;
  measureDistances();

  fputs("Type `help`, or `play` and a country.\n", stderr);
  char line[kLongestLine];
  while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
    char* words[kMostWords + 1] = {0};
    size_t count = 0;
    for (char* word = strtok(line, " \t\r\n"); word && count < kMostWords; word = strtok(NULL, " \t\r\n"))
      words[count++] = word;
    if (count > 0 && strcmp(words[0], "quit") == 0)
      break;
    if (count > 0)
      obey(words, count);
  }
  bsm_game_free(game);
  return EXIT_SUCCESS;
}
