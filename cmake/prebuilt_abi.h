// Comes first in every file of a sanitizer build, to keep it compatible with the prebuilt
// libraries.
#pragma once

#include "absl/base/config.h"

// Where they see these, Abseil and Protobuf add members to hash tables and messages, and poison
// memory that the libraries' own code would never unpoison.
#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER

#include "absl/synchronization/mutex.h"

// Without NDEBUG the header leaves this to the library, which was built with NDEBUG and has none.
inline void absl::Mutex::Dtor() {}
