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

std::string RuleWriter::extreme() {
  return join({word({"", "", "-"}), word({"92233720368547.75807", "92233720368547", "92233720368500"})});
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
  if (place.prevPrev)
    ways.emplace_back("prev.prev", *place.prevPrev);
  if (place.letRow)
    ways.insert(ways.end(), 2, *place.letRow);
  if (place.table == Province)
    ways.emplace_back("buyer(" + job() + ")", Country);
  if (place.table == Pop)
    ways.emplace_back("location.buyer(job)", Country);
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
  // A whole table inside another scan is dear, unless it is the smallest.
  static const Ways kCountries{{"country", Country}};
  const Ways& collections = oneIn(place.favourite.empty() ? 12 : 3)
                                ? kCountries
                                : kShapes[place.depth == 3 && oneIn(8) ? World : place.table].collections;
  if (place.depth <= 0 || (!prefix.empty() && collections.empty()))
    return "";
  const auto [name, table] = prefix.empty() ? path(place) : collections[below(collections.size())];
  return join({prefix, name, " = { ", body(place.inside(table)), " }"});
}

std::string RuleWriter::define(const std::string& prefix, Table table) {
  const std::string stem = prefix + kShapes[table].name;
  return stem + std::to_string(defined_[stem]++);
}

std::string RuleWriter::extract(const std::string& folder, const std::string& statements) {
  // A call counts as all that it calls, so one test of this makes any rule long.
  if (std::string& never = files["conditions/never.bsm"]; never.empty()) {
    never = "never = {";
    for (int test = 0; test < 70; ++test)
      never += " day < 0";
    never += " }\n";
  }
  const std::string padding = oneIn(4)                 ? ""
                              : folder == "conditions" ? " never = no"
                                                       : " if = { limit = { never = yes } }";
  const std::string name = define("part_", World);
  files[folder + "/parts.bsm"] += join({name, " = { ", statements, padding, " }\n"});
  return name;
}

std::string RuleWriter::named(const std::string& prefix, Table table) {
  const size_t count = defined_[prefix + kShapes[table].name];
  return count == 0 ? "" : join({prefix, kShapes[table].name, digits(count)});
}

std::string RuleWriter::field(const Place& place, Table table) {
  return !place.favourite.empty() && oneIn(2) ? place.favourite : word(kShapes[table].numbers);
}

std::string RuleWriter::outerValue(const Place& place) {
  const bool fromPrev = place.prev && !oneIn(3);
  if (oneIn(3) || (!fromPrev && place.named))
    return value(place.with([](Place& flat) { flat.depth = 0; }));
  std::string text = fromPrev ? "prev" : "root";
  Table table = fromPrev ? *place.prev : place.root;
  if (const Ways& links = kShapes[table].links; !links.empty() && oneIn(2)) {
    const auto& [link, reached] = links[below(links.size())];
    text += '.' + link;
    table = reached;
  }
  return text + '.' + field(place, table);
}

std::string RuleWriter::range(const Place& place) {
  const auto bound = [&] { return oneIn(4) ? outerValue(place) : join({digits(9), word({"", "", ".5"})}); };
  return join({"{ ", bound(), " ", bound(), " }"});
}

std::string RuleWriter::cell(const Place& place) {
  if (oneIn(2))
    return "stock(" + pathTo(place, Country) + ")";
  const auto [text, table] = path(place);
  return "quota(" + (table == Pop ? text + ".job" : place.table == Pop && oneIn(2) ? "job" : job()) + ")";
}

std::string RuleWriter::let(const Place& place, const std::function<std::string(const Place&)>& body) {
  if (place.depth <= 0)
    return "";
  const Place block = place.inside(place.table);
  Place inner = block;
  const std::string suffix = place.isPart ? std::to_string(place.depth) : "";
  std::string names;
  if (oneIn(2)) {
    const auto [text, table] = oneIn(3) ? std::pair<std::string, Table>("this", place.table) : path(block);
    names = "row" + suffix + " = " + text;
    inner.letRow = {"scope:row" + suffix, table};
  }
  if (names.empty() || oneIn(2)) {
    names += " figure" + suffix + " = " + value(inner);
    inner.letNumber = "scope:figure" + suffix;
  }
  // In a block of its own, so that what follows keeps the names that it has.
  return join({"this = { let = { ", names, " } ", body(inner), "}"});
}

