#include "tests/unit/random_game.h"

#include "support/files.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <functional>
#include <random>

namespace bsm::test {
namespace {

using Words = std::vector<std::string>;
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

const std::array<Shape, 4> kShapes{{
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
     {{"location", Province}, {"location.owner", Country}},
     {}},
}};

/// Text is joined from braced lists, whose order of evaluation is fixed as that of arguments is not.
std::string join(const Words& parts) {
  std::string text;
  for (const std::string& part : parts)
    text += part;
  return text;
}

class Generator {
public:
  Generator(uint64_t seed, const RandomGameOptions& options) : random_(seed), options_(options) {}

  GameFiles run() {
    files_["project.bsm"] = manifest();
    files_["schema/world.bsm"] = formatted(kSchema, options_.countries, options_.provinces, options_.groups);
    files_["setup/world.bsm"] = setup();
    for (const Table table : {World, Country, Province, Pop})
      namedRules(table);
    for (const Table table : {World, Country, Province, Pop})
      entryPoints(table);
    commands();
    return std::move(files_);
  }

private:
  static constexpr std::string_view kSchema = R"(enums = {{ job = {{ farmer worker clerk }} }}
world = {{ fields = {{ n = number  m = int  total = number  flag = bool }} }}
country = {{ rows = {}  playable = yes  collections = {{ owned_province = province.owner }}  lists = {{ ally = country }}
    fields = {{ gold = number  k = int  score = number  at_war = bool  capital = province  overlord = country }} }}
province = {{ rows = {}  collections = {{ resident = pop.location }}
    fields = {{ dev = number  roads = int  tax = number  coastal = bool  owner = country }} }}
pop = {{ rows = {}
    fields = {{ size = int  job = job  wealth = number  literacy = number  mood = number  seeking = bool  location = province }}
    population = {{ size = size  place = location  traits = {{ job }}  sum = {{ wealth }}  average = {{ literacy }} }} }}
)";

  /// Where the text in hand stands.
  struct Place {
    Table table;
    Table root;
    int depth = 3;
    std::optional<Table> prev;
    bool inSystem = false;
    /// In a named rule, which may not use root, nor what a system writes.
    bool named = false;
    bool hasSaved = false;

    Place deeper() const {
      return with([](Place& place) { --place.depth; });
    }
    Place inside(Table inner) const {
      return deeper().with([&](Place& place) { place.prev = std::exchange(place.table, inner); });
    }
    Place with(const std::function<void(Place&)>& change) const {
      Place place = *this;
      change(place);
      return place;
    }
    bool mayWrite() const { return !inSystem || !prev; }
    bool seesOutput() const { return !named && mayWrite(); }
  };
  using Maker = std::function<std::string()>;

  size_t below(size_t count) { return random_() % count; }
  bool oneIn(size_t count) { return below(count) == 0; }
  std::string digits(size_t count, size_t least = 0) { return std::to_string(least + below(count)); }
  std::string word(const Words& words) { return words[below(words.size())]; }
  std::string sometimes(size_t count, const Maker& make) { return oneIn(count) ? make() : ""; }
  std::string repeat(size_t most, const Maker& make) {
    std::string text;
    for (size_t left = 1 + below(most); left > 0; --left)
      text += make() + '\n';
    return text;
  }
  /// One of the choices, each of which may decline by giving no text.
  std::string oneOf(const std::vector<Maker>& choices) {
    for (;;)
      if (std::string text = choices[below(choices.size())](); !text.empty())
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
    if (text.find("scan") == std::string::npos)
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
    return join({rows("country", 'c', options_.countries,
                      [&] {
                        return join({"gold = ", literal(), link(" capital = p", options_.provinces),
                                     link(" overlord = c", options_.countries), " ally = { c",
                                     digits(options_.countries), " }"});
                      }),
                 rows("province", 'p', options_.provinces,
                      [&] {
                        return join({"dev = ", literal(), " roads = ", digits(4),
                                     link(" owner = c", options_.countries)});
                      }),
                 rows("pop", 'g', options_.groups, [&] {
                   return join({"size = ", digits(500, 1), " wealth = ", digits(90), ".5 literacy = 0.",
                                digits(99), " job = ", job(), " seeking = ", word({"yes", "no"}),
                                link(" location = p", options_.provinces)});
                 })});
  }

  std::string job() { return word({"farmer", "worker", "clerk"}); }
  std::string comparison() { return word({" < ", " <= ", " > ", " >= ", " = ", " != "}); }
  std::string literal() {
    if (options_.faults && oneIn(25))
      return word({"92233720368547.75807", "-92233720368547.75808", "40000000000000", "9000000.00001",
                   "-5629499534.21312"});
    return join({word({"", "", "-"}), digits(oneIn(2) ? 4 : 60, options_.faults ? 0 : 1),
                 word({"", "", ".5", ".33333"})});
  }

