# Turns api.binpb into the definition of ApiDescriptorSet, which option_flags.h declares.
file(READ api.binpb bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE api_descriptors.cc "#include <string_view>
namespace graphkiln {
using namespace std::string_view_literals;
std::string_view ApiDescriptorSet() { return \"${bytes}\"sv; }
}
")
