#pragma once

#include <llvm/Support/raw_ostream.h>

#include <cstdio>
#include <memory>
#include <string>

namespace bsm {

/// Text that is to be printed later. Past a few megabytes it waits in a temporary file.
class Spool {
public:
  /// Each throws Failure if that file cannot be used.
  void append(std::string_view text);
  void printTo(llvm::raw_ostream& out) const;

  bool empty() const { return recent_.empty(); }

private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  /// Follows what is in the file.
  std::string recent_;
  std::unique_ptr<std::FILE, Close> file_;
};

} // namespace bsm
