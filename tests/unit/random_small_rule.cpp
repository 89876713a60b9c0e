#include "tests/unit/random_small_rule.h"

namespace bsm::test {
namespace {

/// Each rule draws a few features and keeps to them, so that rare combinations are common in some rule.
class SmallRule {
public:
  SmallRule(RuleWriter& writer, const std::string& field) : in_(writer), field_(field) {}

  std::string write() {
    for (const Reach reach : {Reach::Here, Reach::Peer, Reach::Anywhere, Reach::ThereAndBack, Reach::Members})
      if (in_.oneIn(3))
        reaches_.push_back(reach);
    if (reaches_.empty())
      reaches_ = {Reach::Peer, Reach::ThereAndBack};
    const Table table = in_.oneIn(8) ? World : std::array{Country, Province, Province, Pop}[in_.below(4)];
    // The members of a scan are batched too.
    const bool scans = table != World && in_.oneIn(4);
    const Table root = scans ? World : table;
    Place place{.table = root, .root = root, .depth = 4, .favourite = field_};
    place = scans ? place.inside(table) : place.deeper();
    const std::string body = join({statement(place), in_.repeat(3, [&] { return statement(place); })});
    return join({"small_", field_, " = { scope = ", kShapes[root].name, "  every = 1  effect = {\n",
                 scans ? join({"every_", kShapes[table].name, " = { ", body, "}"}) : body, "} }\n"});
  }

private:
  /// How a statement gets to the rows that it changes.
  enum class Reach : uint8_t { Here, Peer, Anywhere, ThereAndBack, Members };

  std::string statement(const Place& place) {
    const auto changes = [&](const Place& at) { return changesOf(at); };
    const auto back = [&](const Place& at) {
      return call("prev = { " + changesOf(at.inside(place.table)) + "}");
    };
    switch (reaches_[in_.below(reaches_.size())]) {
    case Reach::Here: break;
    case Reach::Peer:
      for (;;)
        if (const auto [path, table] = in_.path(place); table == place.table && path != "root")
          return join({path, " = { ", changesOf(place.inside(table)), "} "});
    case Reach::Anywhere: return in_.block(place, "", changes) + ' ';
    case Reach::ThereAndBack: return in_.block(place, "", back) + ' ';
    case Reach::Members: return in_.block(place, "every_", changes) + ' ';
    }
    return changesOf(place);
  }

  std::string call(const std::string& effects) {
    return calls_ && !in_.oneIn(4) ? in_.extract("effects", effects) + " = yes " : effects + ' ';
  }

  std::string changesOf(const Place& deep) {
    const Place place = deep.extracted().with([](Place& shallow) { shallow.depth = 1; });
    const std::string changes = in_.repeat(2, [&] {
      const std::string change = in_.word({"add_", "add_", "set_", reads_ ? "subtract_" : "add_"});
      const bool isExtreme = extremes_ && in_.oneIn(change == "set_" ? 2 : 16);
      return join({change, field_, " = ",
                   isExtreme               ? in_.extreme()
                   : sums_ && in_.oneIn(2) ? sum(place)
                                           : term(place)});
    });
    if (!tests_ || in_.oneIn(3))
      return call(changes);
    const std::string any = in_.oneIn(4) ? "" : in_.any(place);
    return call(join({"if = { limit = { ", any.empty() ? in_.condition(place) : any, " } ", changes, "}"}));
  }

  /// It ends small, so that what it is stored in does not overflow as well.
  std::string sum(const Place& place) {
    return join({"{ value = ", extremes_ ? in_.extreme() : term(place), " ",
                 shares(place.with([](Place& at) { at.depth = 2; })), " modulo = 1000 }"});
  }

  std::string shares(const Place& place) {
    return in_.block(place, "every_", [&](const Place& member) {
      const Place flat = member.with([](Place& at) { at.depth = 0; });
      const std::string first = reads_ && in_.oneIn(2) ? "prev." + field_ : term(flat);
      return in_.oneOf(
          {[&] { return shares(member); }, [&] { return in_.word({"add = ", "subtract = "}) + first; },
           [&] { return join({"add = ", first, " subtract = ", in_.oneIn(2) ? first : term(flat)}); }});
    });
  }

  std::string term(const Place& place) {
    if (reads_ && in_.oneIn(2))
      return in_.oneIn(2) && place.prev ? "prev." + field_ : in_.value(place);
    return in_.oneIn(2) ? in_.literal() : in_.word(kShapes[place.table].numbers);
  }

  RuleWriter& in_;
  const std::string& field_;
  std::vector<Reach> reaches_;
  const bool calls_ = in_.oneIn(2);
  /// Its values may read the field that it changes.
  const bool reads_ = in_.oneIn(3);
  const bool tests_ = in_.oneIn(3);
  const bool sums_ = in_.oneIn(3);
  const bool extremes_ = in_.oneIn(2);
};

} // namespace

std::string randomSmallRule(RuleWriter& writer, const std::string& field) {
  return SmallRule(writer, field).write();
}

} // namespace bsm::test
