#include "scene/formats/scene_file.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "scene/formats/mesh_file.hpp"
#include "scene/transform.hpp"

namespace ticktape {
namespace {

using Numbers = std::span<const float>;

/// The position, rotation and scale at the end of a scene's line.
struct Placement {
    math::Vec3 position{0, 0, 0};
    math::Vec3 degrees{0, 0, 0};
    math::Vec3 scale{1, 1, 1};

    /// The transform scales, then turns and then moves.
    [[nodiscard]] Transform transform() const {
        return Transform::from_degrees(degrees).scaled_and_moved(scale.cast<double>(),
                                                                 position.cast<double>());
    }
};

struct PlacementPart {
    std::string_view name;
    math::Vec3 Placement::*member;
};

constexpr auto placement_parts = std::to_array<PlacementPart>({
    {"position", &Placement::position},
    {"rotation", &Placement::degrees},
    {"scale", &Placement::scale},
});

bool is_label(std::string_view word) {
    return is_letter(word.front());
}

/// Takes the part's numbers off the front of `words`.
math::Vec3 take_numbers(std::span<const std::string_view>& words, const PlacementPart& part) {
    std::vector<float> numbers;
    while (numbers.size() < 3 && !words.empty() && !is_label(words.front())) {
        numbers.push_back(read_finite<float>(words.front(), fmt::format("the {}", part.name)));
        words = words.subspan(1);
    }
    const bool is_scale = part.member == &Placement::scale;
    if (is_scale && numbers.size() == 1) {
        numbers.assign(3, float{numbers.front()});
    }
    if (numbers.size() != 3) {
        throw Error(fmt::format("the {} has {}", part.name, count_of(numbers.size(), "number")),
                    is_scale ? "write 'scale S' or 'scale X Y Z'"
                             : fmt::format("write '{} X Y Z'", part.name));
    }
    math::Vec3 vector(numbers.data());
    if (is_scale && (vector.array() == 0).any()) {
        throw Error("the scale is 0", "write 1 to keep the size");
    }
    return vector;
}

Placement read_parts(std::span<const std::string_view> words,
                     std::span<const PlacementPart> parts) {
    Placement placement;
    std::vector<bool> is_given(parts.size());
    for (std::size_t next = 0; !words.empty(); ++next) {
        if (is_label(words.front())) {
            const PlacementPart* const part = find_named(parts, words.front());
            if (part == nullptr) {
                throw Error(fmt::format("{} has no meaning here", quote(words.front())),
                            suggest(words.front(), names_of(parts)));
            }
            next = static_cast<std::size_t>(part - parts.data());
            words = words.subspan(1);
        }
        if (next == parts.size()) {
            throw Error(fmt::format("there is a number too many after the {}", parts.back().name),
                        "remove it");
        }
        if (is_given[next]) {
            throw Error(fmt::format("the {} is given twice", parts[next].name), "remove one");
        }
        is_given[next] = true;
        placement.*parts[next].member = take_numbers(words, parts[next]);
    }
    return placement;
}

/// Reads `position X Y Z`, `rotation X Y Z` and `scale S` or `scale X Y Z`, each of which may be
/// left out. Numbers without a label are taken in that order.
Placement read_placement(std::span<const std::string_view> words) {
    return read_parts(words, placement_parts);
}

/// Reads nothing, or `rotation X Y Z` with or without its label.
math::Vec3 read_rotation(std::span<const std::string_view> words) {
    return read_parts(words, std::span(placement_parts).subspan(1, 1)).degrees;
}

class SceneReader {
public:
    explicit SceneReader(InputFile file) : file_(std::move(file)) {}

    LoadedScene read() {
        while (next_line()) {
            const Location start = file_.location();  // A height field reads on.
            blame(start, [this] { read_shape(); });
        }
        if (items_ == 0) {
            throw Error(file_.whole(), "the scene has no shapes",
                        "write at least a line like 'plane 0'");
        }
        return {std::make_shared<Scene>(std::move(shapes_)), std::move(other_files_)};
    }

    struct Kind {
        std::string_view name;
        std::string_view arguments;
        void (SceneReader::*add)(Numbers);
        bool has_more = false;  ///< Whether `add` reads further words after the arguments.
    };

