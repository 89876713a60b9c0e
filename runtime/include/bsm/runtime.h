/* The C API of bsm's runtime, for game engines. docs/embedding.md describes it, and samples/engine shows it
 * at work. It is in parts, each of which needs only those above it:
 *
 *   Games       load a bundle, start a game, step it, save it
 *   Columns     read whole tables, with no copy made
 *   Menus       find what the content defines, and get a handle for it
 *   Tooltips    evaluate a formula or a condition, and see why it came out so
 *   Buttons     test a command, preview it, and apply it while the game is paused
 *   Events      show what waits for a player's choice
 *   The host's own changes: columns that the engine computes, and new content
 *
 * Errors. A function that takes `bsm_error** error` can fail. It then returns false or NULL and, unless
 * `error` is NULL, stores an error for the caller to free. A list that is empty is not NULL.
 *
 * Changes. Only bsm_game_step, bsm_game_apply, bsm_game_write_column and bsm_game_swap *change* the world.
 * Nothing else moves the checksum, so each machine of a multiplayer game may ask what it likes.
 *
 * Memory. You free errors, bundles and games. All else belongs to the game, is read-only, and lasts until the
 * game next changes. What is marked as an *answer* also ends when the same function is next called on that
 * game. Text is UTF-8 and ends in a zero.
 *
 * Threads. Games share nothing that changes. Use each from one thread at a time. */
#ifndef BSM_RUNTIME_H
#define BSM_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define BSM_API __attribute__((visibility("default")))
#elif defined(BSM_BUILDING_RUNTIME)
#define BSM_API __declspec(dllexport)
#else
#define BSM_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bsm_error bsm_error;
typedef struct bsm_bundle bsm_bundle;
typedef struct bsm_game bsm_game;

/* ---- Games ---- */

BSM_API const char* bsm_version(void);

BSM_API const char* bsm_error_message(const bsm_error* error);
BSM_API void bsm_error_free(bsm_error* error);

/* Verifies the bytes of a .bsmb file, and keeps no pointer to them. */
BSM_API bsm_bundle* bsm_bundle_load(const void* bytes, size_t size, bsm_error** error);
BSM_API bsm_bundle* bsm_bundle_load_file(const char* path, bsm_error** error);
/* Its games stay usable. */
BSM_API void bsm_bundle_free(bsm_bundle* bundle);

/* `threads` run the systems; 0 is one for each core. The count changes no result. */
BSM_API bsm_game* bsm_game_create(const bsm_bundle* bundle, uint64_t seed, unsigned threads,
                                  bsm_error** error);
BSM_API bsm_game* bsm_game_restore(const bsm_bundle* bundle, const void* save, size_t size, unsigned threads,
                                   bsm_error** error);
BSM_API bsm_game* bsm_game_restore_file(const bsm_bundle* bundle, const char* path, unsigned threads,
                                        bsm_error** error);
BSM_API void bsm_game_free(bsm_game* game);

/* The bytes are an answer. */
BSM_API const void* bsm_game_save(bsm_game* game, size_t* size, bsm_error** error);
/* Replaces the file atomically. */
BSM_API bool bsm_game_save_file(bsm_game* game, const char* path, bsm_error** error);

/* A value is written as in a commands file: a number, `yes` or `no`, an enum value, or a row's id. */
typedef struct {
  const char* name;
  const char* value;
} bsm_argument;

/* Queues a command for the next step, whose report gives its result. A save holds the queue. */
BSM_API bool bsm_game_submit(bsm_game* game, const char* player, const char* type,
                             const bsm_argument* arguments, size_t argument_count, bsm_error** error);

/* Runs the next day. A script's error is no failure: the report lists it. After a failure, such as a lack of
 * memory, the day is half run, and the game refuses all further use. */
BSM_API bool bsm_game_step(bsm_game* game, bsm_error** error);

/* Covers all that a save holds, but for the queued commands. */
BSM_API bool bsm_game_checksum(bsm_game* game, uint64_t* checksum, bsm_error** error);

typedef struct {
  const char* player;
  const char* type;
  /* "ok", "invalid", "observer", "not-controller", "trigger", "ironman" or "taken". */
  const char* result;
} bsm_command_result;

typedef struct {
  /* Such as "arithmetic" or "mod-fuel". */
  const char* kind;
  const char* message;
  const char* file;
  uint32_t line;
  uint32_t column;
  uint64_t count;
} bsm_script_error;

/* An event that waits for the command `choose_option`. bsm_game_events tells more. */
typedef struct {
  const char* country;
  const char* event;
  const char* const* options;
  size_t option_count;
  int64_t timeout_day;
} bsm_waiting_event;

