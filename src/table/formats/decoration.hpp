// What a logger adds to a line, and no comparison should see: colours and a time stamp.
#pragma once

#include <string>
#include <string_view>

namespace ticktape {

/// Whether `word` is a logger's level, such as INFO or Warning.
bool is_log_level(std::string_view word);

/// Whether `text` is a date with a time of day.
bool is_time_stamp(std::string_view text);

/// The line without colours, a time stamp and blanks at its end. It is empty if the line is blank
/// or a comment. The stamp is at the start, or after a level or a tag in brackets; anywhere else, a
/// time may be the game's data. The result may refer to `scratch`.
std::string_view without_decoration(std::string_view line, std::string& scratch);

/// What comes before a row's first value, without any time of day that is in it. The result may
/// refer to `scratch`.
std::string_view tag_of_row(std::string_view prefix, std::string& scratch);

}  // namespace ticktape
