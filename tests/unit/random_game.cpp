#include "tests/unit/random_game.h"

#include "support/format.h"
#include "tests/unit/random_small_rule.h"

namespace bsm::test {
namespace {

class Generator : RuleWriter {
public:
  Generator(uint64_t seed, const RandomGameOptions& options) : RuleWriter(seed, options), options_(options) {}

  GameFiles run() {
    files["project.bsm"] = manifest();
    files["schema/world.bsm"] =
        formatted(kSchema, options_.countries, options_.provinces, options_.groups, ownFields());
    files["setup/world.bsm"] = setup();
    files["orders.commands"] = "";
    for (const Table table : {World, Country, Province, Pop})
      namedRules(table);
    files["formulas/scaled.bsm"] = "scaled = { value = day  multiply = $BY$ }\n";
    if (options_.smallRules == 0) {
      calledCommand();
      for (const Table table : {World, Country, Province, Pop})
        entryPoints(table);
      commands();
    }
    for (unsigned number = 0; number < options_.deeds; ++number)
      deed(number);
    for (unsigned rule = 0; rule < options_.smallRules; ++rule)
      files["actions/small.bsm"] += randomSmallRule(*this, ownField(rule));
    return std::move(files);
  }

private:
  static constexpr std::string_view kSchema = R"(enums = {{ job = {{ farmer worker clerk }} }}
world = {{ fields = {{ n = number  m = int  total = number  flag = bool{3} }} }}
country = {{ rows = {0}  playable = yes  collections = {{ owned_province = province.owner }}  lists = {{ ally = country }}
    fields = {{ gold = number  k = int  score = number  at_war = bool  capital = province  overlord = country{3} }} }}
province = {{ rows = {1}  collections = {{ resident = pop.location }}
    fields = {{ dev = number  roads = int  tax = number  coastal = bool  owner = country
        buyer = {{ type = country  per = job }}{3} }} }}
pop = {{ rows = {2}
    fields = {{ size = int  job = job  wealth = number  literacy = number  mood = number  seeking = bool  location = province
        friend = pop{3} }}
    population = {{ size = size  place = location  traits = {{ job }}  sum = {{ wealth }}  average = {{ literacy }} }} }}
)";

  static std::string ownField(unsigned smallRule) { return formatted("x{}", smallRule); }

  /// Those that every table has. Systems add to `tally` and `votes` on any row, so nothing reads them.
  std::string ownFields() const {
    std::string text = R"(
        stock = { type = number  per = country  default = 1.5 }  quota = { type = int  per = job }
        tally = { type = int  default = 2 }  votes = { type = number  per = country })";
    for (unsigned rule = 0; rule < options_.smallRules; ++rule)
      text += formatted("  {} = number", ownField(rule));
    return text;
  }

  std::string manifest() {
    std::string text =
        "name = \"Random\"\nportion_rows = " + word({"7", "64", "100", "4096"}) + "\nlimits = {";
    if (options_.faults)
      for (const auto& [key, most] : std::vector<std::pair<std::string, size_t>>{
               {"scan", 400}, {"work", 8}, {"move_requests", 40}, {"action_depth", 1}})
        text += sometimes(4, [&] { return join({" ", key, " = ", digits(most, 1)}); });
    const uint64_t dayWork = options_.faults && oneIn(4) ? 1 + below(3000) : options_.dayWork;
    if (!text.contains("scan"))
      text += formatted(" scan = {}", std::min<uint64_t>(options_.dayWork, 1'000'000));
    return text + formatted(" day_work = {}", dayWork) +
           formatted(" loop = 6  timers = 500  table_rows = {} }}\n", options_.groups + 200);
  }

  std::string setup() {
    const auto rows = [&](std::string_view table, char letter, unsigned count, const Maker& fields) {
      std::string text = formatted("{} = {{\n", table);
      for (unsigned row = 0; row < count; ++row)
        text += formatted("{}{} = {{ {} }}\n", letter, row, fields());
      return text + "}\n";
    };
    const auto link = [&](const std::string& prefix, unsigned count) {
      return oneIn(8) ? "" : prefix + digits(count);
    };
    return join(
        {rows("country", 'c', options_.countries,
              [&] {
                return join({"gold = ", literal(), link(" capital = p", options_.provinces),
                             link(" overlord = c", options_.countries), " ally = { c",
                             digits(options_.countries), " }"});
              }),
         rows("province", 'p', options_.provinces,
              [&] {
                return join({"dev = ", literal(), " roads = ", digits(4), " buyer = { ", job(), " = c",
                             digits(options_.countries), " } stock = { c", digits(options_.countries), " = ",
                             literal(), " }", link(" owner = c", options_.countries)});
              }),
         rows("pop", 'g', options_.groups, [&] {
           return join({"size = ", digits(500, 1), " wealth = ", digits(90), ".5 literacy = 0.", digits(99),
                        " job = ", job(), " seeking = ", word({"yes", "no"}),
                        link(" location = p", options_.provinces), link(" friend = g", options_.groups)});
         })});
  }

