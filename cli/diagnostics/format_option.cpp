#include "cli/diagnostics/format_option.h"

#include "cli/diagnostics/render.h"

namespace bsm {

void addFormatOption(CLI::App& command, Format& format, std::initializer_list<Format> choices) {
  static constexpr std::array kNames{"text", "json", "sarif", "github", "html", "markdown"};
  std::vector<std::string> names;
  for (const Format choice : choices)
    names.emplace_back(kNames[static_cast<size_t>(choice)]);
  const auto choose = [&format](const std::string& name) {
    format = static_cast<Format>(std::ranges::find(kNames, name) - kNames.begin());
  };
  command.add_option_function<std::string>("--format", choose, "How to print the result")
      ->type_name("")
      ->check(CLI::IsMember(names))
      ->default_str(kNames[static_cast<size_t>(format)]);
}

ExitCode withFailureDocument(Format format, llvm::function_ref<ExitCode()> body) {
  try {
    return body();
  } catch (const CLI::ParseError&) {
    throw;
  } catch (const std::exception& failure) {
    if (format == Format::Json)
      renderJsonFailure(llvm::outs(), failure.what());
    else if (format == Format::Sarif)
      renderSarifFailure(llvm::outs(), failure.what());
    llvm::outs().flush();
    throw;
  }
}

} // namespace bsm
