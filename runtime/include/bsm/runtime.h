/* The C API of bsm's runtime, for game engines. docs/embedding.md describes it.
 *
 * A function that takes `bsm_error** error` can fail. It then returns false or NULL and, unless `error` is
 * NULL, stores an error for the caller to free. Text is UTF-8 and ends in a zero.
 *
 * Games share nothing that changes. Use each from one thread at a time. */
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

/* The bytes last until the game is next saved, stepped or freed. */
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

/* An event that waits for the command `choose_option`. */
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

/* Of the last step, or of the game's start. It lasts until the next step. */
BSM_API const bsm_report* bsm_game_report(bsm_game* game, bsm_error** error);

/* The row of the report's `errors[index]`, such as "country:blue" or "world"; of the first, if its `count` is
 * over 1. It lasts until the next step. */
BSM_API const char* bsm_game_error_row(bsm_game* game, size_t index, bsm_error** error);

/* A table is an array of slots in serial order, not all of which hold a row. Slot 0 never does. */
typedef struct {
  size_t slots;
  /* 1 for each slot that holds a row. */
  const uint8_t* live;
  /* A row keeps its serial for life, while its slot may change with each step. */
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

/* These point into the game's own storage, until the next step. */
BSM_API bool bsm_game_rows(bsm_game* game, const char* table, bsm_rows* rows, bsm_error** error);
BSM_API bool bsm_game_column(bsm_game* game, const char* table, const char* field, bsm_column* column,
                             bsm_error** error);

/* The id of the row in a slot, for commands: its name in the setup, or `~` and its serial. The text lasts
 * until the next step. */
BSM_API const char* bsm_game_row_id(bsm_game* game, const char* table, size_t slot, bsm_error** error);
/* The slot of the live row with this id. */
BSM_API bool bsm_game_find_row(bsm_game* game, const char* table, const char* id, size_t* slot,
                               bsm_error** error);

#ifdef __cplusplus
}
#endif

#endif
