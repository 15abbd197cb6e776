// Data goes to stdout, and messages to stderr.
#pragma once

#include <string>
#include <string_view>

#include <ticktape/error.hpp>

namespace ticktape {

/// Writes to stdout. Throws Error.
void print(std::string_view text);

void print_to_stderr(const std::string& text);

/// Writes a line to stderr, after the program's name.
void complain(std::string_view message);

/// A `Warn` that complains.
void print_warning(const Location& where, std::string_view message);

}  // namespace ticktape
