#include "tests/unit/analysis/scan_game.h"

#include "support/format.h"

#include <array>
#include <random>
#include <vector>

namespace bsm::test {
namespace {

enum Table : uint8_t { Country, Province, Pop };

constexpr unsigned kCountries = 3;
constexpr unsigned kProvinces = 6;
constexpr unsigned kPops = 12;
constexpr unsigned kRules = 3;

constexpr const char* kSchema = R"(
country = { rows = 3  fields = { x = number  capital = province  rival = country }
    collections = { owned_province = province.owner }  lists = { ally = country } }
province = { rows = 6  fields = { x = number  owner = country }  collections = { resident = pop.location } }
pop = { rows = 12  fields = { x = number  location = province } }
)";

struct Way {
  std::string name;
  Table to;
};

const std::array<std::vector<Way>, 3> kCollections{
    {{{"owned_province", Province}, {"ally", Country}, {"province", Province}},
     {{"resident", Pop}, {"resident", Pop}, {"country", Country}},
     {{"country", Country}}}};
const std::array<std::vector<Way>, 3> kLinks{{{{"capital", Province}, {"rival", Country}, {"root", Country}},
                                              {{"owner", Country}, {"root", Country}},
                                              {{"location", Province}, {"location.owner", Country}}}};

/// Each draw is a statement of its own, since compilers evaluate arguments in different orders.
class Generator {
public:
  Generator(uint64_t seed, ScanGame kind) : random_(seed), kind_(kind) {}

  GameFiles files() {
    GameFiles files{
        {"project.bsm", "name = scans"}, {"schema/world.bsm", kSchema}, {"setup/world.bsm", setup()}};
    for (; rules_ < kRules; ++rules_) {
      files["effects/e.bsm"] += formatted("effect{} = {{ {} }}\n", rules_, effects(Country, 2));
      files["events/e.bsm"] += formatted("event.{} = {{ scope = country  every = 2  trigger = {{ {} }}",
                                         rules_, tests(Country, 2));
      files["events/e.bsm"] += formatted("  immediate = {{ {} }} }}\n", effects(Country, 2));
    }
    files["actions/a.bsm"] =
        formatted("a = {{ scope = country  every = 1  effect = {{ {} }} }}\n", effects(Country, 3));
    return files;
  }

private:
  unsigned below(size_t count) { return random_() % count; }
  const Way& pick(const std::vector<Way>& ways) { return ways[below(ways.size())]; }
  unsigned spread(unsigned row, unsigned owners) {
    return kind_ == ScanGame::Even ? row % owners : below(1 + below(owners));
  }
  std::string gap() { return below(3) == 0 ? "  # why\n" : below(2) == 0 ? "\n" : "  "; }

  std::string setup() {
    std::string text;
    for (unsigned row = 0; row < kCountries; ++row)
      text += formatted(
          "country = {{ c{0} = {{ x = {0}  capital = p{0}  rival = c{1}  ally = {{ c0 c1 c2 }} }} }}\n", row,
          (row + 1) % kCountries);
    for (unsigned row = 0; row < kProvinces; ++row)
      text +=
          formatted("province = {{ p{0} = {{ x = {0}  owner = c{1} }} }}\n", row, spread(row, kCountries));
    for (unsigned row = 0; row < kPops; ++row)
      text += formatted("pop = {{ g{0} = {{ x = {0}  location = p{1} }} }}\n", row, spread(row, kProvinces));
    return text;
  }

  std::string test(Table table, unsigned depth) {
    if (depth > 0 && below(2) == 0) {
      const Way& way = pick(kCollections[table]);
      const bool visitsAll = kind_ == ScanGame::Even || below(4) == 0;
      return formatted("any_{} = {{ {} {} }}", way.name, visitsAll ? "count >= 0" : "",
                       tests(way.to, depth - 1));
    }
    if (kind_ != ScanGame::Fixable)
      return "x >= 0";
    if (table == Province && below(2) == 0)
      return std::array{"owner = root", "root.rival = owner", "owner = country:c1"}[below(3)];
    if (depth > 0 && below(4) == 0)
      return formatted("OR = {{ {} }}", tests(table, depth - 1));
    return std::array{"x > 1", "x < 5", "x != 3", "x >= { value = 2  divide = x }"}[below(4)];
  }

  std::string tests(Table table, unsigned depth) {
    std::string text;
    for (unsigned count = 1 + below(kind_ == ScanGame::Fixable ? 3 : 2); count > 0; --count) {
      text += test(table, depth);
      text += gap();
    }
    return text;
  }

  /// A row takes the place of one that is destroyed, so no table outgrows its `rows`.
  static std::string renewal(Table table) {
    if (table == Country)
      return "random_pop = { destroy = yes  create_pop = { location = root.rival.capital } }";
    return table == Province
               ? "random_resident = { destroy = yes  create_pop = { location = prev.owner.rival.capital } }"
               : "root.capital = { random_resident = { destroy = yes  create_pop = { location = "
                 "root.rival.capital } } }";
  }

  std::string change(Table table) {
    if (kind_ == ScanGame::Renewing && below(2) == 0)
      return renewal(table);
    if (kind_ == ScanGame::Even || table == Country || below(2) == 0)
      return kind_ == ScanGame::Fixable ? "set_x = { value = x  add = root.x  add = 1  modulo = 7 }"
                                        : "add_x = 1";
    if (table == Pop)
      return "set_location = location.owner.rival.capital";
    return below(2) == 0 ? "set_owner = owner.rival" : "root.rival.capital = { set_owner = root }";
  }

  std::string scan(Table table, unsigned depth) {
    const Way& way = pick(kCollections[table]);
    const std::string_view prefix = std::array{"every", "every", "random", "ordered"}[below(4)];
    const std::string head =
        formatted("{}_{} = {{ {}", prefix, way.name, prefix == "ordered" ? "order_by = x  max = 2" : "");
    const std::string limit = tests(way.to, depth - 1);
    return formatted("{} limit = {{ {} }} {} }}", head, limit, effects(way.to, depth - 1));
  }

  std::string effect(Table table, unsigned depth) {
    switch (depth == 0 ? 0 : below(9)) {
    case 0: return change(table);
    case 1: return formatted("while = {{ count = 2 {} }}", effects(table, depth - 1));
    case 2: return formatted("random = {{ chance = 75 {} }}", effects(table, depth - 1));
    case 3: {
      const Way& way = pick(kLinks[table]);
      return formatted("{} = {{ {} }}", way.name, effects(way.to, depth));
    }
    case 4:
      if (table == Country && rules_ > 0) {
        const unsigned rule = below(rules_);
        return below(2) == 0 ? formatted("effect{} = yes", rule)
                             : formatted("trigger_event = event.{}", rule);
      }
      [[fallthrough]];
    default: return scan(table, depth);
    }
  }

  std::string effects(Table table, unsigned depth) {
    std::string text = effect(table, depth);
    return below(2) == 0 ? text : text + "\n" + effect(table, depth);
  }

  std::mt19937_64 random_;
  ScanGame kind_;
  unsigned rules_ = 0;
};

} // namespace

GameFiles scanGame(uint64_t seed, ScanGame kind) { return Generator(seed, kind).files(); }

} // namespace bsm::test
