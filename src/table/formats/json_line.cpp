// RapidJSON's event reader gives numbers as they are written, so every bit and sign is kept, and
// takes the NaN and Infinity that Python writes.

#include "table/formats/json_line.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr unsigned json_flags =
    rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;

/// Objects and arrays have paths too, and no column.
constexpr std::size_t most_json_paths = 4 * limits::csv_columns;

Error too_many_names() {
    return {fmt::format("the names are past the limit of {} columns, or {} MiB",
                        limits::csv_columns, limits::line_bytes / limits::mebibyte),
            "log things that come and go as an array of objects, each with an id"};
}

}  // namespace

JsonPaths::Path JsonPaths::element(Path array, std::uint32_t index) {
    while (nodes_[array].elements.size() <= index) {
        const Path added = child(array, std::to_string(nodes_[array].elements.size()));
        nodes_[array].elements.push_back(added);
    }
    return nodes_[array].elements[index];
}

JsonPaths::Path JsonPaths::moved(Path path, Path from, Path to) {
    if (path == from) {
        return to;
    }
    const Path parent = moved(nodes_[path].parent, from, to);
    return child(parent, nodes_[path].name);
}

JsonPaths::Path JsonPaths::learn(Path object, Path previous, std::string_view name) {
    const Path found = child(object, name);
    (previous == root ? nodes_[object].first : nodes_[previous].next) = found;
    return found;
}

JsonPaths::Path JsonPaths::child(Path parent, std::string_view name) {
    const auto [entry, is_new] =
        children_.try_emplace({parent, std::string(name)}, static_cast<Path>(nodes_.size()));
    if (is_new) {
        name_bytes_ += name.size();
        if (nodes_.size() == most_json_paths || name_bytes_ > limits::line_bytes) {
            throw too_many_names();
        }
        nodes_.push_back({entry->first.second, parent});
    }
    return entry->second;
}

std::uint32_t JsonPaths::add_column(Path path) {
    std::string name = nodes_[path].name;
    for (Path outer = nodes_[path].parent; outer != root; outer = nodes_[outer].parent) {
        name.insert(0, nodes_[outer].name + '.');
    }
    name_bytes_ += name.size();
    if (name_bytes_ > limits::line_bytes) {
        throw too_many_names();
    }
    return nodes_[path].column = header_.column_of(name);
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): the
// library names the events.

/// An object's id may be its last member, so one in an array is read as an entity, and its scalars
/// are moved under its index if it ends without an id.
class JsonLine::Events : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Events> {
public:
    explicit Events(JsonLine& line) : line_(line), paths_(line.paths_) {}

    bool Null() { return scalar("null"); }
    bool Bool(bool flag) { return scalar(flag ? "true" : "false"); }

    /// Numbers come here too.
    bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        return scalar({text, size});
    }

    bool Key(const char* name, rapidjson::SizeType size, bool /*copy*/) {
        Level& object = levels_[depth_ - 1];
        object.member = paths_.member(object.path, object.member, {name, size});
        return true;
    }

    bool StartObject() {
        if (depth_ == 0) {
            return enter({});
        }
        Level& outer = levels_[depth_ - 1];
        if (!outer.is_array) {
            return enter({.path = outer.member});
        }
        return enter({.path = outer.path,
                      .may_be_entity = true,
                      .count = outer.count++,
                      .loose = line_.loose_.size(),
                      .owned = line_.owned_.size(),
                      .entities = line_.entities_.size()});
    }

    bool EndObject(rapidjson::SizeType /*count*/) {
        const Level& object = levels_[--depth_];
        if (object.may_be_entity && !take_entity(object)) {
            move_under_index(object);
        }
        return true;
    }

    bool StartArray() { return enter({.path = next_path(), .is_array = true}); }

    bool EndArray(rapidjson::SizeType /*count*/) {
        --depth_;
        return true;
    }

