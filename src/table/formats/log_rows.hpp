// The rows that one entry of a log makes, whether that is a JSON object or a block of lines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "table/formats/row_reader.hpp"

namespace ticktape {

/// The places that values have in a log, such as `units`, `pos`, `x`, as a tree whose nodes are
/// numbered. The functions that add to the tree throw Error past the limit.
class NameTree {
public:
    using Path = std::uint32_t;

    static constexpr Path root = 0;

    /// Entries are alike, so the last call nearly always tells what this one will find.
    Path member(Path parent, std::string_view name) {
        const Path guess = nodes_[last_].next;
        const Node& node = nodes_[guess];
        const bool is_right = guess != root && node.parent == parent && are_equal(node.name, name);
        return last_ = is_right ? guess : learn(parent, name);
    }

    Path element(Path array, std::uint32_t index);

    /// `path`, which is `from` or under it, in the same place under `to`.
    Path moved(Path path, Path from, Path to);

    /// The place for the `count`th value of one name, as `hp#2`.
    Path repeated(Path path, std::uint32_t count);

    [[nodiscard]] std::string_view name(Path path) const { return nodes_[path].name; }

    /// The names along the path, joined by dots.
    [[nodiscard]] std::string full_name(Path path) const;

    /// The column for the values at `path`, which is added if it is new.
    std::uint32_t column(Path path) {
        return nodes_[path].column != no_column ? nodes_[path].column : add_column(path);
    }

    [[nodiscard]] const std::vector<std::string>& header() const { return header_.names(); }

private:
    static constexpr std::uint32_t no_column = UINT32_MAX;

    struct Node {
        std::string_view name;
        Path parent = root;
        Path next = root;  ///< The member that was asked for after this one, the last time.
        std::uint32_t column = no_column;
        std::vector<Path> elements{};
    };

    /// Names are too short for the library's comparison to pay.
    static bool are_equal(std::string_view a, std::string_view b) {
        return a.size() == b.size() &&
               std::ranges::equal(a, b, [](char x, char y) { return x == y; });
    }

    Path learn(Path parent, std::string_view name);
    Path child(Path parent, std::string_view name);
    std::uint32_t add_column(Path path);
    void count_name(std::size_t bytes);

    std::vector<Node> nodes_{1};
    std::deque<std::string> names_;
    std::map<std::pair<Path, std::string_view>, Path> children_;
    Path last_ = root;
    std::size_t name_bytes_ = 0;
    GrowingHeader header_;
};

/// An entry has a row of its own, one for each part that is an entity or a phase, and one for the
/// lines of other text after it. A parser adds the values in the order in which they are written.
/// Their text has to last until `clear`.
class LogRows {
public:
    using Path = NameTree::Path;

    /// A stretch of the entry that may turn out to be a part.
    struct Stretch {
        // The sizes of the entry's lists where the stretch starts.
        std::size_t loose = 0;
        std::size_t owned = 0;
        std::size_t parts = 0;

        // What `add` has returned for the values that name the part.
        std::optional<std::size_t> id{};
        std::optional<std::size_t> phase{};
    };

    /// With `numbers_repeats`, a second value of one name in a row gets a column of its own.
    explicit LogRows(bool numbers_repeats) : numbers_repeats_(numbers_repeats) {}

    [[nodiscard]] NameTree& names() { return names_; }
    [[nodiscard]] const NameTree& names() const { return names_; }

    /// Starts an entry at that line of the file.
    void clear(std::uint64_t line);

    /// A copy of `text` that lasts until `clear`. Throws Error past the limit for one tick.
    std::string_view keep(std::string_view text);

    std::size_t add(Path path, std::string_view text, bool is_quoted = false) {
        Item& item = loose_.emplace_back();
        item.text = text;
        item.path = path;
        item.kind = is_quoted ? Kind::quoted : Kind::plain;
        return loose_.size() - 1;
    }

    void add_empty_list(Path path) { loose_.push_back({{}, path, Kind::empty_list}); }

    /// Text of the present row or part that is no value.
    void add_other(std::string_view text, std::uint64_t line) {
        loose_.push_back({text, static_cast<std::uint32_t>(line - line_), Kind::other});
    }

    /// A line that belongs to no row.
    void add_line_between(std::string_view text, std::uint64_t line) {
        between_.push_back({text, line});
    }

    [[nodiscard]] Stretch start_stretch() const {
        return {loose_.size(), owned_.size(), parts_.size()};
    }

    /// Whether a value has been added since the stretch started.
    [[nodiscard]] bool has_values(const Stretch& stretch) const {
        return parts_.size() > stretch.parts ||
               std::ranges::any_of(std::span(loose_).subspan(stretch.loose), &Item::is_value);
    }

    /// Ends a stretch that has an id or a phase. An entity within another has both ids, as `7/2`.
    void make_part(const Stretch& stretch);

    /// Moves the values of a stretch from under one path to under another.
    void move(const Stretch& stretch, Path from, Path to);

    /// Whether a value of the entry's own row passes `test`.
    template <class Test>
    [[nodiscard]] bool has_value(Test test) const {
        return std::ranges::any_of(
            loose_, [&](const Item& item) { return item.is_value() && test(item.path); });
    }

    [[nodiscard]] std::size_t size() const {
        return 1 + parts_.size() + (between_.empty() ? 0 : 1);
    }

    /// Row 0 is the entry's own. Valid until the next call. Throws Error, without a place.
    FileRow row(std::size_t index);

private:
    enum class Kind : std::uint8_t { plain, quoted, empty_list, other };

    struct Item {
        std::string_view text;
        Path path;  ///< For other text: how many lines below the entry's first it is.
        Kind kind;

        [[nodiscard]] bool is_value() const { return kind <= Kind::quoted; }
    };

    struct Part {
        std::string id;
        std::string_view phase;
        std::size_t end;  ///< Where its items end. They follow those of the part before.
    };

    /// How often a column has been filled in the row of that number.
    struct Use {
        std::uint64_t row = 0;
        std::uint32_t count = 0;
    };

    std::uint32_t unused_column(Path path);

    bool numbers_repeats_;
    NameTree names_;
    std::uint64_t line_ = 0;
    std::vector<std::string> pages_;  ///< Of kept text. A page never grows, so its text stays put.
    std::size_t kept_bytes_ = 0;
    std::vector<Item> loose_;  ///< The items that are in no part, so far.
    std::vector<Item> owned_;  ///< The items of the parts.
    std::vector<Part> parts_;
    std::vector<OtherText> between_;

    std::vector<FileCell> cells_;
    std::vector<OtherText> other_;
    std::vector<Use> uses_;  ///< For each column.
    std::uint64_t row_ = 0;
};

}  // namespace ticktape
