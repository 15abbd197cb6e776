# clang with LLVM's standard library, which macOS has too. Debian's C++ libraries are built for another,
# so they have to be taken as headers.
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
