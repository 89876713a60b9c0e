#include "frontend/profile/script_docs.h"
#include "frontend/read/folder_index.h"
#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace bsm {
namespace {

constexpr const char* kLogNames[] = {"triggers.log",     "effects.log",       "event_targets.log",
                                     "trigger_docs.log", "scopes.log",        "script_documentation.json",
                                     "modifiers.log",    "modifiers_all.log", "on_actions.log"};

std::vector<std::string> scopeNames(llvm::ArrayRef<std::string> written) {
  std::vector<std::string> names;
  for (const llvm::StringRef scope : written) {
    std::string name = scope.trim().lower();
    if (name == "none" || name == "all" || name == "any" || name == "various" || name == "unknown")
      return {};
    std::ranges::replace(name, ' ', '_');
    if (!name.empty())
      names.push_back(std::move(name));
  }
  return names;
}

/// A name that is documented twice has two meanings, and what either allows is allowed.
void addEntry(ScriptDocs::Entries& entries, const std::string& name, const ScriptDocs::Entry& entry) {
  const auto [known, isNew] = entries.try_emplace(name, entry);
  if (isNew)
    return;
  for (const auto list : {&ScriptDocs::Entry::scopes, &ScriptDocs::Entry::targets}) {
    if ((entry.*list).empty())
      (known->second.*list).clear();
    else if (!(known->second.*list).empty())
      llvm::append_range(known->second.*list, entry.*list);
  }
}

/// The text logs of every game: a title starts each section, and a heading each entry.
class LogReader {
public:
  explicit LogReader(ScriptDocs& docs) : docs_(docs) {}

  void readLine(llvm::StringRef line) {
    if (readTitle(line) || !section_)
      return;
    if (line.starts_with("-----")) {
      finishEntry();
      awaitsHeading_ = true;
    } else if (line.starts_with("Event Targets Saved from Code")) {
      finishEntry();
      listsWords_ = true;
    } else if (listsWords_) {
      docs_.otherWords.push_back(line.str());
    } else if (!readProperty(line) && !readHeading(line) && !awaitsHeading_) {
      describe(line);
    }
  }

  void finishEntry() {
    if (!name_.empty())
      addEntry(takesData_ ? docs_.prefixes : *section_, name_, entry_);
    name_.clear();
    entry_ = {};
    takesData_ = false;
  }

  bool sawTitle() const { return section_ != nullptr; }
  size_t entriesRead = 0;

private:
  bool readTitle(llvm::StringRef line) {
    const llvm::StringRef title = line.trim("#=: ");
    const bool ofLinks = title.equals_insensitive("event target documentation") ||
                         title.equals_insensitive("scope documentation");
    ScriptDocs::Entries* const section = title.equals_insensitive("trigger documentation") ? &docs_.conditions
                                         : title.equals_insensitive("effect documentation") ? &docs_.effects
                                         : ofLinks                                          ? &docs_.links
                                                                                            : nullptr;
    if (!section)
      return false;
    finishEntry();
    section_ = section;
    separator_ = line.starts_with("==") ? ' ' : ',';
    return awaitsHeading_ = true;
  }

  /// `## name`, or `name - description` where an entry is due.
  bool readHeading(llvm::StringRef line) {
    const bool marked = line.starts_with("## ") || line.starts_with("### ");
    if (!marked && !(awaitsHeading_ && (line.contains(" - ") || line.ends_with(" -"))))
      return false;
    const auto [name, description] =
        marked ? std::pair(line.ltrim("# "), llvm::StringRef()) : line.split(" -");
    if (name.empty() || !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
      return false;
    finishEntry();
    name_ = name;
    describe(description.ltrim());
    awaitsHeading_ = false;
    return true;
  }

  void describe(llvm::StringRef line) {
    if (line.consume_front("Traits: ")) {
      entry_.compares = line.contains('<');
      if (line.consume_back(" target"))
        entry_.targets = scopeNames({line.str()});
    } else if (!line.empty() && !line.starts_with("Reads ")) {
      entry_.description.append(entry_.description.empty() ? "" : "\n").append(line);
    }
  }

  bool readProperty(llvm::StringRef line) {
    const auto [label, list] = line.split(':');
    const llvm::StringRef key = label.trim('*');
    const bool scopes = key == "Supported Scopes" || key == "Input Scopes";
    const bool targets = key == "Supported Targets" || key.starts_with("Output Scope");
    if (!scopes && !targets && key != "Requires Data" && key != "Wild Card")
      return false;
    awaitsHeading_ = true;
    entriesRead += name_.empty() ? 0 : 1;
    const auto pieces = llvm::split(list, separator_);
    if (scopes || targets)
      (scopes ? entry_.scopes : entry_.targets) =
          scopeNames(std::vector<std::string>(pieces.begin(), pieces.end()));
    else
      (key == "Wild Card" ? entry_.wildCard : takesData_) = true;
    return true;
  }

  ScriptDocs& docs_;
  ScriptDocs::Entries* section_ = nullptr;
  std::string name_;
  ScriptDocs::Entry entry_;
  bool takesData_ = false;
  bool awaitsHeading_ = false;
  bool listsWords_ = false;
  char separator_ = ',';
};

/// Each game has a layout of its own: `name:` alone, `Tag: name, Categories: ...` or `- name, Category: ...`.
void parseModifiers(llvm::StringRef text, ScriptDocs& docs) {
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.rtrim();
    if (!line.consume_front("Tag: ") && !line.consume_front("- ") && !line.consume_back(":"))
      continue;
    if (const llvm::StringRef name = line.split(',').first; !name.empty() && !name.contains(' '))
      docs.modifiers.push_back(name.str());
  }
}

/// `name:`, `From Code: Yes`, `Expected Scope: country`. The log says `none` where it does not know.
void parseActions(llvm::StringRef text, ScriptDocs& docs) {
  llvm::StringRef name;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.rtrim();
    if (line.consume_back(":"))
      name = line;
    else if (line == "From Code: No")
      name = {};
    else if (!name.empty() && line.consume_front("Expected Scope: "))
      for (const std::string& scope : scopeNames({line.str()}))
        docs.actions[name.str()] = scope;
  }
}

