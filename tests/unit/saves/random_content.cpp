#include "tests/unit/saves/random_content.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm::test {
namespace {

using Table = RandomContent::Table;

template <typename Item>
void reorder(Dice& dice, std::vector<Item>& items) {
  for (size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[dice.below(left)]);
}

/// Names come from a small pool, so that what one patch removes another brings back.
template <typename Item>
void patchItems(Dice& dice, std::vector<Item>& items, const std::string& prefix, size_t pool, auto make) {
  std::erase_if(items, [&](const Item&) { return dice.oneIn(6); });
  for (size_t number = 0; number < pool; ++number)
    if (const std::string name = prefix + std::to_string(number); !findNamed(items, name) && !dice.oneIn(3))
      items.push_back(make(name));
  reorder(dice, items);
}

std::string plainValue(Dice& dice, const RandomContent& content, const std::string& type) {
  if (content.enums.contains(type))
    return dice.word(content.enums.at(type));
  if (const Table* table = findNamed(content.tables, type))
    return table->rows.empty() ? "none" : table->rows[dice.below(table->rows.size())].name;
  if (type == "bool")
    return dice.word({"yes", "no"});
  return join({dice.digits(4), type == "number" ? dice.word({"", ".5"}) : ""});
}

class ContentPatcher {
public:
  ContentPatcher(Dice& dice, RandomContent& content) : dice_(dice), content_(content) {}

  void run() {
    content_.mods = {1, 2};
    reorder(dice_, content_.mods);
    content_.mods.resize(dice_.oneIn(3) ? dice_.below(2) : 2);
    for (const char* name : {"e0", "e1"}) {
      Words& values = content_.enums[name] = {"v0", "v1", "v2", "v3"};
      reorder(dice_, values);
      values.resize(2 + dice_.below(3));
    }
    patchItems(dice_, content_.tables, "t", 3, [](const std::string& name) { return Table{name}; });
    if (content_.tables.empty())
      content_.tables.push_back({"t0"});
    for (Table& table : content_.tables)
      patchTable(table);
    patchOfTables(content_.modifiers, "m", 3);
    patchOfTables(content_.actions, "a", 3);
  }

private:
  RandomContent::Part part(const std::string& name) {
    const size_t choice = dice_.below(4);
    return {name, choice < content_.mods.size() ? content_.mods[choice] : 0};
  }
  bool isUnloaded(const RandomContent::Part& each) const {
    return each.package != 0 && !llvm::is_contained(content_.mods, each.package);
  }
  std::string anyTable() { return content_.tables[dice_.below(content_.tables.size())].name; }
  bool isGone(const std::string& type) const {
    return type.starts_with('t') && !findNamed(content_.tables, type);
  }

  void patchOfTables(std::vector<RandomContent::OfTable>& items, const std::string& prefix, size_t pool) {
    std::erase_if(items, [&](const auto& each) { return isUnloaded(each) || isGone(each.table); });
    patchItems(dice_, items, prefix, pool,
               [&](const std::string& name) { return RandomContent::OfTable{part(name), anyTable()}; });
    for (RandomContent::OfTable& each : items)
      each.amount = static_cast<int>(1 + dice_.below(9));
  }

  void patchTable(Table& table) {
    table.isDefinition = dice_.oneIn(4);
    std::erase_if(table.rows, [&](const auto& row) { return isUnloaded(row); });
    patchItems(dice_, table.rows, "r", 6, [&](const std::string& name) { return part(name); });
    patchOfTables(table.lists, table.name + "_l", 2);
    std::erase_if(table.fields, [&](const auto& field) {
      return isUnloaded(field) || isGone(field.type) || isGone(field.key);
    });
    patchItems(dice_, table.fields, table.name + "_f", 7, [&](const std::string& name) {
      return RandomContent::Field{part(name), dice_.word({"number", "int", "bool", "e0", "e1", anyTable()}),
                                  dice_.word({"", "", "e0", anyTable()})};
    });
    for (RandomContent::Field& field : table.fields) {
      if (dice_.oneIn(6))
        field.type = field.type == "number" ? "int" : field.type == "e0" ? "e1" : "number";
      field.initial = field.type.starts_with('t') ? "none" : plainValue(dice_, content_, field.type);
    }
  }

  Dice& dice_;
  RandomContent& content_;
};

class ContentWriter {
public:
  ContentWriter(Dice& dice, const RandomContent& content) : dice_(dice), content_(content) {}

