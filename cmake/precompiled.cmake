# Most files spend longer on these headers than on their own code, so they are compiled once.
set(common_headers
  <algorithm> <cmath> <filesystem> <functional> <map> <memory> <numeric> <ranges> <set> <span>
  <thread> <vector>
  <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/status/statusor.h>
  <absl/strings/str_format.h> <absl/strings/str_join.h> <absl/strings/str_split.h>
  <absl/synchronization/mutex.h>
  <graphkiln/v1/graph_service.pb.h> <graphkiln/v1/model.pb.h>)

# graphkiln_precompile(NAME [HEADER...]) makes a target from which others reuse those and these.
function(graphkiln_precompile name)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE graphkiln_settings graphkiln::messages)
  target_precompile_headers(${name} PRIVATE ${common_headers} ${ARGN})
endfunction()

graphkiln_precompile(library_headers)