  /// A path other than `this`, and its table.
  std::pair<std::string, Table> path(const Place& place) {
    Ways ways = kShapes[place.table].links;
    llvm::append_range(ways, kShapes[place.table].links);
    ways.emplace_back("world", World);
    ways.emplace_back("country:c" + digits(options_.countries), Country);
    if (!place.named)
      ways.emplace_back("root", place.root);
    if (place.prev)
      ways.emplace_back("prev", *place.prev);
    if (place.hasSaved)
      ways.emplace_back("scope:" + kShapes[place.root].name + "_origin", place.root);
    return ways[below(ways.size())];
  }

  std::string pathTo(const Place& place, Table table) {
    for (int tries = 0; tries < 4; ++tries)
      if (const auto [text, reached] = path(place); reached == table)
        return text;
    return table == Country ? "country:c" + digits(options_.countries)
                            : "province:p" + digits(options_.provinces);
  }

  /// A scope block, or with a `prefix` an iterator, around what `body` makes there.
  std::string block(const Place& place, const std::string& prefix,
                    const std::function<std::string(const Place&)>& body) {
    const Ways& collections = kShapes[place.depth == 3 && oneIn(8) ? World : place.table].collections;
    if (place.depth <= 0 || (!prefix.empty() && collections.empty()))
      return "";
    const auto [name, table] = prefix.empty() ? path(place) : collections[below(collections.size())];
    return join({prefix, name, " = { ", body(place.inside(table)), " }"});
  }

  std::string named(const std::string& prefix, Table table) {
    const size_t count = defined_[prefix + kShapes[table].name];
    return count == 0 ? "" : join({prefix, kShapes[table].name, digits(count)});
  }

  std::string scalar(const Place& place) {
    const Shape& shape = kShapes[place.table];
    const auto through = [&](const std::function<std::string(Table)>& end) {
      const auto [text, table] = path(place);
      const std::string last = end(table);
      return last.empty() ? "" : text + '.' + last;
    };
    return oneOf({[&] { return word(shape.numbers); }, [&] { return word(shape.numbers); },
                  [&] { return place.seesOutput() ? shape.output : ""; },
                  [&] { return through([&](Table table) { return word(kShapes[table].numbers); }); },
                  [&] { return through([&](Table table) { return named("f_", table); }); },
                  [&] { return named("f_", place.table); },
                  [&] { return word({"day", "modifier:bonus", place.hasSaved ? "scope:amount" : ""}); }});
  }

  std::string value(const Place& place) {
    if (place.depth > 0 && oneIn(4))
      return "{ " + formula(place.deeper()) + "}";
    return oneIn(3) ? literal() : scalar(place);
  }

  std::string limit(const Place& place) { return "limit = { " + condition(place.deeper()) + "} "; }
  std::string branches(const Place& place, const std::string& prefix,
                       const std::function<std::string(const Place&)>& body) {
    if (place.depth <= 0)
      return "";
    const auto arm = [&](const std::string& key) {
      return join({prefix, key, " = { ", key == "else" ? "" : limit(place), body(place.deeper()), "} "});
    };
    return join(
        {arm("if"), sometimes(3, [&] { return arm("else_if"); }), sometimes(2, [&] { return arm("else"); })});
  }
  std::string filter(const Place& outer, const Place& inner) {
    return join({sometimes(2, [&] { return limit(inner); }), sometimes(5, [&] {
                   return join({"max = ", oneIn(2) ? digits(9) : value(outer.with([](Place& place) {
                                  place.depth = 0;
                                })),
                                " "});
                 })});
  }

  std::string formula(const Place& place) {
    const auto inner = [&](const Place& at) {
      return oneIn(3) ? formula(at) : join({"add = ", value(at), " "});
    };
    const Maker step = [&] {
      return join({word({"value", "add", "add", "subtract", "multiply", "min", "max"}), " = ", value(place)});
    };
    return repeat(3, [&] {
      return oneOf({step, step, step,
                    [&] {
                      return join(
                          {word({"divide", "modulo"}), " = ", options_.faults ? value(place) : literal()});
                    },
                    [&] { return word({"round", "floor", "ceiling", "abs"}) + " = yes"; },
                    [&] { return branches(place, "", inner); }, [&] { return block(place, "", inner); },
                    [&] {
                      return block(place, "every_", [&](const Place& at) {
                        return join({sometimes(2, [&] { return limit(at); }), inner(at)});
                      });
                    }});
    });
  }

