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
    return Warn([&warnings](const Warning& warning) { warnings += warning.text() + '\n'; });
}

/// For input that should give no warning.
inline const Warn fail_on_warning([](const Warning& warning) {
    throw std::logic_error("unexpected warning: " + warning.text());
});

}  // namespace ticktape::testing
