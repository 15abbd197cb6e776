#include "view/player/player_data.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/io/gzip.hpp"
#include "base/io/json_text.hpp"
#include "base/io/stream.hpp"
#include "view/stage/stage_meshes.hpp"

namespace ticktape {
namespace {

// Arrays of numbers and words, laid out so that gzip makes them small. script/unpack.js reads them.

/// Each function appends an array, and returns what a reader needs to find it.
class PackedArrays {
public:
    /// Words are stored as differences, or as differences of those, and then as four planes of
    /// bytes.
    Json add_words(std::vector<std::uint32_t> words);

    Json add_numbers(std::span<const double> numbers, bool as_binary32);

    /// Each text is stored once.
    Json add_texts(std::span<const std::string_view> texts);

    Json add_bytes(std::string_view bytes);

    /// The length of `header`, that as JSON, and the arrays; all compressed.
    [[nodiscard]] std::string compressed(const Json& header) const;

private:
    std::string bytes_;
};

/// Small differences of either sign become small words.
std::uint32_t folded(std::uint32_t difference) {
    return (difference << 1) ^ (0 - (difference >> 31));
}

std::uint64_t bits_needed(std::span<const std::uint32_t> differences) {
    std::uint64_t bits = 0;
    for (const std::uint32_t difference : differences) {
        bits += static_cast<std::uint64_t>(std::bit_width(folded(difference)));
    }
    return bits;
}

Json PackedArrays::add_words(std::vector<std::uint32_t> words) {
    constexpr int highest_order = 3;
    int order = 0;
    for (; order < highest_order; ++order) {
        std::vector<std::uint32_t> differences(words.size());
        std::adjacent_difference(words.begin(), words.end(), differences.begin());
        if (bits_needed(differences) >= bits_needed(words)) {
            break;
        }
        words = std::move(differences);
    }
    Json place{{"at", bytes_.size()}, {"count", words.size()}, {"order", order}};
    for (std::uint32_t shift = 0; shift < 32; shift += 8) {
        for (const std::uint32_t word : words) {
            bytes_ += static_cast<char>(folded(word) >> shift);
        }
    }
    return place;
}

Json PackedArrays::add_numbers(std::span<const double> numbers, bool as_binary32) {
    std::vector<std::uint32_t> high;
    std::vector<std::uint32_t> low;
    for (const double number : numbers) {
        if (as_binary32) {
            high.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
        } else {
            const auto bits = std::bit_cast<std::uint64_t>(number);
            high.push_back(static_cast<std::uint32_t>(bits >> 32));
            low.push_back(static_cast<std::uint32_t>(bits));
        }
    }
    Json place{{"high", add_words(std::move(high))}};
    if (!as_binary32) {
        place["low"] = add_words(std::move(low));
    }
    return place;
}

Json PackedArrays::add_texts(std::span<const std::string_view> texts) {
    std::unordered_map<std::string_view, std::uint32_t> known;
    Json list = Json::array();
    std::vector<std::uint32_t> indexes;
    indexes.reserve(texts.size());
    for (const std::string_view text : texts) {
        const auto [entry, is_new] =
            known.try_emplace(text, static_cast<std::uint32_t>(known.size()));
        if (is_new) {
            list.push_back(text);
        }
        indexes.push_back(entry->second);
    }
    return {{"list", std::move(list)}, {"indexes", add_words(std::move(indexes))}};
}

Json PackedArrays::add_bytes(std::string_view bytes) {
    Json place{{"at", bytes_.size()}, {"count", bytes.size()}};
    bytes_ += bytes;
    return place;
}

std::string PackedArrays::compressed(const Json& header) const {
    const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::string length;
    append_little_endian(length, static_cast<std::uint32_t>(text.size()));
    auto packed = std::make_unique<StringSink>();
    const StringSink& result = *packed;
    const std::unique_ptr<Sink> sink = gzip(std::move(packed));
    sink->write(length + text);
    sink->write(bytes_);
    sink->finish();
    return result.text;
}

/// The script has the rows of each entity of each run together, since those are most alike.
struct TrackedRow {
    const FrameRow* row;
    std::uint32_t frame;
};

std::vector<TrackedRow> rows_by_track(const Frames& frames) {
    std::vector<TrackedRow> rows;
    for (std::size_t i = 0; i < frames.frames.size(); ++i) {
        for (const FrameRow& row : frames.frames[i].rows) {
            rows.push_back({&row, static_cast<std::uint32_t>(i)});
        }
    }
    std::ranges::stable_sort(
        rows, [](const TrackedRow& a, const TrackedRow& b) { return a.row->comes_before(*b.row); });
    return rows;
}

Json tracks_json(std::span<const TrackedRow> rows) {
    Json tracks = Json::array();
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
        const FrameRow& row = *rows[first].row;
        while (end < rows.size() && !row.comes_before(*rows[end].row)) {
            ++end;
        }
        tracks.push_back(
            {{"side", row.side}, {"entity", row.entity}, {"first", first}, {"end", end}});
    }
    return tracks;
}

Json columns_json(const Frames& frames, std::span<const TrackedRow> rows, PackedArrays& arrays) {
    std::vector<std::vector<std::string_view>> words(frames.columns.size());
    std::vector<std::vector<std::uint32_t>> differs(frames.columns.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const DifferingCell& cell : rows[i].row->differing) {
            differs[cell.column].resize(rows.size());
            differs[cell.column][i] = 1;
        }
        for (const auto& [column, word] : rows[i].row->words) {
            words[column].resize(rows.size());
            words[column][i] = word;
        }
    }
    Json columns = Json::array();
    std::vector<double> numbers(rows.size());
    for (std::size_t i = 0; i < frames.columns.size(); ++i) {
        const FrameColumn& column = frames.columns[i];
        std::ranges::transform(rows, numbers.begin(),
                               [&](const TrackedRow& row) { return row.row->cells[i]; });
        columns.push_back(
            {{"name", column.name},
             {"isSignal", column.kind == ColumnKind::cell || column.kind == ColumnKind::pulse},
             {"isCell", column.kind == ColumnKind::cell},
             {"numbers", arrays.add_numbers(numbers, column.is_binary32)},
             {"words", arrays.add_texts(words[i])},
             {"differs", arrays.add_words(std::move(differs[i]))}});
    }
    return columns;
}