  std::string condition(const Place& place) {
    const auto inner = [&](const Place& at) { return condition(at); };
    const Maker compare = [&] { return join({scalar(place), comparison(), value(place)}); };
    const auto quota = [&] {
      return oneOf({[] { return " "; }, [] { return " "; }, [] { return "count = all "; },
                    [&] { return join({"count", comparison(), digits(4), " "}); },
                    [&] { return join({"percent", comparison(), "0.5 "}); }});
    };
    return repeat(2, [&] {
      return oneOf(
          {compare, compare, [&] { return kShapes[place.table].marker + word({" = yes", " = no"}); },
           [&] { return place.table == Pop ? join({"job", word({" = ", " != "}), job()}) : ""; },
           [&] {
             return place.table == Country ? "is_ai = " + word({"yes", "no"})
                                           : "has_modifier = boon_" + kShapes[place.table].name;
           },
           [&] { return "exists = " + path(place).first; },
           [&] { return join({pathTo(place, Country), word({" = ", " != "}), pathTo(place, Country)}); },
           [&] {
             const std::string name = named("c_", place.table);
             return name.empty() ? "" : name + word({" = yes", " = no"});
           },
           [&] {
             return place.depth <= 0 ? ""
                                     : join({word({"OR", "OR", "NOT", "NAND", "AND"}), " = { ",
                                             condition(place.deeper()), "}"});
           },
           [&] { return branches(place, "trigger_", inner); }, [&] { return block(place, "", inner); },
           [&] {
             return block(place, "any_", [&](const Place& at) { return join({quota(), condition(at)}); });
           }});
    });
  }

  std::string change(const Place& place) {
    const Shape& shape = kShapes[place.table];
    if (!place.mayWrite())
      return "log = \"elsewhere\"";
    const bool keeps = place.inSystem || (options_.conserves && place.table == Pop);
    if (!place.inSystem && oneIn(5))
      return place.table == Pop && oneIn(2) ? "set_job = " + job()
                                            : join({"set_", shape.marker, word({" = yes", " = no"})});
    return join({word({"set_", "add_", "add_", "subtract_", "multiply_"}),
                 keeps ? shape.output : word(shape.numbers), " = ",
                 oneIn(6) ? join({"{ ", digits(3), " ", digits(9, 3), " }"}) : value(place)});
  }

  std::string move(const Place& place) {
    if (place.table != Pop || !options_.restructures || !place.mayWrite())
      return "";
    return join({"move_population = { ", oneIn(5) ? "" : "to = " + pathTo(place, Province),
                 oneIn(5) ? "" : " amount = " + value(place),
                 sometimes(3, [&] { return " set = { job = " + job() + " }"; }), " }"});
  }

  std::string restructure(const Place& place) {
    if (!options_.restructures || place.inSystem || (options_.conserves && place.table == Pop))
      return "";
    const std::string rarely = "random = { chance = 15  destroy = yes }";
    switch (place.table) {
    case Country:
      return oneIn(9) ? rarely
                      : word({"add_ally = ", "remove_ally = ", "set_overlord = "}) +
                            pathTo(place.deeper(), Country);
    case Province: return oneIn(4) ? rarely : "set_owner = " + (oneIn(6) ? "none" : pathTo(place, Country));
    case Pop: return oneIn(2) ? rarely : "set_location = " + pathTo(place, Province);
    default:
      return join({"create_province = { dev = ", value(place), " owner = ", pathTo(place, Country), " }"});
    }
  }

  std::string engine(const Place& place) {
    const std::string& table = kShapes[place.table].name;
    if (place.inSystem || place.named)
      return "";
    return oneOf(
        {[&] { return word({"add_modifier = boon_", "remove_modifier = boon_"}) + table; },
         [&] { return join({"add_modifier = { name = boon_", table, " days = ", digits(4, 1), " }"}); },
         [&] {
           return join({word({"trigger_event = { id = e_", "trigger_action = { id = a_"}), table,
                        "0 days = ", digits(4), " }"});
         },
         [&] {
           const std::string name = named("e_", place.table);
           return name.empty() ? "" : name + "_effect = yes";
         }});
  }