    static const std::array<Kind, 5>& kinds() {
        static constexpr auto all = std::to_array<Kind>({
            {"plane", "HEIGHT", &SceneReader::add_plane},
            {"box", "X0 Y0 Z0 X1 Y1 Z1", &SceneReader::add_box, true},
            {"sphere", "X Y Z RADIUS", &SceneReader::add_sphere},
            {"heightfield", "X Z SPACING COLUMNS ROWS", &SceneReader::add_height_field},
            {"mesh", "", &SceneReader::add_mesh, true},
        });
        return all;
    }

private:
    /// Splits the next line that has more than a comment into `words_`.
    bool next_line() {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            line_ = without_quoted(*line);
            line_.resize(std::min(line_.size(), line_.find('#')));
            // Between semicolons, a comma is a decimal point. A comma alone would be ambiguous.
            const bool has_semicolons = line_.find(';') != std::string::npos;
            const bool commas_only = trim(line_).find_first_of(" \t") == std::string_view::npos;
            for (std::size_t i = 0; i < line_.size(); ++i) {
                if (line_[i] == ',' && has_semicolons) {
                    line_[i] = '.';
                } else if (line_[i] == ';' ||
                           (line_[i] == ',' && (commas_only || !is_digit(line_[i + 1])))) {
                    line_[i] = ' ';
                }
            }
            words_ = words(line_);
            if (!words_.empty()) {
                return true;
            }
        }
        return false;
    }

    /// Moves each name in quotes to `quoted_`, and leaves one quotation mark in its place.
    std::string without_quoted(std::string_view line) {
        quoted_.clear();
        std::string rest;
        for (std::size_t open = line.find_first_of("\"#");
             open != std::string_view::npos && line[open] != '#';
             open = line.find_first_of("\"#")) {
            const std::size_t close = line.find('"', open + 1);
            if (close == std::string_view::npos) {
                throw Error(file_.location(), "a quotation mark is not closed", "add the second");
            }
            quoted_.emplace_back(line.substr(open + 1, close - open - 1));
            rest += line.substr(0, open + 1);
            line.remove_prefix(close + 1);
        }
        return rest.append(line);
    }

    /// The name that a word stands for. The words of a line must be asked about in order.
    std::string name_in(std::string_view word) {
        if (word.find('"') == std::string_view::npos) {
            return std::string(word);
        }
        if (word != "\"") {
            throw Error("a name is only partly in quotes", "put all of it in one pair");
        }
        std::string name = std::move(quoted_.front());
        quoted_.pop_front();
        return name;
    }

    /// Takes `without NAME...` out of a mesh's line.
    std::vector<std::string> take_left_out() {
        const auto label = std::find_if(
            words_.begin() + 2, words_.end(),
            [](std::string_view word) { return equal_ignoring_case(word, "without"); });
        if (label == words_.end()) {
            return {};
        }
        const auto end = std::find_if(label + 1, words_.end(), [](std::string_view word) {
            return find_named(placement_parts, word) != nullptr;
        });
        std::vector<std::string> names;
        for (const std::string_view word : std::span(label + 1, end)) {
            names.push_back(name_in(word));
        }
        if (names.empty()) {
            throw Error("nothing is named after 'without'", "name a node or a material");
        }
        words_.erase(label, end);
        return names;
    }

    void read_shape() {
        const Kind* const kind = find_named(kinds(), words_.front());
        // A replay can name any file as its scene, and a message may end up in a public log.
        if (kind == nullptr && items_ == 0 && nearest(words_.front(), names_of(kinds())).empty()) {
            throw Error("this is no scene: the line does not start with a shape",
                        suggest("", names_of(kinds())));
        }
        if (kind == nullptr) {
            throw Error("unknown shape " + quote(words_.front()),
                        suggest(words_.front(), names_of(kinds())));
        }
        const std::vector<std::string_view> names = words(kind->arguments);
        std::vector<float> numbers;
        for (std::size_t i = 0; i < names.size() && i + 1 < words_.size(); ++i) {
            numbers.push_back(read_finite<float>(words_[i + 1], names[i]));
        }
        const std::size_t given = words_.size() - 1;
        if (given < names.size() || (given > names.size() && !kind->has_more)) {
            throw Error(fmt::format("the {} has {}", kind->name, count_of(given, "number")),
                        fmt::format("write '{} {}'", kind->name, kind->arguments));
        }
        count_items(1);
        (this->*kind->add)(numbers);
    }

    void count_items(double more) {
        if (static_cast<double>(items_) + more > limits::scene_items) {
            throw Error(
                fmt::format("the scene has more than {} shapes and heights", limits::scene_items),
                "use a smaller or coarser scene");
        }
        items_ += static_cast<std::uint64_t>(more);
    }

