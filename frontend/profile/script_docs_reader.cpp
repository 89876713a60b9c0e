#include "frontend/profile/script_docs.h"
#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace bsm {
namespace {

constexpr const char* kLogNames[] = {"triggers.log",     "effects.log", "event_targets.log",
                                     "trigger_docs.log", "scopes.log",  "script_documentation.json"};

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

/// The text logs of every game: a title starts each section, and a heading each entry.
class LogReader {
public:
  explicit LogReader(ScriptDocs& docs) : docs_(docs) {}

  void readLine(llvm::StringRef line) {
    if (readTitle(line) || !section_)
      return;
    if (line.starts_with("-----")) {
      entry_ = {};
      awaitsHeading_ = true;
    } else if (!readProperty(line)) {
      readHeading(line);
    }
  }

  bool sawTitle() const { return section_ != nullptr; }
  size_t entriesRead = 0;

private:
  bool readTitle(llvm::StringRef line) {
    const std::string title = line.trim("#=: ").lower();
    if (title == "trigger documentation")
      section_ = &docs_.conditions;
    else if (title == "effect documentation")
      section_ = &docs_.effects;
    else if (title == "event target documentation" || title == "scope documentation")
      section_ = &docs_.links;
    else
      return false;
    separator_ = line.starts_with("==") ? ' ' : ',';
    entry_ = {};
    return awaitsHeading_ = true;
  }

  /// `## name`, or `name - description` where an entry is due.
  void readHeading(llvm::StringRef line) {
    const bool marked = line.starts_with("## ") || line.starts_with("### ");
    if (!marked && !(awaitsHeading_ && (line.contains(" - ") || line.ends_with(" -"))))
      return;
    const llvm::StringRef name = marked ? line.ltrim("# ") : line.split(" -").first;
    if (name.empty() || !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
      return;
    // A name that is documented twice has two meanings, and neither can be held against a script.
    const auto [entry, isNew] = section_->try_emplace(name.str());
    if (!isNew)
      entry->second = {};
    entry_ = isNew ? &entry->second : nullptr;
    awaitsHeading_ = false;
  }

  bool readProperty(llvm::StringRef line) {
    const auto [label, list] = line.split(':');
    const llvm::StringRef key = label.trim('*');
    const bool scopes = key == "Supported Scopes" || key == "Input Scopes";
    if (!scopes && key != "Supported Targets" && !key.starts_with("Output Scope") && key != "Requires Data")
      return false;
    awaitsHeading_ = true;
    if (!entry_)
      return true;
    ++entriesRead;
    const auto pieces = llvm::split(list, separator_);
    if (key == "Requires Data")
      entry_->takesData = true;
    else
      (scopes ? entry_->scopes : entry_->targets) =
          scopeNames(std::vector<std::string>(pieces.begin(), pieces.end()));
    return true;
  }

  ScriptDocs& docs_;
  ScriptDocs::Entries* section_ = nullptr;
  ScriptDocs::Entry* entry_ = nullptr;
  bool awaitsHeading_ = false;
  char separator_ = ',';
};

void parseLog(const std::string& name, llvm::StringRef text, ScriptDocs& docs) {
  LogReader reader(docs);
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    reader.readLine(line.rtrim());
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
      (*section)[word].scopes = scopeNames(entry.value("supported_scope", std::vector<std::string>()));
} catch (const nlohmann::json::exception& error) {
  throw Failure("{} is damaged, or is not a game's script documentation: {}", name,
                llvm::StringRef(error.what()).take_front(200));
}

} // namespace

void parseScriptDocs(const std::string& name, llvm::StringRef text, ScriptDocs& docs) {
  (name.ends_with(".json") ? parseJson : parseLog)(name, plainText(name, text), docs);
}

ScriptDocs readScriptDocs(const std::string& folder) {
  ScriptDocs docs;
  for (const char* name : kLogNames) {
    const std::string path = fileInside(folder, name);
    if (!llvm::sys::fs::exists(path))
      continue;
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