private:
    struct Level {
        Path path = JsonPaths::root;
        Path member = JsonPaths::root;  ///< An object's latest member.
        bool is_array = false;
        bool may_be_entity = false;
        std::uint32_t count = 0;  ///< An array's elements so far, or those before an object in it.

        // The sizes of the line's lists when it began.
        std::size_t loose = 0;
        std::size_t owned = 0;
        std::size_t entities = 0;

        std::optional<std::size_t> id{};  ///< Among the loose scalars.
    };

    bool enter(const Level& level) {
        if (depth_ == levels_.size()) {
            return false;
        }
        levels_[depth_++] = level;
        return true;
    }

    Path next_path() {
        Level& level = levels_[depth_ - 1];
        return level.is_array ? paths_.element(level.path, level.count++) : level.member;
    }

    bool scalar(std::string_view text) {
        const Path path = next_path();
        Level& level = levels_[depth_ - 1];
        if (level.may_be_entity && !text.empty()) {
            const std::string_view name = paths_.name(path);
            const bool is_other_id =
                !line_.other_id_.empty() && equal_ignoring_case(name, line_.other_id_);
            if (is_other_id || (!level.id && name.size() == 2 && equal_ignoring_case(name, "id"))) {
                level.id = line_.loose_.size();
            }
        }
        line_.loose_.push_back({path, static_cast<std::uint32_t>(text.size()), text.data()});
        return true;
    }

    bool take_entity(const Level& object) {
        if (!object.id) {
            return false;
        }
        std::vector<Scalar>& loose = line_.loose_;
        const std::string_view id(loose[*object.id].text, loose[*object.id].size);
        for (std::size_t inner = object.entities; inner < line_.entities_.size(); ++inner) {
            line_.entities_[inner].id.insert(0, std::string(id) + '/');
        }
        // An entity that has nothing else keeps its id as a cell, to show which array it is in.
        const bool has_only_id = loose.size() == object.loose + 1;
        for (std::size_t i = object.loose; i < loose.size(); ++i) {
            if (i != *object.id || has_only_id) {
                line_.owned_.push_back(loose[i]);
            }
        }
        line_.entities_.push_back(
            {std::string(id), static_cast<std::uint32_t>(line_.owned_.size())});
        loose.resize(object.loose);
        return true;
    }

    void move_under_index(const Level& object) {
        const Path place = paths_.element(object.path, object.count);
        for (const std::span<Scalar> scalars : {std::span(line_.loose_).subspan(object.loose),
                                                std::span(line_.owned_).subspan(object.owned)}) {
            for (Scalar& scalar : scalars) {
                scalar.path = paths_.moved(scalar.path, object.path, place);
            }
        }
    }

    JsonLine& line_;
    JsonPaths& paths_;
    std::array<Level, limits::json_depth> levels_;
    std::size_t depth_ = 0;
};

// NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

void JsonLine::parse(std::string_view line) {
    assert(line.starts_with('{'));
    text_ = line;
    loose_.clear();
    owned_.clear();
    entities_.clear();
    Events events(*this);
    rapidjson::InsituStringStream stream(text_.data());
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<json_flags | rapidjson::kParseInsituFlag>(stream, events);
    if (result.Code() == rapidjson::kParseErrorTermination) {
        throw Error(
            fmt::format("the line is nested past the limit of {} levels", limits::json_depth),
            "check that this is the right file");
    }
    // The library takes a zero byte for the end.
    if (result.IsError() || stream.Tell() != line.size()) {
        std::string_view reason =
            result.IsError() ? rapidjson::GetParseError_En(result.Code()) : "A zero byte.";
        reason.remove_suffix(1);
        throw Error(fmt::format("this is no JSON, at byte {}: {}{}",
                                (result.IsError() ? result.Offset() : stream.Tell()) + 1,
                                to_lower(reason.front()), reason.substr(1)),
                    "write one whole object in each line");
    }
}

FileRow JsonLine::row(std::size_t index) {
    std::span<const Scalar> scalars = loose_;
    std::string_view id;
    if (index > 0) {
        const std::size_t first = index > 1 ? entities_[index - 2].end : 0;
        scalars = std::span(owned_).subspan(first, entities_[index - 1].end - first);
        id = entities_[index - 1].id;
    }
    cells_.clear();
    for (const Scalar& scalar : scalars) {
        cells_.push_back({paths_.column(scalar.path), {scalar.text, scalar.size}});
    }
    return {cells_, id};
}

}  // namespace ticktape
