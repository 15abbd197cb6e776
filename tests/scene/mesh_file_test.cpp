#include <algorithm>
#include <bit>
#include <string>

#include <Eigen/Geometry>
#include <fmt/format.h>

#include "scene/formats/scene_file.hpp"
#include "scene/tessellation.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3;

/// Each triangle's corners, in the scene's order.
std::string corners_in(InputFile file) {
    const LoadedScene loaded = read_scene(std::move(file));
    std::string text;
    for (const Triangle& triangle : loaded.scene->shapes().triangles) {
        for (const Vec3& corner : triangle.corners) {
            text += fmt::format("{} {} {},", corner.x(), corner.y(), corner.z());
        }
        text.back() = ';';
    }
    return text;
}

std::string corners_in(std::string_view bytes, const char* name = "file") {
    return corners_in(text_file(bytes, name));
}

std::string little_endian(std::initializer_list<std::uint32_t> words, std::size_t width) {
    std::string bytes;
    for (const std::uint32_t word : words) {
        for (std::size_t i = 0; i < width; ++i) {
            bytes += static_cast<char>(word >> (8 * i));
        }
    }
    return bytes;
}

std::string float_bytes(std::initializer_list<float> numbers) {
    std::string bytes;
    for (const float number : numbers) {
        bytes += little_endian({std::bit_cast<std::uint32_t>(number)}, 4);
    }
    return bytes;
}

/// A square of four vertices, which are accessor 0, and what a test adds to that.
struct TinyGltf {
    std::string primitive = R"("mode":6)";
    std::string nodes = R"({"mesh":0})";
    std::string more_bytes{};      ///< Buffer view 1.
    std::string more_accessors{};  ///< Each accessor starts with a comma.
    std::string more_members{};    ///< Each member starts with a comma.
    std::int32_t positions = 0;

    [[nodiscard]] std::string buffer() const {
        std::string bytes = float_bytes({0, 0, 0, 1, 0, 0, 1, 0, 2, 0, 0, 2}) + more_bytes;
        bytes.resize(bytes.size() / 4 * 4 + 4);
        return bytes;
    }

    [[nodiscard]] std::string json(std::string_view uri = "") const {
        return fmt::format(
            R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":{}}},{}}}]}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}}{}],
            "bufferViews":[{{"buffer":0,"byteLength":48}},{{"buffer":0,"byteOffset":48,"byteLength":{}}}],
            "buffers":[{{{}"byteLength":{}}}]{}}})",
            nodes, positions, primitive, more_accessors, buffer().size() - 48, uri, buffer().size(),
            more_members);
    }

    [[nodiscard]] std::string glb() const {
        std::string text = json();
        text.resize(text.size() / 4 * 4 + 4, ' ');
        const auto size = [](std::size_t bytes) {
            return little_endian({static_cast<std::uint32_t>(bytes)}, 4);
        };
        return "glTF" + size(2) + size(28 + text.size() + buffer().size()) + size(text.size()) +
               "JSON" + text + size(buffer().size()) + std::string("BIN\0", 4) + buffer();
    }
};

constexpr std::string_view square_obj = "v 0 0 0\nv 1 0 0\nv 1 0 2\nv 0 0 2\nf 1 2 3 4\n";
constexpr std::string_view square_corners = "0 0 0,0 0 2,1 0 2;0 0 0,1 0 0,1 0 2;";

TEST_CASE("OBJ files read as programs write them") {
    for (const std::string_view text : std::initializer_list<std::string_view>{
             square_obj,
             "\xef\xbb\xbf# a\r\nmtllib gone.mtl\r\no a\r\n\r\nV 0 0 0 1 1 1\r\nv\t1e0 0 -0\r\nv 1 "
             "0 2\r\nv 0 0 2 # b\r\n"
             "vt 0 0\r\nvn 0 1 0\r\nusemtl c\r\ns off\r\nl 1 2\r\nF 1/1/1 2//1 \\\r\n 3/1 4",
             "v 0 0 0\nv 1 0 0\nv 1 0 2\nf -3 -2 -1\nv 0 0 2\nf -1 -2 -4\nf 1 1 2\nf 3 2 1\n"}) {
        CHECK(corners_in(text) == square_corners);
    }
    // The nearest binary32 is above 1, and rounding twice gives 1.
    CHECK(corners_in("v 0 0 0\nv 0 1 0\nv 1.00000005960464478 0 0\nf 1 2 3\n") ==
          "0 0 0,0 1 0,1.0000001 0 0;");
}

