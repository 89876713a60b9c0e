#include "runtime/state/dump.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace bsm {
namespace {

std::string jsonString(std::string_view text) {
  std::string json;
  llvm::raw_string_ostream(json) << llvm::json::Value(validUtf8(text));
  return json;
}

/// Streams its text, since a tree of a million rows would take a gigabyte, and could not hold exact decimals.
class Dumper {
public:
  Dumper(const GameState& state, llvm::raw_ostream& out)
      : state_(state), world_(state.world), schema_(world_.schema()), out_(out) {
    for (const Field& field : schema_.fields)
      keys_.push_back(jsonString(field.name) + ": ");
  }

  void run() {
    llvm::ListSeparator comma(",");
    out_ << '{';
    for (const TableId table : schema_.tables.ids()) {
      out_ << comma << "\n  ";
      key(schema_.tables[table].name);
      dumpTable(table);
    }
    out_ << "\n}\n";
  }

private:
  void text(std::string_view value) {
    if (llvm::all_of(value, [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; }))
      out_ << '"' << value << '"';
    else
      out_ << jsonString(value);
  }

  void key(std::string_view name) {
    text(name);
    out_ << ": ";
  }

  void rowId(TableId table, Slot row) { text(state_.rowId(table, world_.rows(table).serials[row])); }

  void dumpTable(TableId table) {
    if (table == kWorld)
      return dumpRow(table, kWorldRow);
    llvm::ListSeparator comma(",");
    out_ << '{';
    world_.rows(table).forEach([&](Slot row) {
      out_ << comma << "\n    ";
      rowId(table, row);
      out_ << ": ";
      dumpRow(table, row);
    });
    out_ << (world_.rows(table).liveCount == 0 ? "}" : "\n  }");
  }

  void dumpRow(TableId table, Slot row) {
    llvm::ListSeparator comma;
    out_ << '{';
    for (const FieldId field : schema_.tables[table].fields) {
      out_ << comma << keys_[field];
      if (schema_.fields[field].key)
        dumpKeyed(field, row);
      else
        dumpCell(schema_.fields[field].type, world_.get(field, row));
    }
    for (const CollectionId list : world_.listsOf(table)) {
      out_ << comma;
      key(schema_.collections[list].name);
      dumpList(list, row);
    }
    out_ << '}';
  }

  void dumpCell(Type type, int64_t value) {
    if (type.isNumeric())
      out_ << Fixed{value}.toString();
    else if (type.kind == Type::Kind::Bool)
      out_ << (value != 0 ? "true" : "false");
    else if (type.kind == Type::Kind::Enum)
      text(schema_.enums[type.enumId()].values[value]);
    else if (value == kNoRow)
      out_ << "null";
    else
      rowId(type.table(), value);
  }

  void dumpKeyed(FieldId id, Slot row) {
    const Field& field = schema_.fields[id];
    llvm::ListSeparator comma;
    out_ << '{';
    world_.forEachKey(id, [&](uint32_t key) {
      out_ << comma;
      dumpCell(*field.key, key);
      out_ << ": ";
      dumpCell(field.type, world_.get(id, row, key));
    });
    out_ << '}';
  }

  void dumpList(CollectionId list, Slot owner) {
    const TableId table = schema_.collections[list].members;
    llvm::ListSeparator comma;
    out_ << '[';
    world_.members(list, owner).forEach([&](Slot member) {
      out_ << comma;
      rowId(table, member);
    });
    out_ << ']';
  }

  const GameState& state_;
  const World& world_;
  const Schema& schema_;
  llvm::raw_ostream& out_;
  IdVector<FieldId, std::string> keys_;
};

} // namespace

void dumpWorld(const GameState& state, llvm::raw_ostream& out) { Dumper(state, out).run(); }

} // namespace bsm
