# macOS on Arm, with the zig on the PATH as the compiler. It brings libc++ and the system's headers.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos)
set(CMAKE_CXX_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
set(CMAKE_INSTALL_NAME_TOOL true)
# These make the iterators of arrays and string views classes, as they are with MSVC.
set(CMAKE_CXX_FLAGS_INIT
    "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