std::string RuleWriter::commandCall(const Place& place) {
  if (!hasCommand || place.inSystem || place.named)
    return "";
  return join({"_command = { type = grant  to = ", pathTo(place, Country), " amount = ", value(place), " }"});
}

std::string RuleWriter::scalar(const Place& place) {
  const Shape& shape = kShapes[place.table];
  const auto through = [&](const std::function<std::string(Table)>& end) {
    const auto [text, table] = path(place);
    const std::string last = end(table);
    return last.empty() ? "" : text + '.' + last;
  };
  return oneOf({[&] { return field(place, place.table); }, [&] { return field(place, place.table); },
                [&] { return place.prev ? outerValue(place) : ""; },
                [&] { return place.seesOutput() ? shape.output : ""; },
                [&] { return through([&](Table table) { return field(place, table); }); },
                [&] { return through([&](Table table) { return named("f_", table); }); },
                [&] { return named("f_", place.table); },
                [&] { return oneIn(2) ? cell(place) : through([&](Table) { return cell(place); }); },
                [&] { return place.letNumber; },
                [&] { return word({"day", "modifier:bonus", place.hasSaved ? "scope:amount" : ""}); }});
}

std::string RuleWriter::value(const Place& place) {
  if (place.depth > 0 && oneIn(4))
    return oneIn(6) ? extract("formulas", formula(place.extracted())) : "{ " + formula(place.deeper()) + "}";
  if (place.depth > 0 && oneIn(20))
    return join({"{ ", oneIn(2) ? "" : path(place).first + ".", "scaled = { BY = ", digits(3), " } }"});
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
                 return join({"max = ", oneIn(2) ? digits(9) : outerValue(outer), " "});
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
                  [&] {
                    return join({options_.faults && oneIn(4) ? "" : "min = 1  max = 9 ",
                                 word({"sqrt = yes", "ln = yes", "exp = yes", "pow = 2", "pow = -1.5"})});
                  },
                  [&] { return let(place, inner); }, [&] { return branches(place, "", inner); },
                  [&] { return block(place, "", inner); },
                  [&] {
                    return block(place, "every_", [&](const Place& at) {
                      return join({sometimes(2, [&] { return limit(at); }), inner(at)});
                    });
                  }});
  });
}

std::string RuleWriter::any(const Place& place) {
  const Maker fromOutside = [&] {
    return join({word({"count", "percent"}), comparison(), outerValue(place), " "});
  };
  const std::string quota =
      oneOf({[] { return " "; }, [] { return " "; }, [] { return "count = all "; },
             [&] { return join({"count", comparison(), digits(4), " "}); },
             [&] { return join({"percent", comparison(), "0.5 "}); }, fromOutside, fromOutside, fromOutside});
  // A test of the member alone lets the whole scan be hoisted.
  return block(place, "any_", [&](const Place& at) {
    return quota + (oneIn(2) ? join({field(at, at.table), comparison(), literal()}) : condition(at));
  });
}

