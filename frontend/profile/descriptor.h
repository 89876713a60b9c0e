#pragma once

#include <string>
#include <vector>

namespace bsm {

inline constexpr std::string_view kModDescriptor = "descriptor.mod";
inline constexpr std::string_view kModMetadata = ".metadata/metadata.json";

/// What a mod of an existing game tells the game's launcher.
struct Descriptor {
  /// Empty if it does not say.
  std::string gameId;
  std::vector<std::string> replacedFolders;
};

/// Reads whichever of the two files the mod has. Throws Failure.
Descriptor readDescriptor(const std::string& root);

} // namespace bsm
