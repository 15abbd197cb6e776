// Wavefront OBJ. Only vertices and faces count, and the names of their parts.

#include <algorithm>
#include <array>
#include <istream>
#include <streambuf>
#include <string>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "scene/formats/mesh_file.hpp"
#include "scene/formats/obj_library.hpp"
#include "scene/tessellation.hpp"

namespace ticktape {
namespace {

/// Hands the library one statement at a time, so that a fault can be given its line.
class ObjStatements final : public std::streambuf {
public:
    explicit ObjStatements(InputFile& file) : file_(file) {}

    /// The arguments of the statement that the library is working on.
    [[nodiscard]] std::string_view arguments() const {
        std::string_view rest = statement_;
        take_word(rest);
        return rest;
    }

private:
    int_type underflow() override {
        statement_.clear();
        while (const std::optional<std::string_view> line = file_.next_line()) {
            statement_ += trim(line->substr(0, line->find('#')));
            if (!statement_.ends_with('\\') || statement_.size() > limits::line_bytes) {
                break;
            }
            statement_.back() = ' ';
        }
        if (statement_.empty() && file_.peek(1).empty()) {
            return traits_type::eof();
        }
        std::string_view rest = statement_;
        if (take_word(rest) == "surf") {
            throw Error("the mesh has a curved surface", "export it as polygons");
        }
        // The blank makes the library see a keyword that has nothing after it.
        statement_ += " \n";
        statement_.front() = to_lower(statement_.front());
        setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
        return traits_type::to_int_type(statement_.front());
    }

    InputFile& file_;
    std::string statement_;
};

class ObjReader {
public:
    ObjReader(InputFile& file, LeftOut& left_out) : statements_(file), left_out_(left_out) {}

    Mesh read() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, float, float, float, float) {
            static_cast<ObjReader*>(self)->add_vertex();
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* indices, int count) {
            static_cast<ObjReader*>(self)->add_face({indices, static_cast<std::size_t>(count)});
        };
        callbacks.object_cb = [](void* self, const char*) {
            static_cast<ObjReader*>(self)->begin_part(Part::object);
        };
        callbacks.group_cb = [](void* self, const char**, int) {
            static_cast<ObjReader*>(self)->begin_part(Part::group);
        };
        callbacks.usemtl_cb = [](void* self, const char*, int) {
            static_cast<ObjReader*>(self)->begin_part(Part::material);
        };
        std::istream stream(&statements_);
        stream.exceptions(std::ios::badbit);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
        return std::move(mesh_);
    }

private:
    enum class Part : std::uint8_t { object, group, material };

    /// A group's line may have several names, or one name with blanks in it.
    void begin_part(Part part) {
        const std::string_view name = trim(statements_.arguments());
        bool is_left_out = left_out_.has(name);
        for (const std::string_view word : words(part == Part::group ? name : "")) {
            is_left_out = left_out_.has(word) || is_left_out;
        }
        is_left_out_[static_cast<std::size_t>(part)] = is_left_out;
    }

    /// Parses the numbers again: the library uses the platform's `pow`, and takes a mistake for 0.
    void add_vertex() {
        if (vertices_.size() == limits::mesh_vertices) {
            throw Error(fmt::format("the mesh has more than {} vertices", limits::mesh_vertices),
                        "use the level's collision mesh, or a part of it");
        }
        std::string_view rest = statements_.arguments();
        const auto x = read_finite<float>(take_word(rest), "the vertex's x");
        const auto y = read_finite<float>(take_word(rest), "the vertex's y");
        const auto z = read_finite<float>(take_word(rest), "the vertex's z");
        vertices_.emplace_back(x, y, z);
    }

    void add_face(std::span<const tinyobj::index_t> indices) {
        if (indices.size() < 3 || indices.size() > limits::face_corners) {
            throw Error(fmt::format("the face has {}", count_of(indices.size(), "corner")),
                        fmt::format("give it from 3 to {}", limits::face_corners));
        }
        corners_.clear();
        std::string_view rest = statements_.arguments();
        for (const tinyobj::index_t& index : indices) {
            std::string_view corner = take_word(rest);
            corners_.push_back(vertex(index.vertex_index, take_until(corner, '/')));
        }
        require_room_for_triangles(mesh_.triangles.size() + corners_.size() - 2);
        if (std::ranges::count(is_left_out_, true) == 0) {
            add_polygon(corners_, mesh_.triangles);
        }
    }

    /// `number` is what the library made of `text`. A negative number counts back from the last
    /// vertex.
    [[nodiscard]] const math::Vec3& vertex(std::int64_t number, std::string_view text) const {
        const std::int64_t place = number < 0 ? std::ssize(vertices_) + number : number - 1;
        if (place < 0 || place >= std::ssize(vertices_) || parse_integer(text) != number) {
            throw Error(fmt::format("the face names the vertex {}, and the lines above have {}",
                                    quote(text), vertices_.size()),
                        "vertices count from 1, or back from -1; export the mesh again");
        }
        return vertices_[static_cast<std::size_t>(place)];
    }

    ObjStatements statements_;
    LeftOut& left_out_;
    std::array<bool, 3> is_left_out_{};  ///< For the present part of each kind.
    std::vector<math::Vec3> vertices_;
    std::vector<math::Vec3> corners_;
    Mesh mesh_;
};

}  // namespace

Mesh read_obj(InputFile& file, LeftOut& left_out) {
    try {
        return ObjReader(file, left_out).read();
    } catch (const Error& error) {
        throw error.at(file.location());
    }
}

}  // namespace ticktape
