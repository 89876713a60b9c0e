#include "runtime/wasm/module.h"

#include "runtime/wasm/bounds.h"
#include "runtime/wasm/signature.h"
#include "support/failure.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <wabt/binary-reader-ir.h>
#include <wabt/binary-reader.h>
#include <wabt/binary-writer.h>
#include <wabt/cast.h>
#include <wabt/stream.h>
#include <wabt/validator.h>
#include <wabt/wast-parser.h>

namespace bsm::wasm {
namespace {

/// WebAssembly 2.0. These are wabt's defaults, pinned here so that an upgrade cannot let in an instruction
/// that the meter does not know.
wabt::Features features() {
  wabt::Features features;
#define WABT_FEATURE(variable, flag, enabled, help) features.disable_##variable();
#include <wabt/feature.def>
#undef WABT_FEATURE
  features.enable_mutable_globals();
  features.enable_sat_float_to_int();
  features.enable_sign_extension();
  features.enable_simd();
  features.enable_multi_value();
  features.enable_bulk_memory();
  features.enable_reference_types();
  return features;
}

void requireOk(wabt::Result result, const wabt::Errors& errors, wabt::Location::Type form) {
  const auto first =
      llvm::find_if(errors, [](const auto& e) { return e.error_level == wabt::ErrorLevel::Error; });
  if (first == errors.end()) {
    if (wabt::Failed(result))
      throw Failure("it is malformed");
    return;
  }
  const std::string message = llvm::StringRef(first->message).rtrim('.').take_front(200).str();
  if (form == wabt::Location::Type::Text)
    throw Failure("line {}, column {}: {}", first->loc.line, first->loc.first_column, message);
  if (first->loc.offset == wabt::kInvalidOffset)
    throw Failure("{}", message);
  throw Failure("byte {}: {}", first->loc.offset, message);
}

std::string describe(const wabt::FuncSignature& signature) {
  const auto names = [](const wabt::TypeVector& types) {
    return llvm::join(llvm::map_range(types, [](wabt::Type type) { return type.GetName(); }), ", ");
  };
  return formatted("({}) -> ({})", names(signature.param_types), names(signature.result_types));
}

std::optional<wabt::FuncSignature> hostSignature(std::string_view name) {
  static constexpr std::pair<std::string_view, Signature> kImports[] = {
#define BSM_WASM_IMPORT(name, method) {#name, SignatureOf<decltype(bsm_##name)>::kValue},
#include "runtime/wasm/imports.def"
#undef BSM_WASM_IMPORT
  };
  const auto* found = llvm::find_if(kImports, [&](const auto& import) { return import.first == name; });
  if (found == std::end(kImports))
    return std::nullopt;
  const auto type = [](char letter) { return letter == 'I' ? wabt::Type::I64 : wabt::Type::I32; };
  wabt::FuncSignature signature{.result_types = {type(found->second.result)}};
  for (const char letter : found->second.parameters)
    signature.param_types.emplace_back(type(letter));
  return signature;
}

void checkImport(const wabt::Import& import) {
  const auto* function = wabt::dyn_cast<wabt::FuncImport>(&import);
  const auto expected = hostSignature(import.field_name);
  const std::string name = import.module_name + '.' + import.field_name;
  if (!function || !expected || import.module_name != BSM_IMPORT_MODULE)
    throw Failure("unknown import `{}`; a mod may import only the functions of `" BSM_IMPORT_MODULE "`",
                  name);
  if (function->func.decl.sig != *expected)
    throw Failure("the import `{}` has the type {}, but needs {}", name, describe(function->func.decl.sig),
                  describe(*expected));
}

void check(wabt::Module& tree, wabt::Location::Type form) {
  tree.customs.clear();
  checkBounds(tree);
  wabt::Errors errors;
  requireOk(wabt::ValidateModule(&tree, &errors, features()), errors, form);
  for (const wabt::Import* import : tree.imports)
    checkImport(*import);
}

} // namespace

Module::Module(std::unique_ptr<wabt::Module> tree) : tree_(std::move(tree)) {}
Module::Module(Module&&) noexcept = default;
Module::~Module() = default;

Module Module::fromBinary(std::string_view bytes) {
  const wabt::ReadBinaryOptions options(features(), nullptr, /*read_debug_names=*/false,
                                        /*stop_on_first_error=*/true, /*fail_on_custom_section_error=*/false);
  checkBinaryBounds(bytes, options);
  auto tree = std::make_unique<wabt::Module>();
  wabt::Errors errors;
  const wabt::Result result =
      wabt::ReadBinaryIr("", bytes.data(), bytes.size(), options, &errors, tree.get());
  requireOk(result, errors, wabt::Location::Type::Binary);
  check(*tree, wabt::Location::Type::Binary);
  return Module(std::move(tree));
}

Module Module::fromText(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Failure("it is UTF-16; save it as UTF-8");
  if (text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  checkTextBounds(text);
  wabt::Errors errors;
  const auto lexer = wabt::WastLexer::CreateBufferLexer("", text.data(), text.size(), &errors);
  wabt::WastParseOptions options(features());
  std::unique_ptr<wabt::Module> tree;
  requireOk(wabt::ParseWatModule(lexer.get(), &tree, &errors, &options), errors, wabt::Location::Type::Text);
  check(*tree, wabt::Location::Type::Text);
  // The binary form is what a bundle holds, and it has limits of its own.
  return fromBinary(Module(std::move(tree)).encode());
}

void Module::requireEntry(std::string_view name) const {
  const wabt::Export* exported = tree_->GetExport(name);
  if (!exported || exported->kind != wabt::ExternalKind::Func)
    throw Failure("the module exports no function `{}`", name);
  const wabt::FuncSignature& signature = tree_->GetFunc(exported->var)->decl.sig;
  if (signature != wabt::FuncSignature{})
    throw Failure("the export `{}` has the type {}, but must take and return nothing", name,
                  describe(signature));
}

std::vector<std::string> Module::exportedFunctions() const {
  std::vector<std::string> names;
  for (const wabt::Export* exported : tree_->exports)
    if (exported->kind == wabt::ExternalKind::Func)
      names.push_back(exported->name);
  return names;
}

uint64_t Module::initialPages() const {
  return tree_->memories.empty() ? 0 : tree_->memories.front()->page_limits.initial;
}

std::string Module::encode() const {
  wabt::MemoryStream stream;
  const wabt::WriteBinaryOptions options(features(), /*canonicalize_lebs=*/true, /*relocatable=*/false,
                                         /*write_debug_names=*/false);
  if (wabt::Failed(wabt::WriteBinaryModule(&stream, tree_.get(), options)))
    throw Failure("it cannot be encoded");
  const std::vector<uint8_t>& bytes = stream.output_buffer().data;
  return {bytes.begin(), bytes.end()};
}

} // namespace bsm::wasm
