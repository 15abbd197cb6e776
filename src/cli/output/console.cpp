#include "cli/output/console.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "base/io/output_file.hpp"

namespace ticktape {

void print(std::string_view text) {
    write_file("-", text);
}

void print_to_stderr(const std::string& text) {
    // If stderr is broken too, there is nobody left to tell.
    static_cast<void>(std::fputs(text.c_str(), stderr));
}

void complain(std::string_view message) {
    print_to_stderr(fmt::format("ticktape: {}\n", message));
}

void print_warning(const Location& where, std::string_view message) {
    complain("warning: " + located_message(where, message));
}

}  // namespace ticktape
