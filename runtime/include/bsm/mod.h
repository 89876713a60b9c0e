/* The imports that bsm gives a wasm mod, version 1. docs/wasm.md describes them.
 *
 *   clang --target=wasm32 -O2 -nostdlib -Wl,--no-entry -I BSM/include mod.c -o mod.wasm
 *
 * A negative result is a bsm_rejection: the request has had no effect on the world, and the call goes on. */
#ifndef BSM_MOD_H
#define BSM_MOD_H

#include <stdint.h>

#define BSM_IMPORT_MODULE "bsm_v1"

#ifdef __wasm__
#define BSM_IMPORT(name) __attribute__((import_module(BSM_IMPORT_MODULE), import_name(#name))) bsm_##name
#define BSM_EXPORT(name) __attribute__((export_name(#name))) void name(void)
#else
#define BSM_IMPORT(name) bsm_##name
#define BSM_EXPORT(name) void name(void)
#endif

/* A string literal as the two arguments that text takes: bsm_field(BSM_TEXT("pop.size")). */
#define BSM_TEXT(literal) "" literal, (int32_t)(sizeof(literal) - 1)

#ifdef __cplusplus
extern "C" {
#endif

/* A row's serial number in its table. The world's is 0. */
typedef int64_t bsm_row;

/* A cell: a count of 0.00001 for a number, the whole number for an int, 0 or 1 for a marker, the position of
 * an enum value, and a bsm_row or BSM_NO_ROW for a link. */
typedef int64_t bsm_value;

enum { BSM_NO_ROW = -1, BSM_ONE = 100000 };

enum bsm_rejection {
  BSM_UNKNOWN_NAME = -2,     /* nothing of that kind has the name */
  BSM_BAD_HANDLE = -3,       /* no such table, field or collection, or one of the wrong kind */
  BSM_BAD_POINTER = -4,      /* a count is negative, or an array is misaligned or not inside the memory */
  BSM_BAD_ROW = -5,          /* a row is not live */
  BSM_BAD_VALUE = -6,        /* a value is outside its range */
  BSM_UNDECLARED = -7,       /* a system used a field that is not in its `reads` or `writes` */
  BSM_OUTSIDE_PORTION = -8,  /* a system listed, wrote or moved rows that are not in its portion */
  BSM_PENDING_WRITE = -9,    /* the call has written the field that the listing depends on */
  BSM_NOT_IN_SYSTEM = -10,   /* a system cannot do this */
  BSM_TOO_MANY_TIMERS = -11, /* the `timers` limit is reached */
  BSM_READ_ONLY = -12,       /* only the engine writes the field */
};

/* `amount` people of the group `row` go to the place `to`. */
typedef struct {
  bsm_row row;
  bsm_row to;
  int64_t amount;
} bsm_move_request;

/* A trait that the movers take on. */
typedef struct {
  int64_t field;
  bsm_value value;
} bsm_trait;

/* Handles, which hold for one call. Fields and collections are named with their table: "pop.size". */
int32_t BSM_IMPORT(table)(const char* name, int32_t length);
int32_t BSM_IMPORT(field)(const char* name, int32_t length);
int32_t BSM_IMPORT(collection)(const char* name, int32_t length);
/* The position of a value of the field's enum. */
int32_t BSM_IMPORT(enum_value)(int32_t field, const char* name, int32_t length);
/* The live row that has this name in setup/. */
bsm_row BSM_IMPORT(find_row)(int32_t table, const char* name, int32_t length);

/* Each lists up to `capacity` live rows in serial order, starting at the serial `from`, and returns how many.
 * To go on, pass the last row plus one. In a system, its own table means its portion. */
int32_t BSM_IMPORT(list_rows)(int32_t table, bsm_row from, bsm_row* rows, int32_t capacity);
int32_t BSM_IMPORT(list_marked)(int32_t marker, bsm_row from, bsm_row* rows, int32_t capacity);
int32_t BSM_IMPORT(list_members)(int32_t collection, bsm_row owner, bsm_row from, bsm_row* rows,
                                 int32_t capacity);

/* Reads the field on each row; BSM_NO_ROW reads as 0 or as an empty link. To follow a link, read it and pass
 * the values as the next rows. `values` may be `rows`. */
int32_t BSM_IMPORT(read)(int32_t field, const bsm_row* rows, bsm_value* values, int32_t count);
int32_t BSM_IMPORT(write)(int32_t field, const bsm_row* rows, const bsm_value* values, int32_t count);

/* A keyed field is read and written one key at a time. A key is a row, or the position of an enum value, and
 * bsm_key finds it by its name. The key BSM_NO_ROW reads as a row of that value does. */
bsm_value BSM_IMPORT(key)(int32_t field, const char* name, int32_t length);
int32_t BSM_IMPORT(read_keyed)(int32_t field, bsm_value key, const bsm_row* rows, bsm_value* values,
                               int32_t count);
int32_t BSM_IMPORT(write_keyed)(int32_t field, bsm_value key, const bsm_row* rows, const bsm_value* values,
                                int32_t count);

/* Requests moves of the table's groups, all with the same changes of traits. */
int32_t BSM_IMPORT(move)(int32_t table, const bsm_move_request* moves, int32_t count, const bsm_trait* traits,
                         int32_t trait_count);

/* A command's parameter, or a timer's "row" or "value". */
int32_t BSM_IMPORT(parameter)(const char* name, int32_t length, bsm_value* value);
/* Calls one of this module's `timer` exports in `days` days, at least 1, unless `row` is destroyed first. */
int32_t BSM_IMPORT(start_timer)(const char* name, int32_t length, bsm_row row, int64_t days, int64_t value);
/* Runs a script action on `row` when this call has returned. */
int32_t BSM_IMPORT(fire_action)(const char* name, int32_t length, bsm_row row);

int64_t BSM_IMPORT(day)(void);
/* A whole number from 0 to `bound` - 1. */
int64_t BSM_IMPORT(random)(int64_t bound);
int32_t BSM_IMPORT(log)(const char* text, int32_t length);

#ifdef __cplusplus
}
#endif

#endif
