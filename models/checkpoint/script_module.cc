#include "models/checkpoint/script_module.h"

#include <ATen/Parallel.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/import.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "models/checkpoint/zip_directory.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

// Runs `body`, and turns what it throws into a status with this code.
template <typename Body>
auto Guarded(absl::StatusCode code, std::string_view doing, Body body)
    -> absl::StatusOr<decltype(body())> {
  const auto failure = [&](std::string_view reason) {
    return absl::Status(code, absl::StrCat(doing, ": ", absl::StripAsciiWhitespace(reason)));
  };
  try {
    return body();
  } catch (const c10::Error& error) {
    return failure(error.what_without_backtrace());
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

// LibTorch keeps the thread count for the process, but each thread must adopt it.
void UseOneThread() {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
  at::internal::lazy_init_num_threads();
}

template <typename T>
at::Tensor ToTensor(const Array<T>& array) {
  // The copy is aligned alike on every call, and safe from a method that writes to its input.
  return at::from_blob(const_cast<T*>(array.values.data()), array.shape,
                       c10::CppTypeToScalarType<T>::value)
      .clone();
}

Array<float> ToArray(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.to(at::kFloat).contiguous();
  const auto* values = dense.const_data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

// Lets LibTorch read an archive where it lies.
class ArchiveBytes final : public caffe2::serialize::ReadAdapterInterface {
 public:
  explicit ArchiveBytes(std::string_view bytes) : bytes_(bytes) {}

  size_t size() const override { return bytes_.size(); }
  size_t read(uint64_t position, void* to, size_t count, const char* /*what*/) const override {
    return bytes_.copy(static_cast<char*>(to), count, std::min<size_t>(position, size()));
  }

 private:
  std::string_view bytes_;
};

// Without this, a flipped bit in a weight would load and be served. Throws if it finds one.
void VerifyChecksums(std::string_view archive, const std::vector<ZipEntry>& entries) {
  caffe2::serialize::PyTorchStreamReader reader(std::make_shared<ArchiveBytes>(archive));
  for (const ZipEntry& entry : entries) {
    if (entry.name.ends_with('/')) continue;
    // The reader leaves out the one folder that holds everything.
    const std::string record(entry.name.substr(entry.name.find('/') + 1));
    bool sound = false;
    if (entry.compressed) {
      const auto [data, size] = reader.getRecord(record);
      sound = entry.Matches({static_cast<const char*>(data.get()), size});
    } else {
      sound = entry.Matches(
          archive.substr(reader.getRecordOffset(record), reader.getRecordSize(record)));
    }
    TORCH_CHECK(sound, record, " is damaged: it fails its checksum");
  }
}

class TorchModule final : public ScriptModule {
 public:
  explicit TorchModule(torch::jit::Module module) : module_(std::move(module)) {}

  absl::StatusOr<NamedArrays> Parameters() const override {
    return Guarded(absl::StatusCode::kInternal, "can't read the parameters", [&] {
      NamedArrays arrays;
      for (const auto& [name, tensor] : module_.named_parameters()) arrays[name] = ToArray(tensor);
      return arrays;
    });
  }

  absl::StatusOr<MatrixView> View(const std::string& name) const override {
    return Guarded(absl::StatusCode::kNotFound, absl::StrCat("can't read the table ", name), [&] {
      const at::Tensor tensor = module_.attr(name).toTensor();
      TORCH_CHECK(tensor.dim() == 2 && tensor.is_contiguous(), "it isn't a plain matrix");
      return MatrixView{tensor.const_data_ptr<float>(), tensor.size(0), tensor.size(1)};
    });
  }

  absl::StatusOr<std::vector<Array<float>>> Call(
      const std::string& method, std::span<const Argument> arguments) const override {
    return Guarded(absl::StatusCode::kInternal, "the model's TorchScript failed", [&] {
      UseOneThread();
      const c10::InferenceMode inference;
      // The optimiser rewrites a method after a few calls, which could change its rounding.
      const torch::jit::GraphOptimizerEnabledGuard optimizer(false);
      std::vector<c10::IValue> inputs;
      for (const Argument& argument : arguments) {
        inputs.emplace_back(std::visit([](const auto& a) { return ToTensor(a); }, argument));
      }
      const c10::IValue result = module_.get_method(method)(std::move(inputs));
      if (!result.isTuple()) return std::vector{ToArray(result.toTensor())};
      std::vector<Array<float>> outputs;
      for (const c10::IValue& element : result.toTupleRef().elements()) {
        outputs.push_back(ToArray(element.toTensor()));
      }
      return outputs;
    });
  }

 private:
  torch::jit::Module module_;
};

}  // namespace

absl::StatusOr<std::string> WriteArchive(const std::string& source, const NamedArrays& parameters,
                                         const ExtraFiles& extra_files, const NamedViews& tables) {
  return Guarded(absl::StatusCode::kInternal, "can't make the TorchScript archive", [&] {
    UseOneThread();
    torch::jit::Module module("graphkiln.Network");
    module.register_attribute("training", c10::BoolType::get(), false);
    for (const auto& [name, array] : parameters) {
      module.register_parameter(name, ToTensor(array), /*is_buffer=*/false);
    }
    // With room for all that is large, the archive is never moved as it grows.
    size_t room = size_t{1} << 20;
    for (const auto& [name, contents] : extra_files) room += contents.size();
    for (const auto& [name, view] : tables) {
      const at::Tensor table =
          at::from_blob(const_cast<float*>(view.values), {view.rows, view.columns});
      module.register_parameter(name, table, /*is_buffer=*/false);
      room += table.nbytes();
    }
    module.define(source);
    std::string bytes;
    bytes.reserve(room);
    const auto append = [&](const void* more, size_t size) {
      bytes.append(static_cast<const char*>(more), size);
      return size;
    };
    torch::jit::ExportModule(module, append, {extra_files.begin(), extra_files.end()});
    return bytes;
  });
}

absl::StatusOr<std::string> ReadExtraFile(std::string_view archive, std::string_view name) {
  const auto read = [&]() -> std::optional<std::string> {
    caffe2::serialize::PyTorchStreamReader reader(std::make_shared<ArchiveBytes>(archive));
    const std::string record = absl::StrCat("extra/", name);
    if (!reader.hasRecord(record)) return std::nullopt;
    const auto [data, size] = reader.getRecord(record);
    return std::string(static_cast<const char*>(data.get()), size);
  };
  auto file = Guarded(absl::StatusCode::kDataLoss, "not a whole TorchScript archive", read);
  if (!file.ok()) return file.status();
  std::optional<std::string> contents = *std::move(file);
  if (!contents) return absl::NotFoundError(absl::StrCat("the archive has no extra file ", name));
  return *std::move(contents);
}

absl::StatusOr<std::unique_ptr<ScriptModule>> ScriptModule::Load(std::string_view archive) {
  GK_ASSIGN_OR_RETURN(const std::vector<ZipEntry> entries, ReadZipDirectory(archive));
  return Guarded(absl::StatusCode::kDataLoss, "can't load the TorchScript archive", [&] {
    UseOneThread();
    VerifyChecksums(archive, entries);
    torch::jit::Module module = torch::jit::load(std::make_shared<ArchiveBytes>(archive), at::kCPU);
    module.eval();
    return std::unique_ptr<ScriptModule>(std::make_unique<TorchModule>(std::move(module)));
  });
}

}  // namespace graphkiln