typedef struct {
  int64_t day;
  const bsm_command_result* commands;
  size_t command_count;
  const bsm_script_error* errors;
  size_t error_count;
  const char* const* log;
  size_t log_count;
  /* All that wait now, oldest first. */
  const bsm_waiting_event* waiting;
  size_t waiting_count;
} bsm_report;

/* Of the last step, or of the game's start, with the commands that have been applied since. */
BSM_API const bsm_report* bsm_game_report(bsm_game* game, bsm_error** error);

/* The row of the report's `errors[index]`, such as "country:blue" or "world"; of the first, if its `count` is
 * over 1. */
BSM_API const char* bsm_game_error_row(bsm_game* game, size_t index, bsm_error** error);

/* Why the report's `commands[index]` was refused, or "". */
BSM_API const char* bsm_game_command_reason(bsm_game* game, size_t index, bsm_error** error);

/* ---- Columns ---- */

/* A table is an array of slots in serial order, not all of which hold a row. Slot 0 never does. */
typedef struct {
  size_t slots;
  /* 1 for each slot that holds a row. */
  const uint8_t* live;
  /* A row keeps its serial for life, while its slot may differ after each change. */
  const uint64_t* serials;
} bsm_rows;

typedef enum {
  BSM_NUMBER, /* int64_t: the value times BSM_SCALE */
  BSM_INT,    /* int64_t: the value times BSM_SCALE */
  BSM_BOOL,   /* uint8_t */
  BSM_ENUM,   /* uint32_t: a position in `names` */
  BSM_LINK,   /* uint32_t: a slot of `linked_table`; the link is empty unless that slot is live */
} bsm_type;

enum { BSM_SCALE = 100000 };

typedef struct {
  bsm_type type;
  /* One for each slot of the table. */
  const void* cells;
  const char* const* names;
  size_t name_count;
  const char* linked_table;
} bsm_column;

/* These point into the game's own storage. A keyed field is read with bsm_game_get. */
BSM_API bool bsm_game_rows(bsm_game* game, const char* table, bsm_rows* rows, bsm_error** error);
BSM_API bool bsm_game_column(bsm_game* game, const char* table, const char* field, bsm_column* column,
                             bsm_error** error);

/* The id of the row in a slot, for commands: its name in the setup, or `~` and its serial. */
BSM_API const char* bsm_game_row_id(bsm_game* game, const char* table, size_t slot, bsm_error** error);
/* The slot of the live row with this id. */
BSM_API bool bsm_game_find_row(bsm_game* game, const char* table, const char* id, size_t* slot,
                               bsm_error** error);

/* ---- Menus ----
 *
 * Look a thing up once, and keep its handle:
 *
 *   const bsm_item* income = bsm_game_find(game, BSM_RULE, "country", "income", &error);
 *   bsm_game_evaluate(game, income->handle, row, &value, &error);
 *
 * A handle serves every game of the same bundle. With any other, as after a swap, it gives an error. */

typedef uint64_t bsm_handle; /* 0 is none */

/* A row's serial, which it keeps for life: bsm_rows.serials[slot]. The world's one row is 0. */
typedef int64_t bsm_serial;
enum { BSM_NO_SERIAL = -1 };

typedef struct {
  bsm_type type;
  /* The enum, or the linked table. */
  bsm_handle of;
  /* A number times BSM_SCALE, 0 or 1, the position of an enum value, or a bsm_serial. */
  int64_t raw;
} bsm_datum;

typedef enum {
  BSM_TABLE,
  BSM_ENUMERATION, /* parts: its values */
  BSM_FIELD,
  BSM_COLLECTION, /* a list, or the rows that link to one; `value` is of its members' table */
  BSM_RULE,       /* a named formula or condition, once for each table that it runs on */
  BSM_COMMAND,    /* parts: its parameters. The built-in commands come first */
  BSM_EVENT,      /* parts: its options */
  BSM_MODIFIER,   /* parts: its keys, each with its amount */
  BSM_LANGUAGE,
} bsm_kind;

typedef enum {
  BSM_PLAYABLE = 1,      /* a table whose rows players control */
  BSM_ENGINE_WRITES = 2, /* a field with `writer = engine` */
  BSM_LIST = 4,          /* a collection that scripts add to */
  BSM_CONTROLLED = 8,    /* a parameter whose country the sender must control */
} bsm_flag;

typedef struct {
  const char* name;
  bsm_datum value;
  unsigned flags;
} bsm_part;

typedef struct {
  bsm_handle handle;
  const char* name;
  /* The table whose rows have it, or that it runs on; otherwise 0. */
  bsm_handle table;
  /* Gives the type of a field or a rule, and a field's default. */
  bsm_datum value;
  /* The table or enum that a keyed field is `per`; otherwise 0. */
  bsm_handle key;
  unsigned flags;
  const bsm_part* parts;
  size_t part_count;
} bsm_item;