TEST_CASE("A malformed OBJ file is refused with its line") {
    CHECK_THROWS_WITH(corners_in("v 0 0 0\nv 1,5 0 0\n"), has("file:2: the vertex's x is '1,5'"));
    CHECK_THROWS_WITH(corners_in("v 0 0\n"), has("file:1: the vertex's z"));
    CHECK_THROWS_WITH(corners_in("v 0 nan 0\n"), has("finite"));
    CHECK_THROWS_WITH(corners_in("v 0 0 0\n"), has("no triangles"));
    CHECK_THROWS_WITH(corners_in("solid a\n", "a.stl"), has("not an OBJ, glTF or GLB"));
    for (const char* face :
         {"f 1 2 5", "f 0 1 2", "f 1 2 -5", "f 1 2 3.5", "f 1 2 4294967299", "f 1 2", "surf 0 1"}) {
        CHECK_THROWS_WITH(corners_in(std::string(square_obj) + face), has("file:6: "));
    }
}

TEST_CASE("A concave face is covered, and nothing beside it") {
    // A comb with a corner in the middle of an edge. Its area is 11.
    const std::vector<std::pair<float, float>> comb = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3},
                                                       {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1},
                                                       {1, 1}, {1, 3}, {0, 3}};
    for (std::size_t turn = 0; turn < 6 * comb.size(); ++turn) {
        std::vector<Vec3> corners;
        for (std::size_t i = 0; i < comb.size(); ++i) {
            const auto [u, v] = comb[(i + turn / 6) % comb.size()];
            corners.push_back(std::array{Vec3(u, v, 7), Vec3(7, u, v), Vec3(u, 7, v)}[turn % 3]);
        }
        if (turn % 2 == 1) {
            std::ranges::reverse(corners);
        }
        std::vector<Triangle> triangles;
        add_polygon(corners, triangles);
        float area = 0;
        for (const Triangle& triangle : triangles) {
            const auto& [a, b, c] = triangle.corners;
            area += (b - a).cross(c - a).norm() / 2;
        }
        CHECK(area == 11);
    }
}

TEST_CASE("glTF has indices of every width, strips, fans, and sparse and quantized vertices") {
    CHECK(corners_in(TinyGltf{}.glb()) == square_corners);
    for (const auto& [type, width] : {std::pair{5121, 1U}, {5123, 2U}, {5125, 4U}}) {
        const auto indexed = [&, code = type, bytes = width](
                                 const char* mode, std::initializer_list<std::uint32_t> indices) {
            return TinyGltf{
                .primitive = fmt::format(R"("indices":1,"mode":{})", mode),
                .more_bytes = little_endian(indices, bytes),
                .more_accessors = fmt::format(
                    R"(,{{"bufferView":1,"componentType":{},"count":{},"type":"SCALAR"}})", code,
                    indices.size())}
                .glb();
        };
        CHECK(corners_in(indexed("4", {0, 1, 2, 2, 3, 0})) == square_corners);
        CHECK(corners_in(indexed("5", {1, 0, 2, 3})) == square_corners);
        CHECK_THROWS_WITH(corners_in(indexed("4", {0, 1, 4})), has("names vertex 4 of 4"));
        CHECK_THROWS_WITH(corners_in(indexed("1", {0, 1})), has("no triangles"));
    }
    const TinyGltf sparse{
        .more_bytes = little_endian({2}, 4) + float_bytes({1, 5, 2}),
        .more_accessors =
            R"(,{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","sparse":{"count":1,
            "indices":{"bufferView":1,"componentType":5125},"values":{"bufferView":1,"byteOffset":4}}})",
        .positions = 1};
    CHECK(corners_in(sparse.glb()) == "0 0 0,1 0 0,1 5 2;");
    const TinyGltf quantized{
        .more_bytes = little_endian({0, 0, 0, 0x7fff, 0, 0, 0, 0x8000, 0}, 2),
        .more_accessors =
            R"(,{"bufferView":1,"componentType":5122,"normalized":true,"count":3,"type":"VEC3"})",
        .more_members = R"(,"extensionsRequired":["KHR_mesh_quantization"])",
        .positions = 1};
    CHECK(corners_in(quantized.glb()) == "0 -1 0,0 0 0,1 0 0;");
}

