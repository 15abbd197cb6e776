# Debian's mingw-w64, with POSIX threads. Static, so that the program is one file.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# gcc 12 does not read a path as UTF-8. src/base/platform/windows_system.cpp replaces its conversion.
set(conversion _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--wrap=${conversion}")
set(CMAKE_CXX_FLAGS_INIT -DTICKTAPE_PATH_CONVERSION=__wrap_${conversion})
