// The boundary with LibTorch: no exception and no LibTorch type comes through it.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "models/checkpoint/array.h"

namespace graphkiln {

using ExtraFiles = std::map<std::string, std::string>;

// A matrix that is too large to copy, row by row. Its owner must outlive it.
struct MatrixView {
  const float* values;
  int64_t rows;
  int64_t columns;
};
using NamedViews = std::map<std::string, MatrixView>;

// Compiles TorchScript methods over these parameters and tables into an archive
// for torch.jit.load.
absl::StatusOr<std::string> WriteArchive(const std::string& source, const NamedArrays& parameters,
                                         const ExtraFiles& extra_files,
                                         const NamedViews& tables = {});

// Reads one extra file without running any of the archive's code. NOT_FOUND if there is none.
absl::StatusOr<std::string> ReadExtraFile(std::string_view archive, std::string_view name);

// A loaded TorchScript module. Thread-safe; a call computes on the caller's thread alone.
class ScriptModule {
 public:
  using Argument = std::variant<Array<float>, Array<int64_t>>;

  // This runs the archive's code.
  static absl::StatusOr<std::unique_ptr<ScriptModule>> Load(std::string_view archive);

  virtual ~ScriptModule() = default;

  virtual absl::StatusOr<NamedArrays> Parameters() const = 0;

  // One parameter, in the module's own memory. NOT_FOUND unless it is a plain matrix of floats.
  virtual absl::StatusOr<MatrixView> View(const std::string& name) const = 0;

  // Calls a method that returns a tensor or a tuple of tensors.
  virtual absl::StatusOr<std::vector<Array<float>>> Call(
      const std::string& method, std::span<const Argument> arguments) const = 0;
};

}  // namespace graphkiln
