#pragma once

// What stands between the host and the runtime in every call.

#include "runtime/api/catalog.h"
#include "runtime/api/views.h"
#include "support/failure.h"
#include "support/float_environment.h"

// NOLINTBEGIN(readability-identifier-naming): C's names.
struct bsm_error {
  std::string message;
};

struct bsm_bundle {
  bsm::SharedBundle bundle;
  /// A hash of its bytes.
  uint64_t tag = 0;
};

struct bsm_game {
  /// Each function that gives an answer has memory of its own for it.
  enum class Answer : uint8_t { Members, Modifiers, Players, Explain, Judge, Preview, Apply, Events, Losses };

  bsm_game(bsm::Game running, const bsm_bundle& bundle, unsigned threads)
      : game(std::move(running)), tag(bundle.tag), threads(threads) {}

  bsm::api::Catalog& catalog() {
    if (!madeCatalog)
      madeCatalog = std::make_unique<bsm::api::Catalog>(game.bundle(), tag);
    return *madeCatalog;
  }
  /// Ends the last answer of that function.
  bsm::api::Arena& startAnswer(Answer answer) {
    bsm::api::Arena& arena = answers[static_cast<size_t>(answer)];
    arena.clear();
    return arena;
  }
  /// Ends all that lasts until the game changes.
  void forget() {
    views = {};
    answers = {};
    std::string().swap(save);
  }
  /// Runs a change that would leave the game half done if it failed.
  void change(auto work) {
    forget();
    broken = true;
    work();
    broken = false;
  }

  bsm::Game game;
  uint64_t tag;
  unsigned threads;
  std::unique_ptr<bsm::api::Catalog> madeCatalog;
  bsm::api::Views views;
  std::array<bsm::api::Arena, static_cast<size_t>(Answer::Losses) + 1> answers;
  std::string save;
  /// The command in hand, kept so that testing a button takes no memory.
  bsm::Command command;
  /// A step or a command has failed.
  bool broken = false;
};
// NOLINTEND(readability-identifier-naming)

namespace bsm::api {

/// For the exception that is being handled.
bsm_error* currentError() noexcept;

/// The edge that no exception crosses, nor the host's floating-point modes. Gives false or null in place of
/// an exception.
template <typename Work>
auto guarded(bsm_error** error, Work work) noexcept -> decltype(work()) {
  const DefaultFloatEnvironment environment;
  try {
    return work();
  } catch (...) {
    if (error)
      *error = currentError();
    return {};
  }
}

template <typename T>
T* given(T* pointer, const char* name) {
  if (!pointer)
    throw Failure("`{}` is null", name);
  return pointer;
}

template <typename Work>
auto withGame(bsm_game* game, bsm_error** error, Work work) noexcept {
  return guarded(error, [&] {
    if (given(game, "game")->broken)
      throw Failure("the game cannot be used, because an earlier step failed");
    return work(game->game);
  });
}

/// Each throws Failure. The row must be live, and the key one that the field has.
Slot slotOf(const Game& game, TableId table, bsm_serial row);
uint32_t keyOf(const Game& game, FieldId field, int64_t key);
/// An array of the host's must have an item for each slot of the table.
void requireSlots(const Game& game, TableId table, size_t count);
/// Copies it into the game's `command`.
const Command& takeCommand(bsm_game& game, const bsm_command* command);

} // namespace bsm::api
