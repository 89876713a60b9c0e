#pragma once

#include "runtime/report.h"

#include <map>

namespace bsm {

/// The player who controls every country that no human does.
inline constexpr std::string_view kAiPlayer = "ai";

/// Countries are given by their serials, and may have been destroyed.
struct Players {
  struct Player {
    PlayerRole role = PlayerRole::Human;
    /// Every country that they have controlled, ascending.
    std::vector<uint64_t> countries;
  };

  std::map<std::string, Player, std::less<>> byName{{std::string(kAiPlayer), {PlayerRole::Ai}}};
  /// The human who controls each country that one does.
  std::map<uint64_t, std::string> controllers;
  bool ironman = false;

  std::string_view controllerOf(uint64_t country) const {
    const auto found = controllers.find(country);
    return found == controllers.end() ? kAiPlayer : found->second;
  }
};

void transfer(auto& archive, Players::Player& player) { archive(player.role, player.countries); }
void transfer(auto& archive, Players& players) {
  archive(players.byName, players.controllers, players.ironman);
}

} // namespace bsm
