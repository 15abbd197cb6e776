#include "cli/output/console.hpp"

#include <cstddef>
#include <cstdio>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/text.hpp"

namespace ticktape {

void print(std::string_view text) {
    write_file("-", text);
}

void print_to_stderr(const std::string& text) {
    // If stderr is broken too, there is nobody left to tell.
    static_cast<void>(std::fputs(text.c_str(), stderr));
}

void complain(std::string_view message) {
    // A message quotes a program's stderr on lines of their own. Any other line end is from a
    // user's text.
    constexpr std::string_view quoted_line = "\n  | ";
    std::string text = "ticktape: ";
    for (std::size_t end = message.find(quoted_line); end != std::string_view::npos;
         end = message.find(quoted_line)) {
        text.append(without_controls(message.substr(0, end))).append(quoted_line);
        message.remove_prefix(end + quoted_line.size());
    }
    print_to_stderr(text + without_controls(message) + '\n');
}

void print_warning(const Location& where, std::string_view message) {
    complain("warning: " + located_message(where, message));
}

}  // namespace ticktape
