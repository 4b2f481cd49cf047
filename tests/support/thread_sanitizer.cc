// The prebuilt Abseil doesn't tell ThreadSanitizer of its locks, so every guarded access would look
// like a race. These definitions take the place of the library's, call them, and tell it.
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include <cstring>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"

extern "C" void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" void AnnotateIgnoreReadsEnd(const char* file, int line);

// Nor can it see how the libraries order their own calls of malloc, free and memcpy.
extern "C" const char* __tsan_default_options() { return "ignore_noninstrumented_modules=1"; }

namespace {

// Calls the library's definition of kMethod, which gives up one lock and takes one. Either may be
// null.
template <auto kMethod, typename Self, typename... Args>
auto CallLibrary(const void* released, const void* acquired, Self* self, Args... args) {
  using Function = decltype((self->*kMethod)(args...)) (*)(Self*, Args...);
  static const auto function = [] {
    const auto method = kMethod;
    void* address = nullptr;
    std::memcpy(&address, &method, sizeof(address));
    Dl_info ours;
    dladdr(address, &ours);
    return reinterpret_cast<Function>(dlsym(RTLD_NEXT, ours.dli_sname));
  }();
  struct Scope {
    ~Scope() {
      AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
      if (lock != nullptr) __tsan_acquire(const_cast<void*>(lock));
    }
    const void* lock;
  } scope{acquired};
  if (released != nullptr) __tsan_release(const_cast<void*>(released));
  // The library evaluates waiters' conditions, under the lock, in the course of these calls.
  AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  return function(self, args...);
}

}  // namespace

namespace absl {
ABSL_NAMESPACE_BEGIN

using synchronization_internal::KernelTimeout;

void Mutex::lock() { CallLibrary<&Mutex::lock>(nullptr, this, this); }
void Mutex::unlock() { CallLibrary<&Mutex::unlock>(this, nullptr, this); }

bool Mutex::AwaitCommon(const Condition& condition, KernelTimeout timeout) {
  return CallLibrary<&Mutex::AwaitCommon, Mutex, const Condition&, KernelTimeout>(
      this, this, this, condition, timeout);
}

bool CondVar::WaitCommon(Mutex* mutex, KernelTimeout timeout) {
  return CallLibrary<&CondVar::WaitCommon>(mutex, mutex, this, mutex, timeout);
}

void Notification::Notify() { CallLibrary<&Notification::Notify>(this, nullptr, this); }

void Notification::WaitForNotification() const {
  CallLibrary<&Notification::WaitForNotification>(nullptr, this, this);
}

ABSL_NAMESPACE_END
}  // namespace absl
