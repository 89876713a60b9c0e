// rounding_host BUNDLE: fails if the host's floating-point modes change a game, or a game changes them.

#include <bsm/runtime.h>
#include <stdlib.h>
#include <xmmintrin.h>

static uint64_t play(const char* path, unsigned modes) {
  _mm_setcsr(modes);
  bsm_bundle* bundle = bsm_bundle_load_file(path, NULL);
  bsm_game* game = bundle ? bsm_game_create(bundle, /*seed=*/1, /*threads=*/1, NULL) : NULL;
  for (int day = 0; day < 100; ++day)
    if (!game || !bsm_game_step(game, NULL) || _mm_getcsr() != modes)
      exit(EXIT_FAILURE);
  uint64_t checksum = 0;
  if (!bsm_game_checksum(game, &checksum, NULL))
    exit(EXIT_FAILURE);
  return checksum;
}

int main(int argc, char** argv) {
  // The second game traps every inexact result.
  return argc != 2 ||
         play(argv[1], _MM_MASK_MASK) != play(argv[1], (_MM_MASK_MASK & ~_MM_MASK_INEXACT) | _MM_ROUND_UP);
}