TEST_CASE("glTF nodes place their meshes, as often as they name them") {
    // The quaternion takes x to y, y to z and z to x.
    const TinyGltf nested{
        .primitive = R"("mode":4)",
        .nodes =
            R"({"translation":[10,0,0],"rotation":[0.5,0.5,0.5,0.5],"scale":[2,1,3],"children":[1,2]},
                              {"mesh":0},{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,7,0,1]},{"mesh":0})"};
    CHECK(corners_in(nested.glb()) == "10 0 0,10 2 0,16 2 0;10 0 7,10 2 7,16 2 7;");
    const TinyGltf instanced{
        .primitive = R"("mode":4)",
        .nodes =
            R"({"mesh":0,"scale":[1,2,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}})",
        .more_bytes = float_bytes({0, 1, 0, 0, 4, 0}),
        .more_accessors = R"(,{"bufferView":1,"componentType":5126,"count":2,"type":"VEC3"})"};
    CHECK(corners_in(instanced.glb()) == "0 2 0,1 2 0,1 2 2;0 8 0,1 8 0,1 8 2;");
}

TEST_CASE("glTF needs no textures, and says what else it cannot read") {
    const auto with = [](std::string members) {
        return corners_in(TinyGltf{.more_members = std::move(members)}.glb());
    };
    CHECK(
        with(
            R"(,"images":[{"uri":"gone.png"},{"bufferView":1,"mimeType":"image/ktx2"},{"bufferView":9}],"textures":[{"source":0}],
               "extensionsRequired":["KHR_texture_basisu"])") == square_corners);
    for (const std::string name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression"}) {
        CHECK_THROWS_WITH(with(R"(,"extensionsRequired":[")" + name + R"("])"),
                          has("file: it needs the extension '" + name));
    }
    CHECK_THROWS_WITH(with(R"(,"extras":)" + std::string(100'000, '[')), has("more than 64 deep"));
    CHECK_THROWS_WITH(corners_in(TinyGltf{.nodes = R"({"mesh":0,"children":[0]})"}.glb()),
                      has("node 0 is in the scene twice"));
    CHECK_THROWS_WITH(corners_in(TinyGltf{.nodes = R"({"mesh":0,"scale":[1e39,1,1]})"}.glb()),
                      has("not a finite number"));
    const TinyGltf overlong{
        .more_accessors = R"(,{"bufferView":0,"componentType":5126,"count":5,"type":"VEC3"})",
        .positions = 1};
    CHECK_THROWS_WITH(corners_in(overlong.glb()), has("too short"));
    CHECK_THROWS_WITH(corners_in(TinyGltf{}.glb().substr(0, 200)), has("damaged"));
    CHECK_THROWS_WITH(corners_in("{\n\"asset\": }"), has("line 2"));
}

TEST_CASE("A required glTF extension is refused only if it may change the geometry") {
    const auto requiring = [](const std::string& name, std::string nodes, const char* more = "") {
        return corners_in(
            TinyGltf{.nodes = std::move(nodes),
                     .more_members = R"(,"extensionsRequired":[")" + name + "\"]" + more}
                .glb());
    };
    CHECK(requiring("KHR_node_visibility",
                    R"({"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}})") ==
          square_corners);
    CHECK(requiring("ACME_toon", R"({"mesh":0})",
                    R"(,"materials":[{"extensions":{"ACME_toon":{}}}])") == square_corners);
    CHECK_THROWS_WITH(requiring("ACME_bend", R"({"mesh":0,"extensions":{"ACME_bend":{}}})"),
                      has("needs the extension 'ACME_bend'"));
    CHECK_THROWS_WITH(
        requiring("CESIUM_RTC", R"({"mesh":0})", R"(,"extensions":{"CESIUM_RTC":{}})"),
        has("needs the extension 'CESIUM_RTC'"));
}

TEST_CASE("A glTF index is a whole number, however it is written") {
    const auto with_indices = [](const char* index) {
        return corners_in(
            TinyGltf{.primitive = fmt::format(R"("mode":4.0,"indices":{})", index),
                     .nodes = R"({"mesh":0e0,"extras":{"mesh":"Floor"}})",
                     .more_bytes = little_endian({0, 2, 3}, 1),
                     .more_accessors =
                         R"(,{"bufferView":1.0,"componentType":5121,"count":3.0,"type":"SCALAR"})"}
                .glb());
    };
    CHECK(with_indices("1.0") == "0 0 0,0 0 2,1 0 2;");
    for (const char* wrong : {"1.5", "\"1\"", "-2", "4294967297"}) {
        CHECK_THROWS_WITH(with_indices(wrong), has("its 'indices' is"));
    }
}

TEST_CASE("A skinned glTF mesh is where its joints put it, and a morphed one has its weights") {
    // The joints were bound at y = 1. They are now at 5 and at 9, so they lift by 4 and by 8.
    const std::string unbinding = float_bytes({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    const TinyGltf skinned{
        .primitive = R"("mode":4,"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})",
        .nodes = R"({"children":[1,2]},{"mesh":0,"skin":0,"translation":[100,100,100]},
                    {"translation":[0,5,0],"children":[3]},{"translation":[0,4,0]})",
        .more_bytes = little_endian({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 1) +
                      float_bytes({1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}) +
                      unbinding + unbinding,
        .more_accessors = R"(,{"bufferView":1,"componentType":5121,"count":4,"type":"VEC4"},
            {"bufferView":1,"byteOffset":16,"componentType":5126,"count":4,"type":"VEC4"},
            {"bufferView":1,"byteOffset":80,"componentType":5126,"count":2,"type":"MAT4"})",
        .more_members = R"(,"skins":[{"joints":[2,3],"inverseBindMatrices":3}])"};
    CHECK(corners_in(skinned.glb()) == "0 4 0,1 6 2,1 8 0;");

    // The one target is the vertices themselves, so a weight of 1 doubles them.
    const TinyGltf morphed{.primitive = R"("mode":4,"targets":[{"POSITION":0}])",
                           .nodes = R"({"mesh":0,"children":[1]},{"mesh":0,"weights":[1]})"};
    CHECK(corners_in(morphed.glb()) == "0 0 0,1 0 0,1 0 2;0 0 0,2 0 0,2 0 4;");
}

TEST_CASE("A glTF buffer may have a plus in its name, and padding at its end") {
    const Workspace here;
    here.write("a.gltf", TinyGltf{}.json(R"("uri":"a+b.bin",)"));
    here.write("a+b.bin", TinyGltf{}.buffer() + "pad");
    CHECK(corners_in(InputFile(here.path("a.gltf"))) == square_corners);
    here.write("a+b.bin", TinyGltf{}.buffer().substr(4));
    CHECK_THROWS_WITH(corners_in(InputFile(here.path("a.gltf"))), has("damaged"));

    // The square's 48 bytes, and 7 zeros where 4 are declared.
    CHECK(corners_in(TinyGltf{}.json(
              R"("uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA)"
              R"(AACAPwAAAAAAAABAAAAAAAAAAAAAAABAAAAAAAAAAA==",)")) == square_corners);
}

TEST_CASE("A scene's line leaves nodes, objects and materials out by name") {
    const Workspace here;
    here.write("a.obj",
               "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nv 2 0 0\no Floor\nf 1 2 3\n"
               "o Big tree\ng trunk plant\nf 1 2 4\ng leaves plant\nusemtl Leaf.001\nf 1 4 5\n");
    here.write(
        "a.glb",
        TinyGltf{.primitive = R"("mode":4,"material":1}, {"attributes":{"POSITION":0},"mode":6)",
                 .nodes = R"({"mesh":0,"children":[1]},{"name":"Props","children":[2]},
                                             {"name":"Crate","mesh":0,"translation":[0,9,0]})",
                 .more_members = R"(,"materials":[{},{"name":"Water"}])"}
            .glb());
    const auto corners_of = [&](std::string_view rest) {
        here.write("scene.txt", fmt::format("mesh {}\n", rest));
        return corners_in(InputFile(here.path("scene.txt")));
    };
    const std::string floor = "0 0 0,0 0 1,1 0 0;";
    CHECK(corners_of(R"("a.obj" without "Big tree")") == floor);
    CHECK(corners_of("a.obj WITHOUT trunk, leaf* # both") == floor);
    CHECK(corners_of("a.obj without plant scale 2") == "0 0 0,0 0 2,2 0 0;");
    CHECK(corners_of("a.glb without Props Water") == square_corners);
    CHECK_THROWS_WITH(corners_of("a.glb without Watter"),
                      has("scene.txt:1: the mesh has no node or material named 'Watter'") &&
                          has("did you mean 'Water'?"));
    CHECK_THROWS_WITH(corners_of("a.obj without"), has("nothing is named"));
    CHECK_THROWS_WITH(corners_of("a.obj without *"), has("no triangles"));
}

TEST_CASE("A small glTF cannot expand to millions of triangles") {
    // Bytes that serve both as the indices of a strip and as the places of its instances.
    std::string bytes;
    for (std::int32_t i = 0; i < 1500; ++i) {
        bytes += little_endian({0, 1, 2, 3}, 1);
    }
    const TinyGltf instanced{
        .primitive = R"("mode":5,"indices":1)",
        .nodes = R"({"mesh":0,"extensions":
            {"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}})",
        .more_bytes = bytes,
        .more_accessors = R"(,{"bufferView":1,"componentType":5121,"count":6000,"type":"SCALAR"},
            {"bufferView":1,"componentType":5121,"count":1500,"type":"VEC3"})"};
    CHECK_THROWS_WITH(corners_in(instanced.glb()), has("for a glTF of its size"));
    const TinyGltf sparse{
        .more_accessors = R"(,{"componentType":5126,"count":30000000,"type":"VEC3","sparse":
            {"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}})",
        .positions = 1};
    CHECK_THROWS_WITH(corners_in(sparse.glb()), has("for a glTF of its size"));
}

TEST_CASE("A scene's line places a mesh, and turns a box") {
    const Workspace here;
    here.write("level/my #1, part.obj", "v 0 0 0\nv 1 0 0\nv 1 0 2\nf 1 2 3\n");
    const auto placed = [&](std::string_view rest) {
        here.write("level/scene.txt", fmt::format("mesh \"my #1, part.obj\" {}\n", rest));
        return corners_in(InputFile(here.path("level/scene.txt")));
    };
    // A right angle around y takes z to x, and x to -z.
    for (const char* rest :
         {"5 6 7  0 90 0  2", "SCALE 2 2 2 rotation 0 -270 0 position 5, 6, 7 # here"}) {
        CHECK(placed(rest) == "5 6 5,5 6 7,9 6 5;");
    }
    // x goes to y, z and x again. z stays, goes to -y, and stays.
    CHECK(placed("rotation 90 90 90") == "0 0 0,1 -2 0,1 0 0;");
    CHECK_THROWS_WITH(placed("1 2"), has("scene.txt:1: the position has 2 numbers"));
    CHECK_THROWS_WITH(placed("scale 0"), has("the scale is 0"));
    CHECK_THROWS_WITH(placed("scale 1 scale 2"), has("twice"));
    CHECK_THROWS_WITH(placed("rotatoin 0 0 0"), has("did you mean 'rotation'?"));
    CHECK_THROWS_WITH(corners_in("mesh gone.obj\n"), has("file:1: there is no file 'gone.obj'"));

    const Scene ramp = *read_scene(text_file("box -4 -1 -1 4 1 1 rotation 0 0 90\n")).scene;
    CHECK(ramp.ray({0, 8, 0}, {0, -8, 0})->fraction == 0.5);
    CHECK_THROWS_WITH(corners_in("box 0 0 0 1 1 1 45\n"), has("write 'rotation X Y Z'"));
}

TEST_CASE("A glTF file's buffer is found beside it, and no output replaces a file of the scene") {
    const Workspace here;
    here.write("level/a.gltf", TinyGltf{}.json(R"("uri":"a%20b.bin",)"));
    here.write("level/scene.txt", "mesh a.gltf\n");
    here.write("a b.bin", TinyGltf{}.buffer());
    const std::string run = "echo 1 end | ticktape run - --model fps --scene level/scene.txt";
    CHECK_THAT(here.refusal(run), has("level/a.gltf: cannot read its buffer 'level/a b.bin'"));
    here.write("level/a b.bin", TinyGltf{}.buffer());
    CHECK(corners_in(InputFile(here.path("level/scene.txt"))) == square_corners);
    for (const char* output : {" -o level/a.gltf", " -o 'level/a b.bin'"}) {
        CHECK_THAT(here.refusal(run + output), has("already uses that file"));
    }
}

}  // namespace
}  // namespace ticktape::testing
