#include "cli/init/templates.h"

namespace bsm {
namespace {

constexpr Template kGame[] = {
    {"project.bsm", R"(name = "<name>"
version = "0.1"
)"},
    {"schema/world.bsm", R"(# The tables of the game, and their fields.

country = {
    playable = yes
    fields = { gold = number }
    collections = { owned_province = province.owner }
}

province = {
    fields = { owner = country  farms = int }
}
)"},
    {"setup/world.bsm", R"(# The rows that a new game starts with.

country = {
    red = { gold = 10 }
    blue = { gold = 40 }
}

province = {
    hills = { owner = red  farms = 1 }
    meadow = { owner = red  farms = 4 }
    coast = { owner = blue  farms = 2 }
}
)"},
    {"formulas/economy.bsm", R"(# What a country collects in a month.
income = {
    scope = country
    every_owned_province = { add = farms }
    multiply = 2
}
)"},
    {"actions/month.bsm", R"(payday = {
    scope = country
    every = 30
    effect = { add_gold = income }
}
)"},
    {"tests/economy.bsm", R"(farms_pay_each_month = {
    advance = 30
    expect = { country:red.gold = 20 }
}
)"},
};

constexpr Template kMod[] = {
    {"mod.bsm", R"(name = "<name>"
version = "0.1"
game = "<game>"
)"},
    {"schema/<name>.bsm", R"(# A mod's schema merges with the game's.
world = { fields = { <name>_festivals = int } }
)"},
    {"events/<name>.bsm", R"(<name>_festival.1 = {
    every = 10
    immediate = {
        add_<name>_festivals = 1
        log = "A festival is held."
    }
}
)"},
    {"tests/<name>.bsm", R"(<name>_holds_festivals = {
    advance = 20
    expect = { <name>_festivals = 2 }
}
)"},
};

constexpr Template kLintSetUp[] = {
    {"lint.bsm", R"(game = <game>

# A name that starts with one of these is the mod's own, so it is checked even where the game is not installed.
# prefixes = { <name> }

languages = { english }
)"},
    {"<repository>/.github/workflows/bsm.yml",
     R"(# Set the repository's variable BSM_PACKAGE_URL to the address of bsm's package for Linux.
name: bsm
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
      - name: Install bsm
        env:
          URL: ${{ vars.BSM_PACKAGE_URL }}
        run: |
          curl --fail --location "$URL" | tar -xz -C "$RUNNER_TEMP" --strip-components=1
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - env:
          MOD: "./<folder>"
        run: bsm check "$MOD" --no-base --format github
)"},
};

} // namespace

std::span<const Template> gameTemplates() { return kGame; }
std::span<const Template> modTemplates() { return kMod; }
std::span<const Template> lintTemplates() { return kLintSetUp; }

} // namespace bsm
