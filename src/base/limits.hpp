// Bounds on input, set well above real use. They make a damaged file fail soon and by name.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ticktape::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t line_bytes = 16 * mebibyte;
inline constexpr std::size_t csv_columns = 100'000;
inline constexpr std::size_t scene_items = 2'000'000;  ///< Shapes and heights.
inline constexpr std::size_t scene_triangles = 10'000'000;
inline constexpr std::size_t mesh_vertices = 3 * scene_triangles;
inline constexpr std::size_t face_corners = 10'000;
inline constexpr std::size_t gltf_depth = 64;  ///< Levels of a glTF file's JSON.

/// What a glTF file may expand to, so that a small one cannot cost much memory: this many triangles
/// or bytes of JSON, and some more for each byte that is stored.
inline constexpr std::size_t gltf_expansion = 500'000;
inline constexpr std::size_t gltf_expansion_per_byte = 20;

inline constexpr std::size_t replay_bytes = 64 * mebibyte;
inline constexpr std::size_t replay_depth = 32;  ///< Parts of a key, and brackets around it.
inline constexpr std::size_t text_pattern_bytes = 1024 * mebibyte;

/// A file that has to be in memory at once: an image, an archive, or what an archive unpacks to.
inline constexpr std::size_t whole_file_bytes = 256 * mebibyte;

inline constexpr std::int64_t image_side = 65535;  ///< Pixels; a GIF can hold no more.
inline constexpr std::int64_t image_pixels = std::int64_t{1} << 28;
inline constexpr std::uint64_t animation_frames = 100'000;

/// Changes of input that are held at once, to be fuzzed, shrunk or converted from a pipe.
inline constexpr std::size_t changes_in_memory = 4'000'000;

/// The places, routes and saved states that a search keeps.
inline constexpr std::size_t archive_bytes = 1024 * mebibyte;

inline constexpr float frame_seconds = 3600;  ///< The length of one uneven tick.

/// The elements of one vector in a snapshot.
inline constexpr std::size_t vector_elements = std::size_t{1} << 24;

/// The rows of a trace that are in memory: those of one tick, and those that wait to be sorted.
inline constexpr std::size_t held_row_bytes = 1024 * mebibyte;

/// A trace from a pipe that has to be read twice, and so is copied to a temporary file.
inline constexpr std::uint64_t spooled_bytes = std::uint64_t{8192} * mebibyte;

/// The stdout that is held while an outside program may yet write its trace to a file.
inline constexpr std::size_t held_stdout_bytes = 16 * mebibyte;

inline constexpr std::size_t expression_bytes = 4096;
inline constexpr std::size_t expression_depth = 100;      ///< Operations within each other.
inline constexpr std::size_t definition_depth = 16;       ///< Names that stand for each other.
inline constexpr std::uint64_t combinations = 1'000'000;  ///< Combinations of `--vary`.

/// Combinations of `--vary` that differ in more than a model's parameters.
inline constexpr std::size_t varied_scenarios = 1000;

inline constexpr std::size_t greeting_bytes = 1 << 16;

/// What a program may print to each stream before its greeting, if that has patterns.
inline constexpr std::size_t log_before_greeting_bytes = 4 * mebibyte;

// A regular expression: its length, and what each of the two matchers may spend on a short line.
inline constexpr std::size_t pattern_bytes = 1000;
inline constexpr double pattern_seconds = 1;
inline constexpr std::size_t pattern_memory_bytes = 64 * mebibyte;

/// The text above a log's first row.
inline constexpr std::size_t log_preamble_bytes = 4 * mebibyte;
inline constexpr std::size_t log_depth = 32;  ///< Levels of JSON or of indentation.
inline constexpr std::size_t compared_traces = 16;
inline constexpr std::size_t charted_columns = 64;
inline constexpr std::size_t charted_bytes = 32 * mebibyte;  ///< Of the frames behind charts.
inline constexpr std::size_t scouted_bytes = 12 * mebibyte;  ///< Of those that fill one report.

// What the player page and the glTF export can show.
inline constexpr std::size_t page_bytes = 9'900'000;
inline constexpr std::size_t played_bytes = 256 * mebibyte;  ///< The frames, in memory.
inline constexpr std::size_t reported_entities = 400;
inline constexpr std::size_t played_columns = 256;
inline constexpr std::size_t played_word_bytes = 256;
inline constexpr std::uint64_t played_cells = 2'000'000;  ///< The cells of a grid.

}  // namespace ticktape::limits
