# Instruments Graphkiln's own code, with Clang. docs/testing.md says what that can find.
set(GRAPHKILN_SANITIZERS "" CACHE STRING "What follows -fsanitize=, such as address,undefined")

if(GRAPHKILN_SANITIZERS)
  # Without NDEBUG, Protobuf checks the index into a repeated field.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${GRAPHKILN_SANITIZERS} -fno-sanitize-recover=all
    -fno-omit-frame-pointer -fpch-instantiate-templates
    # Later versions name some of Abseil's templates differently from GCC, which built them.
    -fclang-abi-compat=17
    "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/prebuilt_abi.h")
  add_link_options(-fsanitize=${GRAPHKILN_SANITIZERS})
endif()
