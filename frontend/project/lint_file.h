#pragma once

#include "frontend/project/project.h"

namespace bsm {

inline constexpr std::string_view kLintFile = "lint.bsm";

/// The parts of lint.bsm that steer loading.
struct LintFile {
  /// The command line's options, with those that it left out filled in.
  ProjectOptions options;
  std::vector<std::string> excluded;

  /// Whether a pattern matches the path from the root, or a folder on it.
  bool excludes(llvm::StringRef relativePath) const;
};

/// Reads the lint.bsm at `root`, if there is one; the rest of it goes into `project`.
LintFile readLintFile(const std::string& root, const ProjectOptions& given, FileStore& store,
                      Project& project);

} // namespace bsm
