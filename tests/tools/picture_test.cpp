// Netpbm makes the images that ticktape reads, and reads those that it makes.

#include <sstream>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

struct Pixels {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint32_t> rgb;

    [[nodiscard]] std::uint32_t at(std::size_t x, std::size_t y) const {
        return rgb.at(y * width + x);
    }
};

/// `decode` prints a Netpbm image.
Pixels pixels_of(const Workspace& here, const std::string& decode) {
    std::istringstream text(here.run(decode + " | ppmtoppm | pnmtoplainpnm"));
    Pixels pixels;
    std::string word;
    text >> word >> pixels.width >> pixels.height >> word;
    for (std::uint32_t red = 0, green = 0, blue = 0; text >> red >> green >> blue;) {
        pixels.rgb.push_back(red << 16 | green << 8 | blue);
    }
    return pixels;
}

/// Writes `row.ppm`: the colours in one row, over a row of black.
void write_row(const Workspace& here, std::initializer_list<std::uint32_t> colours) {
    std::string text = fmt::format("P3 {} 2 255\n", colours.size());
    for (const std::uint32_t rgb : colours) {
        text += fmt::format("{} {} {}\n", rgb >> 16, (rgb >> 8) & 255, rgb & 255);
    }
    for (std::size_t i = 0; i < colours.size(); ++i) {
        text += "0 0 0\n";
    }
    here.write("row.ppm", text);
}

constexpr std::uint32_t white = 0xffffff;
constexpr std::uint32_t blue = 0x0080ff;
constexpr std::uint32_t orange = 0xff8000;

TEST_CASE("Images are read in each palette and encoding, whatever they are named") {
    const Workspace here;
    const auto read = [&](std::string_view encode, std::string_view flags = "") {
        return here.run(fmt::format("({}) <row.ppm >image; ticktape convert image - --to txt {}",
                                    encode, flags));
    };
    write_row(here, {white, 0x99ff00, 0x015b96});
    for (const char* encode :
         {"pnmtopng", "pnmtopng -force -interlace", "pamdepth 65535 | pnmtopng -force",
          "pnmtopng -transparent=black | gzip", "pamtogif",
          "pamtogif -interlace -transparent=black"}) {
        CAPTURE(encode);
        CHECK(read(encode) == "Ht#\n...\n");
    }
    write_row(here, {0x0000ff, 0xff0000, 0xffd700, white});
    CHECK(read("pnmtopng", "--palette textbook --allow unknown-colour") == "Ht#.\n....\n");
    write_row(here, {orange, orange});
    CHECK(read("pamtogif") == "##\n..\n");
    write_row(here, {white, blue, orange});
    CHECK(read("pamtogif", "--palette quinapalus") == "Ht#\n...\n");
    CHECK(read("pamtogif", "--palette Golly") == "tH#\n...\n");
    CHECK_THAT(here.refusal("ticktape run image --ticks 1"),
               has("--palette quinapalus if heads are #ffffff, or --palette golly"));
}

TEST_CASE("Odd colours and damaged images are named") {
    const Workspace here;
    write_row(here, {orange, 0x123456, orange});
    const Outcome guessed = here.shell("pnmtopng row.ppm | ticktape run - --ticks 0");
    CHECK((guessed.code == 2 && guessed.out.empty()));
    CHECK_THAT(guessed.err, has("#123456 at (1, 0)"));
    CHECK_THAT(here.refusal("pnmtopng row.ppm | ticktape run - --ticks 0 --palette golly"),
               has("#123456 at (1, 0)") && has("--allow unknown-colour"));
    write_row(here, {0x123456});
    CHECK_THAT(here.refusal("pnmtopng row.ppm | ticktape run - --ticks 0"),
               has("no pixel has the colour"));
    CHECK_THAT(here.refusal("pnmtopng row.ppm | ticktape run - --ticks 0 --palette golly"),
               has("no pixel has a colour"));
    CHECK_THAT(here.refusal("pnmtopng row.ppm | head -c 60 | ticktape run - --ticks 0"),
               has("the PNG is damaged"));
    CHECK_THAT(here.refusal("pamtogif row.ppm | head -c -3 | ticktape run - --ticks 0"),
               has("the GIF is damaged"));
    CHECK_THAT(here.refusal("pbmmake 70000 1 | pnmtopng | ticktape run - --ticks 0"),
               has("past the limit"));
}