  std::string effects(const Place& place) {
    const auto inner = [&](const Place& at) { return effects(at); };
    const Maker simple = [&] { return change(place); };
    const auto nested = [&] { return effects(place.deeper()); };
    return repeat(3, [&] {
      return oneOf(
          {simple, simple, simple, simple, [&] { return move(place); }, [&] { return restructure(place); },
           [&] { return engine(place); }, [&] { return branches(place, "", inner); },
           [&] { return block(place, "", inner); },
           [&] {
             return block(place, "every_",
                          [&](const Place& at) { return join({filter(place, at), effects(at)}); });
           },
           [&] {
             return oneIn(2) ? block(place, "random_",
                                     [&](const Place& at) {
                                       return join({"weight = ", value(at), " ", effects(at)});
                                     })
                             : block(place, "ordered_", [&](const Place& at) {
                                 return join({filter(place, at), "order_by = ", value(at), " ", effects(at)});
                               });
           },
           [&] {
             return place.depth <= 0
                        ? ""
                        : oneOf({[&] {
                                   return join({"random = { chance = ", digits(100), " ", nested(), "}"});
                                 },
                                 [&] {
                                   return join(
                                       {"random_list = { 1 = { ", nested(), "} 3 = { ", nested(), "} }"});
                                 },
                                 [&] {
                                   return join({"while = { ", limit(place), oneIn(3) ? "" : "max = 3 ",
                                                nested(), "}"});
                                 }});
           }});
    });
  }

  void namedRules(Table table) {
    const std::string& name = kShapes[table].name;
    files_["modifiers/m.bsm"] += formatted("boon_{0} = {{ scope = {0}  bonus = 2.5 }}\n", name);
    const Place place{.table = table, .root = table, .depth = 2, .named = true};
    const auto define = [&](const char* file, const std::string& prefix, const char* suffix,
                            const std::string& body) {
      files_[file] += formatted("{}{}{}{} = {{ scope = {}\n{}}}\n", prefix, name, defined_[prefix + name]++,
                                suffix, name, body);
    };
    for (int round = 0; round < 2; ++round) {
      define("formulas/f.bsm", "f_", "", formula(place));
      define("conditions/c.bsm", "c_", "", condition(place));
      define("effects/e.bsm", "e_", "_effect", effects(place));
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
                   number == 0 ? "" : "every = " + digits(2, 1),
                   sometimes(2, [&] { return " trigger = { " + condition(at) + "}"; }), "\n"});
    };
    const auto option = [&](const std::string& label) {
      return join({"option = { name = ", label,
                   sometimes(3, [&] { return " trigger = { " + condition(place.deeper()) + "}"; }),
                   " ai_chance = ", digits(3), " ", effects(place.deeper().deeper()), "}\n"});
    };
    for (int number = 0; number < 2; ++number) {
      const Place at = number == 0 ? place.deeper().deeper() : place;
      files_["actions/a.bsm"] += join(
          {head("a_", number, at), "effect = { ", script(at), "} ",
           options_.faults && oneIn(12) ? formatted("actions = {{ a_{0}0 a_{0}{1} }}", name, number) : "",
           " }\n"});
      files_["events/e.bsm"] +=
          join({head("e_", number, at), word({"", "chance = 2 ", "chance = 50 ", "cooldown = 3 "}),
                sometimes(8, [] { return "fire_once = yes "; }), "timeout = 2 immediate = { ", script(at),
                "}\n", sometimes(2, [&] { return join({option("first"), option("second")}); }), "}\n"});
      const Place system = place.with([](Place& each) { each.inSystem = true; });
      files_["systems/s.bsm"] +=
          join({head("s_", number + 1, system), "effect = { ", script(system), move(system), "} }\n"});
    }
    files_["hooks/h.bsm"] += join({"h_", name, " = { effect = { ", script({World, World}), "} }\n"});
  }

  void commands() {
    files_["commands/c.bsm"] =
        join({"order = { params = { country = country }  control = country  effect = { scope:country = { ",
              effects(Place{World, World}.inside(Country)), "} } }\n"});
    for (int day = 1; day <= 8; ++day)
      files_["orders.commands"] += repeat(3, [&] {
        return join({formatted("command = {{ day = {} player = ", day), word({"ann", "bob"}), " country = c",
                     digits(2), " type = ",
                     word({"choose_country", "order", "choose_option event = e_country1 option = first"}),
                     " }"});
      });
  }

  std::mt19937_64 random_;
  const RandomGameOptions options_;
  GameFiles files_;
  /// How many named rules there are with each prefix and table.
  std::map<std::string, size_t> defined_;
};

} // namespace

GameFiles randomGame(uint64_t seed, const RandomGameOptions& options) {
  return Generator(seed, options).run();
}

GameFolder::GameFolder(const GameFiles& files) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("bsm-game", folder))
    throw std::system_error(error);
  path = folder.str();
  for (const auto& [name, text] : files) {
    const std::string file = joinPath(path, name);
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file));
    replaceFile(file, [&](llvm::raw_ostream& out) { out << text; });
  }
}

GameFolder::~GameFolder() { std::ignore = llvm::sys::fs::remove_directories(path); }

} // namespace bsm::test