/* Items last until the game is swapped or freed. `table` is NULL for a kind that needs none. */
BSM_API const bsm_item* bsm_game_list(bsm_game* game, bsm_kind kind, size_t* count, bsm_error** error);
BSM_API const bsm_item* bsm_game_find(bsm_game* game, bsm_kind kind, const char* table, const char* name,
                                      bsm_error** error);
BSM_API const bsm_item* bsm_game_item(bsm_game* game, bsm_handle handle, bsm_error** error);

/* One cell. `key` is a keyed field's row or enum position, and otherwise 0. */
BSM_API bool bsm_game_get(bsm_game* game, bsm_handle field, bsm_serial row, int64_t key, bsm_datum* value,
                          bsm_error** error);

/* An answer: the slots of the members, in order, with which to index their table's columns. */
BSM_API const uint32_t* bsm_game_members(bsm_game* game, bsm_handle collection, bsm_serial owner,
                                         size_t* count, bsm_error** error);

typedef struct {
  bsm_handle modifier;
  /* Times BSM_SCALE. */
  int64_t multiplier;
  /* The day at whose start it ends, or 0 for never. */
  int64_t end_day;
} bsm_active_modifier;

/* An answer: those that a row has. */
BSM_API const bsm_active_modifier* bsm_game_modifiers(bsm_game* game, bsm_handle table, bsm_serial row,
                                                      size_t* count, bsm_error** error);

typedef struct {
  const char* name;
  /* "human", "ai" or "observer". */
  const char* role;
  /* The ids of those that they control. */
  const char* const* countries;
  size_t country_count;
} bsm_player;

/* An answer, by name. */
BSM_API const bsm_player* bsm_game_players(bsm_game* game, size_t* count, bsm_error** error);

/* A value as a command's argument is written: "12.5", "yes", "farmer", a row's id, or "none". */
BSM_API const char* bsm_game_spell(bsm_game* game, bsm_datum value, bsm_error** error);

/* ---- Tooltips ---- */

/* For all later text. A game starts in its first language, which also stands in for a text that is missing.
 */
BSM_API bool bsm_game_set_language(bsm_game* game, const char* language, bsm_error** error);

/* A text that shows no value, such as a menu's label; failing that, the key. */
BSM_API const char* bsm_game_text(bsm_game* game, const char* key, bsm_error** error);

/* Gives a formula's number times BSM_SCALE, or a condition's 0 or 1. A script's error fails the call. */
BSM_API bool bsm_game_evaluate(bsm_game* game, bsm_handle rule, bsm_serial row, int64_t* value,
                               bsm_error** error);

/* The same for a map: fills your array, which has one value for each of the table's bsm_rows.slots. A slot
 * with no row gets 0. So does a row that meets a script's error, which fails the call once the rest are
 * filled. */
BSM_API bool bsm_game_evaluate_column(bsm_game* game, bsm_handle rule, int64_t* values, size_t count,
                                      bsm_error** error);

typedef struct {
  const char* text;
  /* If it is not known, because its path was empty, it counted as 0 or failed its test. */
  bool known;
  bsm_datum value;
} bsm_operand;

/* One line of a tooltip: a test, a step of a formula, or a modifier behind the sum that its parent has read.
 */
typedef struct {
  /* The steps inside a step follow it, one deeper. */
  uint32_t depth;
  /* As the script has it, or the modifier's name. */
  const char* text;
  /* What its `desc` says to players, or NULL. */
  const char* desc;
  bsm_handle modifier;
  /* The one that it ran on. */
  bsm_datum row;
  /* False if a script's error stopped it. */
  bool finished;
  /* Whether a test holds, the running number after a step, or a modifier's share. */
  bsm_datum result;
  /* The values that it read. */
  const bsm_operand* operands;
  size_t operand_count;
  const char* file;
  uint32_t line;
} bsm_step;

/* An answer: the tree that `bsm eval --explain` shows. A condition's ends at the test that decides it. */
BSM_API const bsm_step* bsm_game_explain(bsm_game* game, bsm_handle rule, bsm_serial row, size_t* count,
                                         bsm_error** error);

/* ---- Buttons ----
 *
 * An event's options are commands too: `choose_option`, with the arguments `id` and `option`. The
 * second is of no one enum: it is the name of a bsm_choice. */

/* As bsm_game_submit takes it. */
typedef struct {
  const char* player;
  const char* type;
  const bsm_argument* arguments;
  size_t argument_count;
} bsm_command;

/* Whether it would pass now. This is quick enough for every button in every frame. */
BSM_API bool bsm_game_test(bsm_game* game, const bsm_command* command, bool* passes, bsm_error** error);

