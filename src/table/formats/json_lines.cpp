// JSON Lines: an object in each line. Above the first row, other lines are passed over as a title
// is. Below it they are refused, since one may be a row that has been damaged.

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "table/formats/json_line.hpp"
#include "table/formats/layout.hpp"

namespace ticktape {
namespace {

/// A logger may put the time of day or a tag before the object.
std::string_view object_in(std::string_view line) {
    line = trim(line);
    if (line.starts_with('{')) {
        return line;
    }
    const std::size_t start = line.find(" {\"");
    const bool has_prefix = start != std::string_view::npos && line.ends_with('}') &&
                            line.substr(0, start).find_first_of("\"=") == std::string_view::npos;
    return has_prefix ? line.substr(start + 1) : std::string_view();
}

class JsonLinesReader final : public RowReader {
public:
    JsonLinesReader(InputFile file, const TableOptions& options)
        : file_(std::move(file)), options_(options), json_(options.entity) {
        find_first_row();
    }

    [[nodiscard]] const std::vector<std::string>& header() const override { return json_.header(); }

    std::optional<FileRow> next_row() override {
        if (next_ == json_.row_count() && !read_line()) {
            return std::nullopt;
        }
        try {
            return json_.row(next_++);
        } catch (const Error& error) {
            throw error.at(file_.location());
        }
    }

    [[nodiscard]] bool names_cells() const override { return true; }
    [[nodiscard]] const Location& location() const override { return file_.location(); }
    [[nodiscard]] bool line_is_unfinished() const override { return file_.line_is_unfinished(); }
    [[nodiscard]] std::optional<Warning> doubt() const override { return doubt_; }

private:
    /// The lines before the first row get a parser of their own, so that their names make no
    /// columns.
    void find_first_row() {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            line_ = *line;
            const std::string_view object = object_in(line_);
            if (object.empty()) {
                refuse_array();
                continue;
            }
            json_ = JsonLine(options_.entity);
            parse(object);
            blame(file_.location(), [this] { json_.row(0); });
            const auto is_key = [this](const std::string& name) { return options_.is_key(name); };
            if (options_.by_row || std::ranges::any_of(header(), is_key)) {
                return;
            }
            note_nested_key();
            if (!doubt_) {
                doubt_ = Warning{file_.location(),
                                 fmt::format("this object has no {}, so it is not read",
                                             quote(options_.key.front())),
                                 Doubt::other_lines};
            }
        }
        if (!nested_key_.empty()) {
            throw Error(file_.whole(), "no row has " + quote(options_.key.front()),
                        fmt::format("pass --key {} if that is it", printable(nested_key_)));
        }
        throw no_rows_found(file_.whole(), options_);
    }

    void note_nested_key() {
        for (const std::string& name : header()) {
            if (options_.is_key(split(name, '.').back())) {
                nested_key_ = name;
            }
        }
    }

    void refuse_array() const {
        if (trim(line_).starts_with("[{") || trim(line_) == "[") {
            throw Error(file_.location(), "this is one JSON array, and not JSON Lines",
                        "write one object in each line, as `jq -c '.[]'` does");
        }
    }

    bool read_line() {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            line_ = *line;
            if (const std::string_view text = trim(line_); text.empty() || text.starts_with('#')) {
                continue;
            }
            const std::string_view object = object_in(line_);
            if (object.empty()) {
                throw Error(file_.location(), "this is no JSON object: " + quote(line_),
                            "keep other lines out of the file, or put # before them");
            }
            parse(object);
            return true;
        }
        return false;
    }

    void parse(std::string_view object) {
        next_ = 0;
        try {
            json_.parse(object);
        } catch (const Error& error) {
            if (file_.line_is_unfinished() && !object.ends_with('}')) {
                throw Error(file_.location(), "the file is cut in mid-row",
                            "write the file again, or remove this row");
            }
            throw error.at(file_.location());
        }
    }

    InputFile file_;
    const TableOptions& options_;
    JsonLine json_;
    std::string_view line_;
    std::size_t next_ = 0;  ///< Among the line's rows.
    std::optional<Warning> doubt_;
    std::string nested_key_;  ///< A name that ends in the key's.
};

bool has_json_row(std::span<const std::string_view> lines, const TableOptions& options) {
    const auto names_key = [&options](std::string_view object) {
        const std::string_view last_name = split(options.key.front(), '.').back();
        return std::ranges::any_of(split(object, '"'), [&](std::string_view name) {
            return options.is_key(name) || equal_ignoring_case(name, last_name);
        });
    };
    return std::ranges::any_of(lines, [&](std::string_view line) {
        const std::string_view object = object_in(line);
        // Of a line with many entities, the key may be out of sight.
        constexpr std::size_t long_line = 1 << 16;
        return !object.empty() && !line.starts_with('#') &&
               (options.by_row || object.size() > long_line || names_key(object));
    });
}

std::unique_ptr<RowReader> start_json_reader(InputFile file, const TableOptions& options) {
    return std::make_unique<JsonLinesReader>(std::move(file), options);
}

}  // namespace

const LogFormat json_lines_format{has_json_row, start_json_reader};

}  // namespace ticktape
