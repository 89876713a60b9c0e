#include "tests/unit/random_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::test {

std::string RuleWriter::job() { return word({"farmer", "worker", "clerk"}); }
std::string RuleWriter::comparison() { return word({" < ", " <= ", " > ", " >= ", " = ", " != "}); }
std::string RuleWriter::literal() {
  if (options_.faults && oneIn(25))
    return word({"92233720368547.75807", "-92233720368547.75808", "40000000000000", "9000000.00001",
                 "-5629499534.21312"});
  return join({word({"", "", "-"}), digits(oneIn(2) ? 4 : 60, options_.faults ? 0 : 1),
               word({"", "", ".5", ".33333"})});
}

std::pair<std::string, Table> RuleWriter::path(const Place& place) {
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

std::string RuleWriter::pathTo(const Place& place, Table table) {
  for (int tries = 0; tries < 4; ++tries)
    if (const auto [text, reached] = path(place); reached == table)
      return text;
  return table == Country ? "country:c" + digits(options_.countries)
                          : "province:p" + digits(options_.provinces);
}

std::string RuleWriter::block(const Place& place, const std::string& prefix,
                              const std::function<std::string(const Place&)>& body) {
  const Ways& collections = kShapes[place.depth == 3 && oneIn(8) ? World : place.table].collections;
  if (place.depth <= 0 || (!prefix.empty() && collections.empty()))
    return "";
  const auto [name, table] = prefix.empty() ? path(place) : collections[below(collections.size())];
  return join({prefix, name, " = { ", body(place.inside(table)), " }"});
}

std::string RuleWriter::define(const std::string& prefix, Table table) {
  const std::string stem = prefix + kShapes[table].name;
  return stem + std::to_string(defined_[stem]++);
}

std::string RuleWriter::named(const std::string& prefix, Table table) {
  const size_t count = defined_[prefix + kShapes[table].name];
  return count == 0 ? "" : join({prefix, kShapes[table].name, digits(count)});
}

std::string RuleWriter::scalar(const Place& place) {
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

std::string RuleWriter::value(const Place& place) {
  if (place.depth > 0 && oneIn(4))
    return "{ " + formula(place.deeper()) + "}";
  return oneIn(3) ? literal() : scalar(place);
}

std::string RuleWriter::limit(const Place& place) { return "limit = { " + condition(place.deeper()) + "} "; }
std::string RuleWriter::branches(const Place& place, const std::string& prefix,
                                 const std::function<std::string(const Place&)>& body) {
  if (place.depth <= 0)
    return "";
  const auto arm = [&](const std::string& key) {
    return join({prefix, key, " = { ", key == "else" ? "" : limit(place), body(place.deeper()), "} "});
  };
  return join(
      {arm("if"), sometimes(3, [&] { return arm("else_if"); }), sometimes(2, [&] { return arm("else"); })});
}
std::string RuleWriter::filter(const Place& outer, const Place& inner) {
  return join({sometimes(2, [&] { return limit(inner); }), sometimes(5, [&] {
                 return join({"max = ",
                              oneIn(2) ? digits(9) : value(outer.with([](Place& place) { place.depth = 0; })),
                              " "});
               })});
}

std::string RuleWriter::formula(const Place& place) {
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

std::string RuleWriter::condition(const Place& place) {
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

std::string RuleWriter::change(const Place& place) {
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

std::string RuleWriter::move(const Place& place) {
  if (place.table != Pop || !options_.restructures || !place.mayWrite())
    return "";
  return join({"move_population = { ", oneIn(5) ? "" : "to = " + pathTo(place, Province),
               oneIn(5) ? "" : " amount = " + value(place),
               sometimes(3, [&] { return " set = { job = " + job() + " }"; }), " }"});
}

std::string RuleWriter::restructure(const Place& place) {
  if (!options_.restructures || place.inSystem || (options_.conserves && place.table == Pop))
    return "";
  const std::string rarely = "random = { chance = 15  destroy = yes }";
  switch (place.table) {
  case Country:
    return oneIn(9) ? rarely
                    : join({word({"add_ally = ", "remove_ally = ", "set_overlord = "}),
                            pathTo(place.deeper(), Country)});
  case Province: return oneIn(4) ? rarely : "set_owner = " + (oneIn(6) ? "none" : pathTo(place, Country));
  case Pop: return oneIn(2) ? rarely : "set_location = " + pathTo(place, Province);
  default:
    return join({"create_province = { dev = ", value(place), " owner = ", pathTo(place, Country), " }"});
  }
}

std::string RuleWriter::engine(const Place& place) {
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

std::string RuleWriter::effects(const Place& place) {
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
                      : oneOf(
                            {[&] { return join({"random = { chance = ", digits(100), " ", nested(), "}"}); },
                             [&] {
                               return join({"random_list = { 1 = { ", nested(), "} 3 = { ", nested(), "} }"});
                             },
                             [&] {
                               return join(
                                   {"while = { ", limit(place), oneIn(3) ? "" : "max = 3 ", nested(), "}"});
                             }});
         }});
  });
}

} // namespace bsm::test