TEST_CASE("A small image of many pixels takes little memory") {
    if (skips_memory_limits()) {
        return;
    }
    const Workspace here;
    // One yellow pixel on a screen of 16384 by 16384, and a PNG that ends after its first rows.
    here.write("draw.py", R"(
import struct, zlib
screen = b"GIF89a" + struct.pack("<HHBBB", 16384, 16384, 128, 0, 0) + bytes([255, 255, 0, 0, 0, 0])
frame = b"," + struct.pack("<HHHHB", 0, 0, 1, 1, 0) + b"\x02\x02\x44\x01\x00;"
open("a.gif", "wb").write(screen + frame)
def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
head = chunk(b"IHDR", struct.pack(">IIBBBBB", 16384, 16384, 1, 0, 0, 0, 0))
open("a.png", "wb").write(b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(9999))))
)");
    const std::string run = "python3 draw.py; ulimit -v 400000; ticktape run --ticks 0 ";
    CHECK_THAT(here.run(run + "a.gif"), has("\n0,0,0,1,"));
    CHECK_THAT(here.refusal(run + "a.png"), has("the PNG is damaged"));
}

TEST_CASE("convert goes through every format and back") {
    const Workspace here;
    here.run("ticktape convert \"$GOLLY/primes.mc\" a.rle; ticktape convert a.rle b.mc.gz");
    CHECK((cells_of(pattern_file(here.path("b.mc.gz"))) ==
           cells_of(pattern_file(golly_pattern("primes.mc")))));
    CHECK_THAT(here.shell("ticktape convert b.mc.gz c.png").err, has("(34, 27) becomes (0, 0)"));
    here.run(
        "pngtopnm c.png | pamtogif -interlace >d.gif; ticktape convert d.gif e.txt; "
        "ticktape convert a.rle f.txt; cmp e.txt f.txt");
    CHECK_THAT(here.refusal("ticktape convert a.rle a.rle"), has("already uses that file"));
    CHECK_THAT(here.refusal("ticktape convert a.rle a.gif"), has("a.gif: the extension names no"));
    CHECK_THAT(here.refusal("ticktape convert a.rle -"), has("--to"));
}

TEST_CASE("plot draws a generation, with scale, crop and probes") {
    const Workspace here;
    here.write("wire.rle", "#CXRLE Pos=-2,7\nBA4C!");
    const auto plot = [&](std::string_view flags) {
        return pixels_of(
            here, fmt::format("ticktape plot wire.rle -o a.png {} && pngtopnm a.png", flags));
    };
    using Row = std::vector<std::uint32_t>;
    CHECK(plot("--crop=-2,7,4,1 --scale 1").rgb == Row{white, blue, orange, orange});
    CHECK(plot("--crop=-2,7,4,1 --scale 1 --ticks 2").rgb == Row{orange, orange, white, blue});
    CHECK(plot("--crop=-2,7,6,2 --scale 1/2").rgb == Row{blue, orange, orange});
    const Pixels marked = plot("--scale 4 --probe p=1,7");
    CHECK(marked.width == 32);
    CHECK(marked.at(17, 9) == orange);
    CHECK(marked.at(15, 9) == 0x30e070);
    CHECK_THAT(here.refusal("ticktape plot wire.rle -o b.png --scale 30000"),
               has("past the limit"));
    CHECK_THAT(here.refusal("ticktape plot wire.rle -o b.gif --ticks 1e9"), has("100000 frames"));
    CHECK(here.files() == std::vector<std::string>{"a.png", "wire.rle"});
}

TEST_CASE("The frames of an animation add up to the pictures of their generations") {
    const Workspace here;
    here.write("draw.tape", "1 set 0 0 head\n5 set 9 3 conductor\n7 end\n");
    here.write("wire.rle", "8C!");
    here.run(
        "ticktape plot draw.tape --grid wire.rle --from 1 --every 2 -o a.gif; "
        "ticktape plot draw.tape --grid wire.rle -o a.png");
    CHECK(here.run("gifsicle --info a.gif | grep -c 'image #'") == "4\n");
    CHECK(here.run("gifsicle --unoptimize a.gif '#3' | giftopnm | ppmtoppm | cksum") ==
          here.run("pngtopnm a.png | ppmtoppm | cksum"));
}

TEST_CASE("plot shows the canvas as its window would") {
    const Workspace here;
    // Paints cell (2, 5) at 40 pixels a cell, and then drags the view 15 pixels to the left.
    here.write("paint.tape",
               "1 hold 2\n1 move 100 220\n2 hold mouse_left\n3 hold mouse_right\n"
               "3 move -15 0\n4 move 300 300\n");
    const Pixels window =
        pixels_of(here, "ticktape plot paint.tape --model canvas -o a.png && pngtopnm a.png");
    CHECK(window.width == 1600);
    CHECK(window.height == 1200);
    CHECK(window.at(66, 201) == orange);
    CHECK(window.at(104, 239) == orange);
    CHECK(window.at(64, 220) != orange);
    CHECK(window.at(106, 220) != orange);
    CHECK(window.at(1520, 40) == blue);
}

}  // namespace
}  // namespace ticktape::testing