std::string RuleWriter::condition(const Place& place) {
  const auto inner = [&](const Place& at) { return condition(at); };
  const Maker compare = [&] { return join({scalar(place), comparison(), value(place)}); };
  return repeat(2, [&] {
    return oneOf(
        {compare, compare, [&] { return kShapes[place.table].marker + word({" = yes", " = no"}); },
         [&] { return place.table == Pop ? join({"job", word({" = ", " != "}), job()}) : ""; },
         [&] {
           return place.table == Country ? "is_ai = " + word({"yes", "no"})
                                         : "has_modifier = boon_" + kShapes[place.table].name;
         },
         [&] {
           return oneIn(2) ? "exists = " + path(place).first
                           : join({path(place).first, word({" = ", " != "}), "none"});
         },
         [&] {
           return place.depth > 0 && oneIn(3) ? extract("conditions", condition(place.extracted())) + " = yes"
                                              : "";
         },
         [&] { return join({pathTo(place, Country), word({" = ", " != "}), pathTo(place, Country)}); },
         [&] {
           const std::string name = named("c_", place.table);
           return name.empty() ? "" : name + word({" = yes", " = no"});
         },
         [&] {
           return place.depth <= 0
                      ? ""
                      : join(
                            {word({"OR", "OR", "NOT", "NAND", "AND"}), " = { ", condition(place.deeper()),
                             sometimes(6, [&] { return "let = { unread = " + value(place.deeper()) + " }"; }),
                             "}"});
         },
         [&] { return branches(place, "trigger_", inner); }, [&] { return block(place, "", inner); },
         [&] {
           return place.table != Country ? ""
                  : oneIn(3)             ? "has_owned_province = " + pathTo(place, Province)
                                         : "has_ally = " + pathTo(place, Country);
         },
         [&] {
           const std::string call = oneIn(2) ? commandCall(place) : "";
           return call.empty() ? "" : "can" + call;
         },
         [&] { return let(place, inner); }, [&] { return any(place); }});
  });
}

std::string RuleWriter::change(const Place& place) {
  const Shape& shape = kShapes[place.table];
  if (place.inSystem && oneIn(place.mayWrite() ? 8 : 2))
    return join({word({"add_", "subtract_"}), oneIn(2) ? "tally" : "votes(" + pathTo(place, Country) + ")",
                 " = ", value(place)});
  if (!place.mayWrite())
    return "log = \"elsewhere\"";
  if (!place.inSystem && oneIn(6))
    return place.table == Province && oneIn(3)
               ? join({"set_buyer(", job(), ") = ", pathTo(place, Country)})
               : join({word({"set_", "add_", "subtract_", "multiply_"}), cell(place), " = ", value(place)});
  const bool keeps = place.inSystem || (options_.conserves && place.table == Pop);
  if (!place.inSystem && oneIn(5))
    return place.table == Pop && oneIn(2) ? "set_job = " + job()
                                          : join({"set_", shape.marker, word({" = yes", " = no"})});
  return join({word({"set_", "add_", "add_", "subtract_", "multiply_"}),
               keeps ? shape.output : word(shape.numbers), " = ", oneIn(6) ? range(place) : value(place)});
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
    return join({"create_province = { dev = ", value(place), " owner = ", pathTo(place, Country),
                 sometimes(2, [&] { return " " + cell(place) + " = 7"; }), " }"});
  }
}

std::string RuleWriter::engine(const Place& place) {
  const std::string& table = kShapes[place.table].name;
  if (place.inSystem || place.named)
    return "";
  return oneOf({[&] { return word({"add_modifier = boon_", "remove_modifier = boon_"}) + table; },
                [&] {
                  return join({"add_modifier = { name = boon_", table, " days = ", digits(4, 1),
                               sometimes(2, [&] { return " multiplier = " + value(place); }), " }"});
                },
                [&] {
                  const std::string call = commandCall(place);
                  return call.empty() ? "" : "try" + call;
                },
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
         [&] { return engine(place); }, [&] { return let(place, inner); },
         [&] {
           return place.depth > 0 && oneIn(2) ? extract("effects", effects(place.extracted())) + " = yes"
                                              : "";
         },
         [&] { return branches(place, "", inner); }, [&] { return block(place, "", inner); },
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
                            {[&] {
                               return join({"random = { chance = ",
                                            oneIn(4) ? outerValue(place) : digits(100), " ", nested(), "}"});
                             },
                             [&] {
                               return join({"random_list = { 1 = { ", nested(), "} 3 = { ", nested(), "} }"});
                             },
                             [&] {
                               return join({"while = { ", limit(place),
                                            word({"", "max = 3 ", "max = " + outerValue(place) + " "}),
                                            nested(), "}"});
                             }});
         }});
  });
}

} // namespace bsm::test