  void namedRules(Table table) {
    const std::string& name = kShapes[table].name;
    files["modifiers/m.bsm"] += formatted("boon_{0} = {{ scope = {0}  bonus = 2.5 }}\n", name);
    const Place place{.table = table, .root = table, .depth = 2, .named = true};
    const auto add = [&](const char* file, const std::string& prefix, const char* suffix,
                         const std::string& body) {
      files[file] += formatted("{}{} = {{ scope = {}\n{}}}\n", define(prefix, table), suffix, name, body);
    };
    for (int round = 0; round < 2; ++round) {
      add("formulas/f.bsm", "f_", "", formula(place));
      add("conditions/c.bsm", "c_", "", condition(place));
      add("effects/e.bsm", "e_", "_effect", effects(place));
    }
  }

  std::string script(Place place) {
    place.hasSaved = oneIn(3);
    const std::string saves = place.hasSaved
                                  ? "save_scope_as = " + kShapes[place.root].name +
                                        "_origin  save_scope_value_as = { name = amount  value = day }\n"
                                  : "";
    return saves + effects(place);
  }

  void entryPoints(Table table) {
    const std::string& name = kShapes[table].name;
    const Place place{.table = table, .root = table};
    const auto head = [&](const std::string& prefix, int number, const Place& at) {
      return join({formatted("{0}{1}{2} = {{ scope = {1} ", prefix, name, number),
                   number == 0 ? "" : join({"every = ", digits(2, 1), word({"", "", " spread = yes"})}),
                   sometimes(2, [&] { return " trigger = { " + condition(at) + "}"; }), "\n"});
    };
    const auto option = [&](const std::string& label) {
      return join({"option = { name = ", label,
                   sometimes(3, [&] { return " trigger = { " + condition(place.deeper()) + "}"; }),
                   " ai_chance = ", digits(3), " ", effects(place.deeper().deeper()), "}\n"});
    };
    for (int number = 0; number < 2; ++number) {
      const Place at = number == 0 ? place.deeper().deeper() : place;
      files["actions/a.bsm"] += join(
          {head("a_", number, at), "effect = { ", script(at), "} ",
           options_.faults && oneIn(12) ? formatted("actions = {{ a_{0}0 a_{0}{1} }}", name, number) : "",
           " }\n"});
      files["events/e.bsm"] +=
          join({head("e_", number, at), word({"", "chance = 2 ", "chance = 50 ", "cooldown = 3 "}),
                sometimes(8, [] { return "fire_once = yes "; }), "timeout = 2 immediate = { ", script(at),
                "}\n", sometimes(2, [&] { return join({option("first"), option("second")}); }), "}\n"});
      const Place system = place.with([](Place& each) { each.inSystem = true; });
      files["systems/s.bsm"] +=
          join({head("s_", number + 1, system), "effect = { ", script(system), move(system), "} }\n"});
    }
    files["hooks/h.bsm"] += join({"h_", name, " = { effect = { ", script({World, World}), "} }\n"});
  }

  void calledCommand() {
    const Place place = Place{.table = World, .root = World, .named = true}.inside(Country);
    files["commands/grant.bsm"] =
        join({"grant = { params = { to = country  amount = ", word({"number", "number", "int"}),
              " }\ntrigger = { scope:to = { ", condition(place), "} }\n",
              "effect = { scope:to = { add_gold = scope:amount  add_k = root.m ", effects(place), "} } }\n"});
    hasCommand = true;
  }

  void commands() {
    files["commands/c.bsm"] =
        join({"order = { params = { country = country }  control = country  effect = { scope:country = { ",
              effects(Place{World, World}.inside(Country)), "} } }\n"});
    for (int day = 1; day <= 8; ++day)
      files["orders.commands"] += repeat(3, [&] {
        return join({formatted("command = {{ day = {} player = ", day), word({"ann", "bob"}), " country = c",
                     digits(2), " type = ",
                     word({"choose_country", "order", "choose_option event = e_country1 option = first"}),
                     " }"});
      });
  }

  void deed(unsigned number) {
    const auto table = static_cast<Table>(1 + number % 3);
    const std::string& name = kShapes[table].name;
    const auto trigger = [&](const Place& place) { return sometimes(3, [&] { return condition(place); }); };
    const Place inEvent{.table = table, .root = table};
    files["events/deeds.bsm"] +=
        join({formatted("asks{} = {{ scope = {}  recipient = scope:country\n", number, name),
              "option = { name = a  trigger = { ", trigger(inEvent.deeper()), "} ", effects(inEvent),
              "}\noption = { name = b  ", effects(inEvent),
              table != Country && oneIn(3) ? "destroy = yes " : "", "} }\n"});
    const Place inCommand = Place{World, World}.inside(table);
    files["commands/deeds.bsm"] += join(
        {formatted("deed{} = {{ params = {{ country = country  province = province  pop = pop }}\n", number),
         "trigger = { scope:", name, " = { ", trigger(inCommand), "} }\neffect = { scope:", name, " = { ",
         effects(inCommand), formatted("trigger_event = asks{} ", number), "} } }\n"});
  }

  const RandomGameOptions options_;
};

} // namespace

GameFiles randomGame(uint64_t seed, const RandomGameOptions& options) {
  return Generator(seed, options).run();
}

} // namespace bsm::test
