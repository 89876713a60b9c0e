// What the C mods of these tests share. They tell what they see through the log.
#include <bsm/mod.h>

#define TABLE(name) bsm_table(BSM_TEXT(name))
#define FIELD(name) bsm_field(BSM_TEXT(name))

static bsm_row rows[64];

static inline int32_t append(char* line, int32_t length, int64_t number) {
  if (number < 0)
    line[length++] = '-';
  const uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  if (size >= 10)
    length = append(line, length, (int64_t)(size / 10));
  line[length] = (char)('0' + size % 10);
  return length + 1;
}

static inline void showAll(const char* label, const int64_t* numbers, int32_t count) {
  char line[512];
  int32_t length = 0;
  while (*label)
    line[length++] = *label++;
  line[length++] = ':';
  for (int32_t i = 0; i < count; ++i) {
    line[length++] = ' ';
    length = append(line, length, numbers[i]);
  }
  bsm_log(line, length);
}

static inline void show(const char* label, int64_t number) { showAll(label, &number, 1); }

// Shows what a listing put in `rows`, or its rejection.
static inline void showListed(const char* label, int32_t result) {
  result < 0 ? show(label, result) : showAll(label, rows, result);
}

// The cell, or the rejection.
static inline int64_t get(int32_t field, bsm_row row) {
  const int32_t result = bsm_read(field, &row, &row, 1);
  return result < 0 ? result : row;
}

static inline int32_t set(int32_t field, bsm_row row, bsm_value value) {
  return bsm_write(field, &row, &value, 1);
}

static inline int32_t move(bsm_row row, bsm_row to, int64_t amount) {
  return bsm_move(TABLE("pop"), &(bsm_move_request){row, to, amount}, 1, 0, 0);
}

static inline int64_t parameter(const char* name, int32_t length) {
  bsm_value value = 0;
  const int32_t result = bsm_parameter(name, length, &value);
  return result < 0 ? result : value;
}