    void add_plane(Numbers n) { shapes_.planes.push_back(n[0]); }

    void add_box(Numbers n) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (n[axis] > n[axis + 3]) {
                throw Error(fmt::format("the box is inverted: {} runs from {} to {}",
                                        std::string_view("xyz")[axis], n[axis], n[axis + 3]),
                            "write the minimum corner first");
            }
        }
        const Box box{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
        const math::Vec3 degrees = read_rotation(std::span(words_).subspan(1 + n.size()));
        if (degrees == math::Vec3::Zero()) {
            shapes_.boxes.push_back(box);
        } else {
            shapes_.rotated_boxes.push_back({box, degrees});
        }
    }

    void add_mesh(Numbers /*none*/) {
        if (words_.size() < 2) {
            throw Error("the mesh names no file", "write 'mesh FILE'");
        }
        std::string name = name_in(words_[1]);
        std::ranges::replace(name, '\\', '/');
        const std::filesystem::path path = folder_of_file(file_) / name;
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
            throw Error("there is no file " + quote(path.string()),
                        "give its path from the scene's folder, in quotes if it has a blank");
        }
        const std::vector<std::string> names = take_left_out();
        const Placement placement = read_placement(std::span(words_).subspan(2));
        const auto [entry, is_new] = meshes_.try_emplace({path, names});
        if (is_new) {
            LeftOut left_out(names);
            entry->second = read_mesh(InputFile(path), left_out);
            left_out.require_all_found();
            other_files_.push_back(path);
            std::ranges::copy(entry->second.other_files, std::back_inserter(other_files_));
        }
        place_triangles(entry->second.triangles, placement.transform(), shapes_.triangles);
    }

    void add_sphere(Numbers n) {
        if (n[3] < 0) {
            throw Error(fmt::format("the sphere has the negative radius {}", n[3]),
                        "make it positive");
        }
        shapes_.spheres.push_back({{n[0], n[1], n[2]}, n[3]});
    }

    void add_height_field(Numbers n) {
        if (shapes_.height_field) {
            throw Error("the scene has a second height field", "remove one");
        }
        if (n[2] <= 0) {
            throw Error(fmt::format("the spacing is {}", n[2]), "make it positive");
        }
        const std::uint64_t columns = read_count(words_[4], "COLUMNS", 1);
        const std::uint64_t rows = read_count(words_[5], "ROWS", 1);
        count_items(static_cast<double>(columns) * static_cast<double>(rows));

        HeightField field{n[0], n[1], n[2], static_cast<std::uint32_t>(columns), {}};
        for (std::uint64_t row = 0; row < rows; ++row) {
            if (!next_line()) {
                throw Error(
                    fmt::format("the file ends after {} of this height field's {} rows", row, rows),
                    "add the missing rows");
            }
            blame(file_.location(), [&] { read_heights(field); });
        }
        shapes_.height_field = std::move(field);
    }

    void read_heights(HeightField& field) const {
        for (const std::string_view word : words_) {
            field.heights.push_back(read_finite<float>(word, "a height"));
        }
        if (words_.size() != field.columns) {
            throw Error(fmt::format("the row has {}", count_of(words_.size(), "height")),
                        fmt::format("give each row {}", field.columns));
        }
    }

    InputFile file_;
    std::string line_;
    std::vector<std::string_view> words_;
    std::deque<std::string> quoted_;
    /// A mesh is read once for each list of parts that are left out, however often it is placed.
    std::map<std::pair<std::filesystem::path, std::vector<std::string>>, Mesh> meshes_;
    std::vector<std::filesystem::path> other_files_;
    Shapes shapes_;
    std::uint64_t items_ = 0;
};

}  // namespace

bool holds_scene(InputFile& file) {
    const auto is_shape = [](std::string_view line) {
        return find_named(SceneReader::kinds(), line.substr(0, line.find_first_of(" \t,;"))) !=
               nullptr;
    };
    return holds_mesh(file) || std::ranges::any_of(file.peek_lines(), is_shape);
}

LoadedScene read_scene(InputFile file) {
    if (!holds_mesh(file)) {
        return SceneReader(std::move(file)).read();
    }
    LeftOut nothing;
    Mesh mesh = read_mesh(std::move(file), nothing);
    Shapes shapes;
    shapes.triangles = std::move(mesh.triangles);
    return {std::make_shared<Scene>(std::move(shapes)), std::move(mesh.other_files)};
}

}  // namespace ticktape