typedef struct {
  /* As in bsm_command_result. */
  const char* result;
  /* Why it is refused, or "". */
  const char* reason;
  /* Those of its trigger, if it gets that far, and the one that fails it, or NULL. */
  const bsm_step* steps;
  size_t step_count;
  const bsm_step* failed;
} bsm_verdict;

/* An answer: what would come of it now, and why. */
BSM_API const bsm_verdict* bsm_game_judge(bsm_game* game, const bsm_command* command, bsm_error** error);

typedef enum {
  BSM_SETS,          /* field `item` of `row`, at any `key`, goes from `before` to `after` */
  BSM_JOINS,         /* list `item` of `row` gains the row `after` */
  BSM_LEAVES,        /* ...or loses it */
  BSM_ADDS_MODIFIER, /* `row` gets modifier `item`, times `after`, for `days`; or with 0, for good */
  BSM_REMOVES_MODIFIER,
  BSM_CREATES, /* `row`, which bsm_game_spell can already name */
  BSM_DESTROYS,
  BSM_MOVES,  /* `after` people leave the group `row` for the place `key`; what that changes is inside */
  BSM_FIRES,  /* the event `item`, or with none an action, runs on `row` in `days` */
  BSM_ASKS,   /* event `item` on `row` waits for the country `after`, for `days` at most */
  BSM_CHANCE, /* what is inside has a chance of `after` percent; what follows takes it not to happen */
  BSM_DRAWS,  /* a number from `before` to `after`; what follows takes the one in the middle */
} bsm_change_kind;

typedef struct {
  bsm_change_kind kind;
  /* The changes inside a change follow it, one deeper. */
  uint32_t depth;
  bsm_datum row;
  bsm_handle item;
  /* That of the item or the action, or "". */
  const char* name;
  bsm_datum key;
  bsm_datum before;
  bsm_datum after;
  int64_t days;
} bsm_change;

typedef struct {
  const bsm_change* changes;
  size_t change_count;
  /* Those that it would meet. */
  const bsm_script_error* errors;
  size_t error_count;
  /* There is more than a preview shows. */
  bool cut_short;
} bsm_preview;

/* An answer: what an option or a script's command would change, in order, whether or not its trigger holds.
 * It draws nothing, so it gives no luck away. It fails for a command that is refused before its trigger. */
BSM_API const bsm_preview* bsm_game_preview(bsm_game* game, const bsm_command* command, bsm_error** error);

/* Runs it now, between days. A refusal is no failure. It is added to the report, where a script's errors and
 * log go too. Machines agree if each applies the same commands, in the same order, after the same day. */
BSM_API const bsm_verdict* bsm_game_apply(bsm_game* game, const bsm_command* command, bsm_error** error);

/* ---- Events ---- */

typedef struct {
  /* For `option`. */
  const char* name;
  const char* text;
  bool available;
} bsm_choice;

typedef struct {
  /* From 1, and never given twice in a game. */
  uint64_t id;
  bsm_handle event;
  /* The country that chooses, and the row that it is about. */
  bsm_datum country;
  bsm_datum row;
  /* Its `scope:` names. */
  const bsm_part* saved;
  size_t saved_count;
  /* NULL where it has none. */
  const char* title;
  const char* desc;
  const bsm_choice* choices;
  size_t choice_count;
  int64_t timeout_day;
} bsm_event;

/* An answer: all that wait, oldest first. */
BSM_API const bsm_event* bsm_game_events(bsm_game* game, size_t* count, bsm_error** error);

/* ---- The host's own changes ---- */

/* Copies in a field with `writer = engine`, which is then in the checksum and the save. `cells` are as in
 * bsm_column, one for each slot, and `key` is as for bsm_game_get. If a live row's cell does not fit the
 * field, it fails and writes nothing. */
BSM_API bool bsm_game_write_column(bsm_game* game, bsm_handle field, int64_t key, const void* cells,
                                   size_t count, bsm_error** error);

/* Something that a migration could not carry over. */
typedef struct {
  const char* kind;
  const char* name;
  uint64_t count;
  const char* reason;
} bsm_loss;

/* As bsm_game_restore, but the save may be of other content of the same game. */
BSM_API bsm_game* bsm_game_migrate(const bsm_bundle* bundle, const void* save, size_t size, unsigned threads,
                                   bsm_error** error);
/* Migrates a running game to another bundle. Look your handles up again. If it fails, the game is as it was.
 */
BSM_API bool bsm_game_swap(bsm_game* game, const bsm_bundle* bundle, bsm_error** error);
/* An answer: those of the game's last migration or swap. */
BSM_API const bsm_loss* bsm_game_losses(bsm_game* game, size_t* count, bsm_error** error);

#ifdef __cplusplus
}
#endif

#endif
