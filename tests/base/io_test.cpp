#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using namespace std::string_view_literals;

std::string lines_of(InputFile file) {
    std::string all;
    while (const auto line = file.next_line()) {
        all.append(*line) += '|';
    }
    return all;
}

std::string cells_in(std::string_view text) {
    CsvReader csv(
        text_file(text), [](std::string_view name) { return name == "tick"; }, "tick");
    std::string all = std::to_string(csv.header().size()) + ':';
    while (csv.next_row()) {
        for (const std::string_view cell : csv.cells()) {
            all.append(cell) += '|';
        }
    }
    return all;
}

TEST_CASE("Text reads the same in every encoding and with every line end") {
    for (const std::string_view text :
         {"a\n\xc3\xa9\xf0\x9f\x99\x82\n"sv, "a\r\n\xc3\xa9\xf0\x9f\x99\x82\r\n"sv,
          "a\r\xc3\xa9\xf0\x9f\x99\x82\r"sv, "\xef\xbb\xbf\x61\n\xc3\xa9\xf0\x9f\x99\x82"sv,
          "\xff\xfe\x61\0\n\0\xe9\0\x3d\xd8\x42\xde"sv,
          "\xfe\xff\0a\0\n\0\xe9\xd8\x3d\xde\x42"sv}) {
        CHECK(lines_of(text_file(text)) == "a|\xc3\xa9\xf0\x9f\x99\x82|");
    }
    CHECK_THROWS_WITH(lines_of(text_file("\xff\xfe\x61\0\n"sv)), has("inside a character"));
}

TEST_CASE("gzip is read and written as the gzip program does") {
    const Workspace here;
    here.run("seq 100000 >plain; gzip -c plain >one.gz; cat one.gz one.gz >two");
    const std::string lines = lines_of(InputFile(here.path("plain")));
    CHECK((lines_of(InputFile(here.path("two"))) == lines + lines));

    write_file(here.path("ours.gz"), here.read("plain"));
    here.run("gzip -dc ours.gz | cmp - plain");
}

/// Gives out `text` a few bytes at a time, as a pipe may.
class Trickle final : public Source {
public:
    Trickle(std::string_view text, std::size_t piece) : unread(text), piece_(piece) {}

    std::size_t read(std::span<char> buffer) override {
        const std::size_t count = unread.copy(buffer.data(), std::min(piece_, buffer.size()));
        unread.remove_prefix(count);
        return count;
    }

    std::string_view unread;

private:
    std::size_t piece_;
};

TEST_CASE("Several gzip members, cuts and damage read the same from a file and from a stream") {
    const Workspace here;
    const std::string member = here.run("echo one | gzip");
    const std::string both = member + here.run("echo two | gzip");
    const auto require_reading = [&](const std::string& bytes, const std::string& wanted) {
        const auto result_of = [](auto open) {
            try {
                return lines_of(open());
            } catch (const Error& error) {
                return std::string(error.what());
            }
        };
        CAPTURE(bytes.size());
        here.write("file", bytes);
        REQUIRE_THAT(result_of([&] { return InputFile(here.path("file")); }), has(wanted));
        for (const std::size_t piece : {1U, 2U, 7U}) {
            Trickle pipe(bytes, piece);
            REQUIRE_THAT(result_of([&] { return InputFile({"file"}, borrow(pipe)); }), has(wanted));
        }
    };
    require_reading(both, "one|two|");
    require_reading(member + here.run("gzip </dev/null") + member, "one|one|");
    require_reading(both + "\x1f is no member", "one|two|");
    require_reading(here.run("echo twice | gzip | gzip"), "twice|");
    for (std::size_t size = 2; size < both.size(); ++size) {
        require_reading(both.substr(0, size),
                        size == member.size() ? "one|" : "file: the gzip data is cut short");
    }
    // A member ends with a checksum and a length, of four bytes each.
    for (const std::size_t end : {member.size(), both.size()}) {
        for (std::size_t at = end - 8; at < end; ++at) {
            std::string damaged = both;
            damaged[at] ^= 1;
            require_reading(damaged, "file: the gzip data is damaged");
        }
    }
}

TEST_CASE("A gzip stream gives its first line long before it has been read to its end") {
    const std::string packed = Workspace().run("seq 500000 | gzip -1");
    Trickle pipe(packed, 4096);
    InputFile file({"pipe"}, borrow(pipe));
    CHECK(file.next_line() == "1");
    CHECK(pipe.unread.size() > packed.size() / 2);
}

TEST_CASE("CSV reads as people save it") {
    for (const char* text :
         {"tick,x\n1,a b\n2,\n", "My run\n\n# note\ntick;x\n1;a b\n\n;\n2;\n",
          "tick\tx\n1\t a b \n2\t\n", "\"tick\",\"x\",\n1, \"a b\",\n# note\n2,\"\",\n"}) {
        CHECK(cells_in(text) == "2:1|a b|2||");
    }
    CHECK(cells_in("tick,x\n1,\"a,\"\"b\"\"\nc\"\n") == "2:1|a,\"b\"\nc|");
    CHECK(csv_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
}

TEST_CASE("Broken CSV is refused with its line") {
    CHECK_THROWS_WITH(cells_in("tick,x\n1,2\n2\n"), has("file:3: the row has 1 cell"));
    CHECK_THROWS_WITH(cells_in("tick,x\n1,2,3\n"), has("file:2: the row has 3 cells"));
    CHECK_THROWS_WITH(cells_in("tick,x\n1,2\n2"), has("cut in mid-row"));
    CHECK_THROWS_WITH(cells_in("tick,x\n1,\"2\n2,3\n"), has("file:2: a quote is never closed"));
    CHECK_THROWS_WITH(cells_in("tick,x,x\n"), has("two columns are named 'x'"));
    CHECK_THROWS_WITH(cells_in("a,b\n1,2\n"), has("no header names 'tick'"));
    CHECK_THROWS_WITH(cells_in(""), has("empty"));
}

TEST_CASE("An output appears whole or not at all") {
    const Workspace here;
    here.run("printf old >real; chmod 640 real; ln -s real link");
    open_output(here.path("link"))->write("abandoned");
    CHECK(here.read("real") == "old");

    const std::unique_ptr<Sink> output = open_output(here.path("link"));
    output->write("new");
    CHECK(here.read("real") == "old");
    output->finish();
    CHECK(here.run("cat real; test -L link; stat -c %a real") == "new640\n");
    CHECK(here.files() == std::vector<std::string>{"link", "real"});
}

}  // namespace
}  // namespace ticktape::testing
