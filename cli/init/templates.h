#pragma once

#include <span>
#include <string_view>

namespace bsm {

/// A file of a new project. In its path and text, `<name>` stands for the project's name as one word, and
/// `<game>` for the way from a mod to its game.
struct Template {
  std::string_view path;
  std::string_view text;
};

std::span<const Template> gameTemplates();

/// They fit any game, and share no name or path with it or with another mod.
std::span<const Template> modTemplates();
/// For a mod of an existing game. `<game>` is that game's name, `<repository>` the way to the root of the
/// mod's repository, and `<folder>` the way back.
std::span<const Template> lintTemplates();

} // namespace bsm
