#pragma once

#include "tests/unit/dice.h"
#include "tests/unit/random_game.h"

#include <array>
#include <optional>
#include <utility>

namespace bsm::test {

enum Table : uint8_t { World, Country, Province, Pop };
using Ways = std::vector<std::pair<std::string, Table>>;

struct Shape {
  std::string name;
  Words numbers;
  /// The number that systems write, which they may read only on their own row.
  std::string output;
  std::string marker;
  Ways links;
  Ways collections;
};

inline const std::array<Shape, 4> kShapes{{
    {"world", {"n", "m"}, "total", "flag", {}, {{"country", Country}, {"province", Province}, {"pop", Pop}}},
    {"country",
     {"gold", "k"},
     "score",
     "at_war",
     {{"capital", Province}, {"overlord", Country}},
     {{"owned_province", Province}, {"ally", Country}}},
    {"province",
     {"dev", "roads"},
     "tax",
     "coastal",
     {{"owner", Country}, {"owner.capital", Province}},
     {{"resident", Pop}}},
    {"pop",
     {"literacy", "size", "wealth"},
     "mood",
     "seeking",
     {{"location", Province}, {"location.owner", Country}, {"friend", Pop}},
     {}},
}};

/// Where the text in hand stands.
struct Place {
  Table table;
  Table root;
  int depth = 3;
  std::optional<Table> prev;
  std::optional<Table> prevPrev;
  /// What a `let` names here. A part that is extracted reads these from its caller.
  std::optional<std::pair<std::string, Table>> letRow;
  std::string letNumber;
  /// In such a part, where a `let` may not hide a name of the caller's that is read after it.
  bool isPart = false;
  bool inSystem = false;
  /// In a named rule, which may not use root, nor what a system writes.
  bool named = false;
  bool hasSaved = false;
  /// A field that every table has, and that is read here more than any other.
  std::string favourite;

  Place deeper() const {
    return with([](Place& place) { --place.depth; });
  }
  Place inside(Table inner) const {
    return deeper().with(
        [&](Place& place) { place.prevPrev = std::exchange(place.prev, std::exchange(place.table, inner)); });
  }
  /// For a part that becomes a named rule, which cannot go back past its `prev`.
  Place extracted() const {
    return deeper().with([](Place& place) {
      place.prevPrev.reset();
      place.isPart = true;
    });
  }
  Place with(const std::function<void(Place&)>& change) const {
    Place place = *this;
    change(place);
    return place;
  }
  bool mayWrite() const { return !inSystem || !prev; }
  bool seesOutput() const { return !named && mayWrite(); }
};

/// Writes the formulas, conditions and effects of a random game.
class RuleWriter : public Dice {
public:
  RuleWriter(uint64_t seed, const RandomGameOptions& options) : Dice(seed), options_(options) {}

  std::string job();
  std::string literal();
  /// The largest or smallest number, or one that a little more would take past it.
  std::string extreme();
  /// A path other than `this`, and its table.
  std::pair<std::string, Table> path(const Place& place);
  std::string value(const Place& place);
  std::string formula(const Place& place);
  std::string condition(const Place& place);
  /// An `any_` iterator; nothing if none can stand there.
  std::string any(const Place& place);
  std::string move(const Place& place);
  std::string effects(const Place& place);
  /// A scope block, or with a `prefix` an iterator, around what `body` makes there. Nothing if none can stand
  /// there.
  std::string block(const Place& place, const std::string& prefix,
                    const std::function<std::string(const Place&)>& body);

  /// The name of a new rule, which later text may call.
  std::string define(const std::string& prefix, Table table);
  /// Moves statements into a named rule in that folder, which is often too long to be inlined, and gives its
  /// name.
  std::string extract(const std::string& folder, const std::string& statements);

  /// Whether the command `grant` has been written, so that later text may call it.
  bool hasCommand = false;
  /// The game so far.
  GameFiles files;

private:
  std::string comparison();
  std::string field(const Place& place, Table table);
  /// A value with no block in it, often read on `prev` or `root`, or on a row that those link to.
  std::string outerValue(const Place& place);
  std::string range(const Place& place);
  std::string pathTo(const Place& place, Table table);
  std::string named(const std::string& prefix, Table table);
  /// A keyed field, which every table has, with a key.
  std::string cell(const Place& place);
  /// A `let`, and what `body` makes in its reach.
  std::string let(const Place& place, const std::function<std::string(const Place&)>& body);
  std::string commandCall(const Place& place);
  std::string scalar(const Place& place);
  std::string limit(const Place& place);
  std::string branches(const Place& place, const std::string& prefix,
                       const std::function<std::string(const Place&)>& body);
  std::string filter(const Place& outer, const Place& inner);
  std::string change(const Place& place);
  std::string restructure(const Place& place);
  std::string engine(const Place& place);

  const RandomGameOptions options_;
  /// How many named rules there are with each prefix and table.
  std::map<std::string, size_t> defined_;
};

} // namespace bsm::test
