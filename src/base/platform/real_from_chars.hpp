// std::from_chars for float and double, which libc++ lacks. Both give the nearest value.
#pragma once

#include <charconv>

#ifndef __cpp_lib_to_chars
#include <fast_float/fast_float.h>
#endif

namespace ticktape {

template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) {
#ifdef __cpp_lib_to_chars
    return std::from_chars(first, last, value);
#else
    const auto [stop, error] = fast_float::from_chars(first, last, value);
    return {stop, error};
#endif
}

}  // namespace ticktape
