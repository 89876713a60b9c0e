#include "frontend/project/digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LEB128.h>

namespace bsm {

void TokenHasher::add(std::string_view token) {
  pending_.append(token).push_back('\0');
  if (constexpr size_t kChunk = 1 << 16; pending_.size() >= kChunk)
    flush();
}

void TokenHasher::addNumber(int64_t number) {
  std::array<uint8_t, 10> bytes{};
  // Its bytes tell their own end, but may start with a zero.
  pending_.push_back('#');
  add(llvm::toStringRef(llvm::ArrayRef(bytes).take_front(llvm::encodeSLEB128(number, bytes.data()))));
}

void TokenHasher::add(const SyntaxTree& tree, const SyntaxNode& node) {
  addScalar(tree.key(node), node.keyKind);
  pending_.push_back(static_cast<char>(node.op));
  pending_.push_back(node.isScalar() ? '.' : '{');
  if (node.isScalar())
    return addScalar(tree.value(node), node.kind);
  if (node.kind == SyntaxKind::Optional)
    add(llvm::StringRef(tree.value(node)).split(']').first);
  for (const SyntaxNode& child : node.children())
    add(tree, child);
  add("}");
}

Digest TokenHasher::finish() {
  flush();
  return hasher_.final<std::tuple_size_v<Digest>>();
}

void TokenHasher::addScalar(llvm::StringRef text, SyntaxKind kind) {
  if (kind == SyntaxKind::String)
    return add(unescape(text));
  if (!text.starts_with("@"))
    return add(text);
  std::string maths = text.str();
  std::erase_if(maths, [](char c) { return llvm::StringRef(" \t\r\n").contains(c); });
  add(maths);
}

void TokenHasher::flush() {
  hasher_.update(pending_);
  pending_.clear();
}

ContentDigests digestContent(const Project& project, const FileStore& store,
                             const std::map<FileId, Digest>& sheets) {
  std::vector<TokenHasher> hashers(project.packages.size());
  for (const ProjectFile& file : project.files) {
    if (const auto sheet = sheets.find(file.id); sheet != sheets.end())
      hashers[file.package].add(llvm::toHex(sheet->second));
    const SyntaxTree& tree = store[file.id].tree;
    const bool isManifest = file.id == project.packages[file.package].manifest;
    for (const SyntaxNode& entry : tree.root().children()) {
      if (isManifest ? llvm::StringRef(tree.key(entry)).equals_insensitive("wasm")
                     : file.content < Content::Test) {
        hashers[file.package].add(nameOf(file.content));
        hashers[file.package].add(tree, entry);
      }
    }
  }
  ContentDigests digests;
  for (auto [package, hasher] : llvm::zip_equal(project.packages, hashers))
    digests.push_back({package.name, hasher.finish()});
  return digests;
}

} // namespace bsm
