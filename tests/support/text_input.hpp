// Text as input for the library's readers.
#pragma once

#include "base/error.hpp"
#include "base/io/input_file.hpp"

namespace ticktape::testing {

inline InputFile text_file(std::string_view text, std::string name = "file") {
    return {{std::move(name)}, text_source(std::string(text))};
}

/// Collects warnings, a line each.
inline Warn warn_into(std::string& warnings) {
    return [&warnings](const Location& where, std::string_view message) {
        warnings += located_message(where, message) + '\n';
    };
}

/// For input that should give no warning.
inline void fail_on_warning(const Location& where, std::string_view message) {
    throw std::logic_error("unexpected warning: " + located_message(where, message));
}

}  // namespace ticktape::testing
