// What the process that embeds the runtime may do to it.

#include "runtime/include/bsm/runtime.h"
#include "tests/unit/runtime/played_game.h"

#include <doctest/doctest.h>
#include <llvm/ADT/ScopeExit.h>
#include <pthread.h>

#include <cfenv>

using namespace bsm::test;

namespace {

using LoadedBundle = std::unique_ptr<bsm_bundle, decltype(&bsm_bundle_free)>;
using RunningGame = std::unique_ptr<bsm_game, decltype(&bsm_game_free)>;

/// Batches multiply and divide in doubles: on the caller's thread for an action, and on others too for a
/// system.
std::string multiplyingGame() {
  return encodeBundle(
      **CompiledGame({
                         {"project.bsm", "name = Host  portion_rows = 64"},
                         {"schema/s.bsm", "pop = { fields = { a = number  b = number  c = number } }"},
                         {"actions/a.bsm", R"(
make = { on_start = yes  effect = { while = { count = 1000  create_pop = { a = { 1 9000 } } } } }
grow = { scope = pop  every = 1  on_start = yes  effect = { add_b = { value = a  multiply = 1.5  divide = 0.3 } } })"},
                         {"systems/s.bsm", "s = { scope = pop  effect = { add_c = { value = b  multiply = 3  "
                                           "divide = { value = a  modulo = 7 } } } }"},
                         {"orders.commands", ""},
                     })
            .optimised);
}

/// 0 if a call failed.
uint64_t checksumAfterTwoDays(const std::string& bytes) {
  const LoadedBundle bundle(bsm_bundle_load(bytes.data(), bytes.size(), nullptr), bsm_bundle_free);
  const RunningGame game(bsm_game_create(bundle.get(), 0, 3, nullptr), bsm_game_free);
  uint64_t checksum = 0;
  if (bsm_game_step(game.get(), nullptr) && bsm_game_step(game.get(), nullptr))
    bsm_game_checksum(game.get(), &checksum, nullptr);
  return checksum;
}

} // namespace

TEST_CASE("the host's rounding mode changes nothing, and stays as it was with its flags") {
  const std::string bytes = multiplyingGame();
  const uint64_t expected = checksumAfterTwoDays(bytes);
  REQUIRE(expected != 0);
  const llvm::scope_exit restore([] { std::fesetenv(FE_DFL_ENV); });
  for (const int mode : {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(FE_INVALID);
    const uint64_t checksum = checksumAfterTwoDays(bytes);
    const int flags = std::fetestexcept(FE_ALL_EXCEPT);
    CHECK(checksum == expected);
    CHECK(flags == FE_INVALID);
    CHECK(std::fegetround() == mode);
  }
}

#ifdef __GLIBC__
TEST_CASE("the host's floating-point traps do not fire, and stay on") {
  const std::string bytes = multiplyingGame();
  const uint64_t expected = checksumAfterTwoDays(bytes);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_ALL_EXCEPT);
  const uint64_t checksum = checksumAfterTwoDays(bytes);
  const int traps = fedisableexcept(FE_ALL_EXCEPT);
  CHECK(checksum == expected);
  CHECK(traps == FE_ALL_EXCEPT);
}

TEST_CASE("a step fails if its threads cannot start") {
  const std::string bytes = multiplyingGame();
  const LoadedBundle bundle(bsm_bundle_load(bytes.data(), bytes.size(), nullptr), bsm_bundle_free);
  const RunningGame game(bsm_game_create(bundle.get(), 0, 3, nullptr), bsm_game_free);
  const auto setDefaultStack = [](size_t bytes) {
    pthread_attr_t attributes;
    pthread_getattr_default_np(&attributes);
    size_t before = 0;
    pthread_attr_getstacksize(&attributes, &before);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return before;
  };
  const size_t usual = setDefaultStack(size_t{1} << 60);
  bsm_error* error = nullptr;
  const bool stepped = bsm_game_step(game.get(), &error);
  setDefaultStack(usual);
  CHECK_FALSE(stepped);
  CHECK(std::string_view(bsm_error_message(error)).starts_with("cannot start a thread"));
  bsm_error_free(error);
}
#endif