/// The bytes of all lists are in one array, and each frame has three sizes. An unchanged list of
/// wires has none, and a frame without a grid has nothing.
Json grids_json(const Frames& frames, std::size_t side, PackedArrays& arrays) {
    std::string bytes;
    std::vector<std::uint32_t> entries;
    const std::string* last_wires = nullptr;
    for (std::size_t i = 0; i < frames.frames.size(); ++i) {
        const FrameGrid* const grid = frames.frames[i].grids[side].get();
        if (grid == nullptr) {
            continue;
        }
        const bool has_new_wires =
            std::exchange(last_wires, grid->wires.get()) != grid->wires.get();
        const std::string_view wires = has_new_wires ? std::string_view(*grid->wires) : "";
        for (const std::size_t number :
             {i, has_new_wires ? wires.size() + 1 : 0, grid->heads.size(), grid->tails.size()}) {
            entries.push_back(static_cast<std::uint32_t>(number));
        }
        bytes.append(wires).append(grid->heads).append(grid->tails);
    }
    return {{"entries", arrays.add_words(std::move(entries))}, {"bytes", arrays.add_bytes(bytes)}};
}

Json triangles_json(std::span<const Triangle> triangles, PackedArrays& arrays) {
    Json axes = Json::array();
    for (Eigen::Index axis = 0; axis < 3; ++axis) {
        std::vector<double> numbers;
        for (const Triangle& triangle : triangles) {
            for (const math::Vec3& corner : triangle.corners) {
                numbers.push_back(corner[axis]);
            }
        }
        axes.push_back(arrays.add_numbers(numbers, true));
    }
    return axes;
}

