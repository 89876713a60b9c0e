#include "backend/compile.h"
#include "frontend/workspace.h"
#include "runtime/game.h"
#include "runtime/wasm/module.h"
#include "support/failure.h"

#include <doctest/doctest.h>

#include <random>

namespace bsm {

TEST_CASE("a damaged module is refused when it is checked, or else it runs") {
  const std::string game = BSM_SOURCE_DIR "/tests/fixtures/game";
  Workspace workspace({.path = game, .mods = {game + "/mods/host"}});
  workspace.check();
  const Bundle sound = compile(workspace).bundle;

  std::mt19937 random(1);
  int refused = 0;
  int ran = 0;
  for (int round = 0; round < 600; ++round) {
    Bundle bundle = sound;
    std::string& binary = bundle.modules.front().binary;
    const size_t at = random() % binary.size();
    binary[at] = static_cast<char>(round % 2 == 0 ? random() : binary[at] + 1);
    try {
      const wasm::Module module = wasm::Module::fromBinary(binary);
      module.requireEntry("copy");
      module.requireEntry("later");
    } catch (const Failure&) {
      ++refused;
      continue;
    }
    Game running(std::make_shared<VerifiedBundle>(std::move(bundle)), {.threads = 1});
    for (int day = 0; day < 2; ++day)
      running.step();
    ++ran;
  }
  CHECK(refused > 100);
  CHECK(ran > 20);
}

} // namespace bsm
