#include "bow/extract/embedding/onnx_session.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <glib.h>

#include <cstring>
#include <numeric>

#include "bow/base/error.h"
#include "bow/base/os/names.h"

namespace bow {
namespace {

// The runtime's C interface is a table of functions, to which its releases only ever append. These are places
// in that table, named as in onnxruntime_c_api.h. The runtime's Python package has no copy of that header.
enum Function {
  kGetErrorMessage = 2,
  kCreateEnv = 3,
  kCreateSessionFromArray = 8,
  kRun = 9,
  kCreateSessionOptions = 10,
  kSetIntraOpNumThreads = 24,
  kSessionGetInputCount = 30,
  kSessionGetInputTypeInfo = 33,
  kSessionGetInputName = 36,
  kSessionGetOutputName = 37,
  kCreateTensorAsOrtValue = 48,
  kGetTensorMutableData = 51,
  kCastTypeInfoToTensorInfo = 55,
  kGetTensorElementType = 60,
  kGetDimensionsCount = 61,
  kGetDimensions = 62,
  kGetTypeInfo = 66,
  kAllocatorFree = 76,
  kGetAllocatorWithDefaultOptions = 78,
  kReleaseStatus = 93,
  kReleaseSession = 95,
  kReleaseValue = 96,
  kReleaseTypeInfo = 98,
  kReleaseSessionOptions = 100,
};
constexpr uint32_t kApiVersion = 1;
constexpr int kLogOnlyFatalErrors = 4;
constexpr int kFloatElements = 1;

using Handle = std::shared_ptr<void>;

/// The first of the runtimes that the user has named, fetched or installed.
void* open_runtime() {
  const char* named = g_getenv("BOW_ONNXRUNTIME");
  const std::filesystem::path fetched = embedding_cache() / kOnnxRuntimeLibrary;
  const std::string file = named != nullptr                   ? named
                           : std::filesystem::exists(fetched) ? fetched.string()
                                                              : kOnnxRuntimeLibrary;
  // The builds of its makers would otherwise report their use over the network.
  g_setenv("ORT_DISABLE_TELEMETRY", "1", TRUE);
  void* library = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library != nullptr ? ::dlsym(library, "OrtGetApiBase") : nullptr;
  if (entry == nullptr)
    throw Error(fmt::format("an embedding needs ONNX Runtime, which cannot be loaded ({})", ::dlerror()),
                "run bow-fetch-embedding");
  return entry;
}

class Runtime {
 public:
  static const Runtime& get() {
    static const Runtime runtime;
    return runtime;
  }

  template <class Result, class... Arguments>
  Result invoke(Function function, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(table_[function])(arguments...);
  }

  /// For a function that returns a status.
  template <class... Arguments>
  void call(Function function, Arguments... arguments) const {
    if (void* status = invoke<void*>(function, arguments...)) {
      const Handle owner = owned(status, kReleaseStatus);
      const std::string_view message = invoke<const char*>(kGetErrorMessage, status);
      throw Error(std::string(message.substr(0, message.find('\n'))));
    }
  }

  /// For one whose last argument gets its result.
  template <class Result = void*, class... Arguments>
  Result ask(Function function, Arguments... arguments) const {
    Result result{};
    call(function, arguments..., &result);
    return result;
  }

  Handle owned(void* object, Function release) const {
    return {object, [function = table_[release]](void* unused) {
              reinterpret_cast<void (*)(void*)>(function)(unused);
            }};
  }

  std::string name(Function function, void* session) const {
    char* text = ask<char*>(function, session, size_t{0}, allocator);
    std::string copy = text;
    call(kAllocatorFree, allocator, text);
    return copy;
  }

  /// Takes over `type`, which must be that of a tensor of floats.
  std::vector<int64_t> shape_of(void* type, std::string_view what) const {
    const Handle owner = owned(type, kReleaseTypeInfo);
    void* tensor = ask(kCastTypeInfoToTensorInfo, type);
    if (tensor == nullptr || ask<int>(kGetTensorElementType, tensor) != kFloatElements)
      throw Error(fmt::format("its {} is no tensor of 32-bit floats", what));
    std::vector<int64_t> shape(ask<size_t>(kGetDimensionsCount, tensor));
    call(kGetDimensions, tensor, shape.data(), shape.size());
    return shape;
  }

  void* environment;
  void* allocator;

 private:
  struct ApiBase {
    void* const* (*table_of_version)(uint32_t);
  };

  Runtime()
      : table_(reinterpret_cast<const ApiBase* (*)()>(open_runtime())()->table_of_version(kApiVersion)) {
    environment = ask(kCreateEnv, kLogOnlyFatalErrors, "bow");
    allocator = ask(kGetAllocatorWithDefaultOptions);
  }

  void* const* table_;
};

}  // namespace

std::filesystem::path embedding_cache() { return std::filesystem::path(g_get_user_cache_dir()) / "bow"; }

void OnnxSession::require_runtime() { Runtime::get(); }

OnnxSession::OnnxSession(std::string_view model) {
  const Runtime& runtime = Runtime::get();
  const Handle options = runtime.owned(runtime.ask(kCreateSessionOptions), kReleaseSessionOptions);
  runtime.call(kSetIntraOpNumThreads, options.get(), 1);
  void* session =
      runtime.ask(kCreateSessionFromArray, runtime.environment, model.data(), model.size(), options.get());
  session_ = runtime.owned(session, kReleaseSession);
  if (runtime.ask<size_t>(kSessionGetInputCount, session) != 1)
    throw Error("it does not have exactly one input");
  input_name_ = runtime.name(kSessionGetInputName, session);
  output_name_ = runtime.name(kSessionGetOutputName, session);
  input_shape_ = runtime.shape_of(runtime.ask(kSessionGetInputTypeInfo, session, size_t{0}), "input");
}

Tensor OnnxSession::run(const Tensor& input) const {
  const Runtime& runtime = Runtime::get();
  void* given = runtime.ask(kCreateTensorAsOrtValue, runtime.allocator, input.shape.data(),
                            input.shape.size(), kFloatElements);
  const Handle given_owner = runtime.owned(given, kReleaseValue);
  std::ranges::copy(input.values, runtime.ask<float*>(kGetTensorMutableData, given));
  const char* input_name = input_name_.c_str();
  const char* output_name = output_name_.c_str();
  void* result =
      runtime.ask(kRun, session_.get(), nullptr, &input_name, &given, size_t{1}, &output_name, size_t{1});
  const Handle result_owner = runtime.owned(result, kReleaseValue);
  Tensor output{runtime.shape_of(runtime.ask(kGetTypeInfo, result), "first output"), {}};
  const float* values = runtime.ask<float*>(kGetTensorMutableData, result);
  output.values.assign(
      values, values + std::reduce(output.shape.begin(), output.shape.end(), int64_t{1}, std::multiplies()));
  return output;
}

}  // namespace bow
