#include "runtime/save/save_file.h"

#include "support/failure.h"

namespace bsm {

void transfer(auto& archive, NamedType& type) { archive(type.kind, type.name); }
void transfer(auto& archive, SaveFile::List& list) { archive(list.members, list.entries); }
void transfer(auto& archive, SaveFile::Modifier& modifier) { archive(modifier.ends, modifier.multipliers); }
void transfer(auto& archive, SaveFile::Rule& rule) { archive(rule.kind, rule.name, rule.table); }
void transfer(auto& archive, SaveFile::SavedName& saved) { archive(saved.name, saved.type); }
void transfer(auto& archive, SavedValue& saved) { archive(saved.name, saved.value.value); }
void transfer(auto& archive, Command::Argument& argument) { archive(argument.name, argument.value); }
void transfer(auto& archive, Command& command) { archive(command.player, command.type, command.arguments); }

void transfer(auto& archive, SaveFile::Field& field) {
  archive(field.type, field.key, field.usual, field.cells);
}

void transfer(auto& archive, SaveFile::Table& table) {
  archive(table.gaps, table.nextSerial, table.setupNames, table.setupSerials, table.gone);
  archive(table.fields, table.lists, table.modifiers, table.cooldowns);
}

void transfer(auto& archive, Timer& timer) {
  archive(timer.entry, timer.row, timer.day, timer.saved, timer.country, timer.sequence, timer.id);
}

void transfer(auto& archive, SaveFile& save) {
  archive(save.modSet, save.seed, save.day, save.enums, save.tables);
  archive(save.timers, save.rules, save.savedNames, save.nextTimer, save.nextWaitingId);
  archive(save.playable, save.players, save.commands, save.appliedToday);
  archive(save.firedOnce, save.stoppedMods, save.migrationActions);
}

std::string encodeSaveFile(const SaveFile& save) {
  return seal(kSaveFormat, ArchiveWriter::encode(save, namedLimitsOf(save.modSet.limits)));
}

SaveFile decodeSaveFile(ArchiveReader& reader) {
  SaveFile save;
  reader(save);
  NamedLimits limits;
  reader.finish(limits);
  if (!setNamedLimits(save.modSet.limits, limits))
    reader.fail();
  return save;
}

void requireSound(bool holds, std::string_view part, std::string_view name) {
  if (!holds)
    throw Failure("the save is damaged: {}{}{} is malformed", part, name.empty() ? "" : " ", name);
}

} // namespace bsm