void parseLog(const std::string& name, llvm::StringRef text, ScriptDocs& docs) {
  const llvm::StringRef file = llvm::sys::path::filename(name);
  if (file.starts_with_insensitive("modifiers"))
    return parseModifiers(text, docs);
  if (file.starts_with_insensitive("on_actions"))
    return parseActions(text, docs);
  LogReader reader(docs);
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    reader.readLine(line.rtrim());
  reader.finishEntry();
  if (!reader.sawTitle() || reader.entriesRead == 0)
    throw Failure(
        "{} is not a log of a game's `script_docs`: it documents no trigger, effect or event target", name);
  if (!text.ends_with("\n") && text.rsplit('\n').second.contains(':'))
    throw Failure("{} is cut short; run `script_docs` in the game again", name);
}

void parseJson(const std::string& name, llvm::StringRef text, ScriptDocs& docs) try {
  // The game writes raw tabs and line ends inside strings.
  std::string strict = validUtf8(text);
  std::ranges::replace_if(strict, [](unsigned char c) { return c < ' '; }, ' ');
  const auto json = nlohmann::json::parse(strict);
  for (const auto& [key, section] : {std::pair{"triggers", &docs.conditions}, {"effects", &docs.effects}})
    for (const auto& [word, entry] : json.at(key).items())
      (*section)[word] = {.scopes = scopeNames(entry.value("supported_scope", std::vector<std::string>())),
                          .description = entry.value("description", "")};
  for (const auto& modifier : json.value("modifiers", nlohmann::json::array()))
    if (modifier.contains("name"))
      docs.modifiers.push_back(modifier.at("name"));
  for (const auto& scope : json.value("dynamic_variables", nlohmann::json::object()))
    for (const auto& variable : scope.items())
      docs.otherWords.push_back(variable.key());
} catch (const nlohmann::json::exception& error) {
  throw Failure("{} is damaged, or is not a game's script documentation: {}", name,
                llvm::StringRef(error.what()).take_front(200));
}

} // namespace

void parseScriptDocs(const std::string& name, llvm::StringRef text, ScriptDocs& docs) {
  (llvm::StringRef(name).ends_with_insensitive(".json") ? parseJson : parseLog)(name, plainText(name, text),
                                                                                docs);
}

ScriptDocs readScriptDocs(const std::string& folder) {
  ScriptDocs docs;
  const FolderIndex disk;
  for (const char* name : kLogNames) {
    const std::optional<std::string> found = disk.find(folder, name);
    if (!found)
      continue;
    const std::string path = fileInside(folder, llvm::sys::path::filename(*found));
    const std::unique_ptr<llvm::MemoryBuffer> text = readFile(path, kMaxFileBytes);
    if (!text)
      throw Failure("{} is too large to be a log of a game's `script_docs`", displayPath(path));
    parseScriptDocs(displayPath(path), text->getBuffer(), docs);
    docs.files.push_back(path);
  }
  if (docs.conditions.empty() && docs.effects.empty())
    throw Failure(
        "{} has no logs of triggers or effects; expected the folder that the game's `script_docs` command "
        "writes, with triggers.log and effects.log, trigger_docs.log, or script_documentation.json",
        displayPath(folder));
  return docs;
}

} // namespace bsm