Json stage_json(const Stage& stage) {
    const auto vector = [](const math::Vec3d& v) { return Json::array({v.x(), v.y(), v.z()}); };
    Json actors = Json::array();
    for (const Actor& actor : stage.actors) {
        actors.push_back({{"name", actor.name},
                          {"isCamera", actor.is_camera},
                          {"position", actor.position},
                          {"rotation", actor.rotation},
                          {"target", actor.target},
                          {"forward", actor.forward},
                          {"up", actor.up},
                          {"fov", actor.fov}});
    }
    const auto& [x, y, z] = stage.axes.axes;
    const Appearance& look = stage.appearance;
    return {{"actors", std::move(actors)},
            {"isFlat", stage.is_flat},
            {"isLeftHanded", look.is_left_handed},
            {"axes", Json::array({vector(x), vector(y), vector(z)})},
            {"least", vector(stage.least)},
            {"most", vector(stage.most)},
            {"radius", look.body_radius},
            {"top", look.body_height - look.anchor_height},
            {"fov", look.fov}};
}

void add_frames_json(const Frames& frames, PackedArrays& arrays, Json& header) {
    const auto numbers = [&](double Frame::*member, bool as_binary32) {
        std::vector<double> all(frames.frames.size());
        std::ranges::transform(frames.frames, all.begin(), member);
        return arrays.add_numbers(all, as_binary32);
    };
    header["keys"] = numbers(&Frame::key, false);
    header["errors"] = numbers(&Frame::error, true);
    std::vector<double> seconds;
    std::vector<std::uint32_t> counts;
    for (const Frame& frame : frames.frames) {
        seconds.push_back(frame.seconds - frames.frames.front().seconds);
        counts.push_back(static_cast<std::uint32_t>(frame.number));
    }
    header["seconds"] = arrays.add_numbers(seconds, true);
    header["numbers"] = arrays.add_words(std::move(counts));
    for (std::size_t side = 0; side < frames.labels.size(); ++side) {
        std::vector<std::string_view> inputs(frames.frames.size());
        std::ranges::transform(
            frames.frames, inputs.begin(),
            [&](const Frame& frame) -> std::string_view { return frame.inputs[side]; });
        header["sides"].push_back({{"label", frames.labels[side]},
                                   {"isGhost", side == frames.ghost()},
                                   {"skipsTicks", frames.is_dotted[side]},
                                   {"inputs", arrays.add_texts(inputs)},
                                   {"grids", grids_json(frames, side, arrays)}});
    }
}

}  // namespace

std::string player_data(const Frames& frames, const Stage& stage, std::span<const Triangle> level,
                        std::span<const GridLabel> grid_labels) {
    PackedArrays arrays;
    const std::vector<TrackedRow> rows = rows_by_track(frames);
    std::vector<std::uint32_t> frame_of_row(rows.size());
    std::ranges::transform(rows, frame_of_row.begin(), &TrackedRow::frame);
    Json header{{"keyName", frames.key_name},
                {"notes", frames.notes},
                {"isOfReport", frames.is_of_report},
                {"needsAllRows", frames.needs_all_rows},
                {"marks", Json::array()},
                {"gridLabels", Json::array()},
                {"tracks", tracks_json(rows)},
                {"frameOfRow", arrays.add_words(std::move(frame_of_row))},
                {"columns", columns_json(frames, rows, arrays)},
                {"stage", stage_json(stage)},
                {"level", triangles_json(level, arrays)},
                {"body", triangles_json(body_triangles(stage.appearance), arrays)}};
    add_frames_json(frames, arrays, header);
    for (const FrameMark& mark : frames.marks) {
        header["marks"].push_back({{"key", mark.key},
                                   {"from", mark.from.value_or(mark.key)},
                                   {"label", mark.label},
                                   {"input", mark.input},
                                   {"entity", mark.entity},
                                   {"columns", mark.columns}});
    }
    for (const GridLabel& label : grid_labels) {
        header["gridLabels"].push_back({{"name", label.name}, {"x", label.x}, {"y", label.y}});
    }
    return arrays.compressed(header);
}

}  // namespace ticktape