  GameFiles run() && {
    files_["project.bsm"] = "name = Patched";
    for (const size_t mod : content_.mods)
      files_[formatted("mod{}/mod.bsm", mod)] = formatted("name = mod{}", mod);
    for (const auto& [name, values] : content_.enums)
      file(0, "schema") += formatted("enums = {{ {} = {{ {} }} }}\n", name, llvm::join(values, " "));
    for (const Table& table : content_.tables) {
      writeSchema(table);
      writeSetup(table);
      writeStirring(table);
    }
    for (const RandomContent::OfTable& each : content_.modifiers) {
      file(each.package, "modifiers") +=
          formatted("{0} = {{ scope = {1}  key_{0} = {2} }}\n", each.name, each.table, each.amount);
      addDaily(
          each.package, each.table,
          formatted("add_modifier = {{ name = {}  days = 99  multiplier = {} }}", each.name, kMultiplier));
    }
    for (const RandomContent::OfTable& each : content_.actions) {
      file(each.package, "actions") += formatted("{} = {{ scope = {} }}\n", each.name, each.table);
      addDaily(each.package, each.table, formatted("trigger_action = {{ id = {}  days = 99 }}", each.name));
    }
    return std::move(files_);
  }

private:
  std::string& file(size_t package, std::string_view folder) {
    return files_[formatted("{}{}/of{}.bsm", package == 0 ? "" : formatted("mod{}/", package), folder,
                            package)];
  }

  void addDaily(size_t package, const std::string& table, const std::string& effect, int percent = 40) {
    file(package, "actions") +=
        formatted("daily{} = {{ scope = {}  every = 1  effect = {{ random = {{ chance = {}  {} }} }} }}\n",
                  dailyCount_++, table, percent, effect);
  }

  void writeSchema(const Table& table) {
    file(0, "schema") +=
        formatted("{} = {{ definition = {} }}\n", table.name, table.isDefinition ? "yes" : "no");
    for (const RandomContent::Field& field : table.fields)
      file(field.package, "schema") +=
          formatted("{} = {{ fields = {{ {} = {{ type = {} {} {} }} }} }}\n", table.name, field.name,
                    field.type, field.key.empty() ? "" : "per = " + field.key,
                    field.initial == "none" ? "" : "default = " + field.initial);
    for (const RandomContent::OfTable& list : table.lists)
      file(list.package, "schema") +=
          formatted("{} = {{ lists = {{ {} = {} }} }}\n", table.name, list.name, list.table);
  }

  void writeSetup(const Table& table) {
    for (const RandomContent::Part& row : table.rows) {
      std::string cells;
      for (const RandomContent::Field& field : table.fields) {
        const std::string value = plainValue(dice_, content_, field.type);
        const std::string key = field.key.empty() ? "" : plainValue(dice_, content_, field.key);
        if (key != "none" && !dice_.oneIn(3))
          cells +=
              formatted(" {} = {}", field.name, key.empty() ? value : formatted("{{ {} = {} }}", key, value));
      }
      for (const RandomContent::OfTable& list : table.lists)
        cells += formatted(" {} = {{ {} }}", list.name, plainValue(dice_, content_, list.table));
      file(row.package, "setup") += formatted("{} = {{ {} = {{{} }} }}\n", table.name, row.name, cells);
    }
  }

  /// A value of the type for a script. One that is a row is first drawn, by what it adds to `draws`.
  std::string drawn(const std::string& type, const std::string& name, std::string& draws) {
    if (!type.starts_with('t'))
      return plainValue(dice_, content_, type);
    draws += formatted("random_{0} = {{ save_scope_as = {1}_{0} }} ", type, name);
    return formatted("scope:{}_{}", name, type);
  }

  void writeStirring(const Table& table) {
    addDaily(0, table.name, formatted("create_{} = {{ }}", table.name), 15);
    addDaily(0, table.name, "destroy = yes", 10);
    for (const RandomContent::Field& field : table.fields) {
      std::string draws;
      const std::string key = field.key.empty() ? "" : '(' + drawn(field.key, "key", draws) + ')';
      const std::string value = drawn(field.type, "value", draws);
      addDaily(field.package, table.name, formatted("{}set_{}{} = {}", draws, field.name, key, value));
    }
    for (const RandomContent::OfTable& list : table.lists) {
      std::string draws;
      const std::string member = drawn(list.table, "value", draws);
      addDaily(list.package, table.name, formatted("{}add_{} = {}", draws, list.name, member));
    }
  }

  Dice& dice_;
  const RandomContent& content_;
  GameFiles files_;
  int dailyCount_ = 0;
};

} // namespace

RandomContent::RandomContent(Dice& dice) { patch(dice); }
void RandomContent::patch(Dice& dice) { ContentPatcher(dice, *this).run(); }
GameFiles RandomContent::files(Dice& dice) const { return ContentWriter(dice, *this).run(); }

} // namespace bsm::test
