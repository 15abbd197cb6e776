// The forms that a libTAS movie comes in.
#pragma once

#include <filesystem>

#include "base/io/input_file.hpp"

namespace ticktape {

/// Whether `file` is a movie's tar, a zip with a movie in it, or the `inputs` of an unpacked one.
/// Throws Error.
bool is_movie(InputFile& file);

/// The config.ini beside `inputs`; empty if that is not its name.
std::filesystem::path config_of_unpacked_movie(const std::filesystem::path& inputs);

}  // namespace ticktape
