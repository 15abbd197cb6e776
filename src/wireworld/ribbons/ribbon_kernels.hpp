// The vector code for rows that are folded, so that a cell's neighbours need no shifts.
//
// A row of 8n cells is cut into eight segments, and each gets one bit position of n bytes:
//
//     byte      -1 |  0    1    2   ...  n-1 |  n
//     bit 0        |  0    1    2   ...  n-1 |  n
//     bit 1    n-1 |  n   n+1  n+2  ... 2n-1 | 2n
//     ...
//
// So the cells to the left of those in a vector are the vector that starts one byte earlier. The
// bytes at -1 and n join the segments.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ticktape {

/// Rows, each of which has the three planes of a tile one after another.
struct FoldedRows {
    std::uint8_t* first;      ///< Aligned to a cache line.
    std::size_t bytes;        ///< In one plane of a row: a multiple of `folded_vector_bytes()`.
    std::size_t plane_pitch;  ///< More than `bytes`, to leave room for the joining bytes.

    [[nodiscard]] std::uint8_t* plane(std::ptrdiff_t row, std::uint32_t plane) const {
        return first + (3 * row + plane) * static_cast<std::ptrdiff_t>(plane_pitch);
    }
};

/// The bytes in a vector; 0 if the processor has no vectors to make folding worth it.
std::size_t folded_vector_bytes();

/// These two convert one plane of the 64 rows from `top`. `cells` has the rows as plain bits, one
/// after another, and must have a spare word after them.
void fold_plane(const std::uint64_t* cells, const FoldedRows& rows, std::ptrdiff_t top,
                std::uint32_t plane);
void unfold_plane(const FoldedRows& rows, std::ptrdiff_t top, std::uint32_t plane,
                  std::uint64_t* cells);

/// Some rows through some generations, one row higher in each.
struct Wave {
    std::ptrdiff_t top;     ///< The wave's first row in generation 0.
    std::ptrdiff_t height;  ///< In rows; even.
    std::ptrdiff_t first_generation;
    std::ptrdiff_t end_generation;
};

/// Steps one wave. Generation 0 has its heads in plane `head_plane`.
void step_folded(const FoldedRows& rows, const Wave& wave, std::uint32_t head_plane);

}  // namespace ticktape
