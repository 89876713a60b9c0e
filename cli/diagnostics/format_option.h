#pragma once

#include "cli/exit_code.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

enum class Format : uint8_t { Text, Json, Sarif, Github, Html, Markdown };

/// --format, which takes one of `choices`. `format` holds the default, and must outlive the command.
void addFormatOption(CLI::App& command, Format& format, std::initializer_list<Format> choices);

/// Runs `body`, which prints its document last. If it throws, and `format` promises a JSON document, one that
/// names the cause is printed before the exception goes on.
ExitCode withFailureDocument(Format format, llvm::function_ref<ExitCode()> body);

} // namespace bsm
