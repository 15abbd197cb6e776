// The columns that a file has shown so far, and what each is for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/files/tick_rows.hpp"
#include "table/table_options.hpp"

namespace ticktape {

enum class ColumnRole : std::uint8_t {
    value,
    key,
    entity,
    phase,
    other_lines,  ///< Of a table that keeps a log's other text.
};

struct FileColumn {
    std::string name;
    ColumnRole role = ColumnRole::value;
    ColumnKind kind = ColumnKind::number;  ///< A digest if its name says so.
    std::optional<std::uint32_t> whole{};  ///< The column of the vectors that it has a part of.
    bool has_vectors = false;              ///< Whether a cell of it has been split into parts.
    bool has_other_cells = false;          ///< Whether a cell of it has stayed whole.
};

/// Whether a name is like `id`, `netId` or `uuid`.
bool names_an_id(std::string_view name);

/// The name of a value that goes by its place in a list: `hp` for `units.0.hp` or `hp#2`. Empty for
/// any other column.
std::string_view name_in_list(std::string_view column);

/// The Error for a row that has two cells for one column.
Error named_twice(const FileColumn& column, const Location& where);

/// The columns that the file names, and one for each part of the vectors in their cells. A column
/// keeps its index for good. The functions that add columns throw Error past the limit.
class FileColumns {
public:
    /// `options` must outlive it.
    explicit FileColumns(const TableOptions& options);

    [[nodiscard]] std::span<const FileColumn> all() const { return columns_; }
    [[nodiscard]] std::size_t size() const { return columns_.size(); }
    [[nodiscard]] const FileColumn& operator[](std::size_t index) const { return columns_[index]; }
    [[nodiscard]] FileColumn& operator[](std::size_t index) { return columns_[index]; }

    [[nodiscard]] std::optional<std::uint32_t> key() const { return key_; }

    [[nodiscard]] std::optional<std::uint32_t> phase() const { return phase_; }
    [[nodiscard]] bool has_other_lines() const { return has_other_lines_; }

    /// A trace has entities if, and as soon as, a column names them. Nothing else decides that.
    [[nodiscard]] bool has_entities() const { return has_entities_; }

    /// A column for each name that the options give, or else for `entity`; empty where it is
    /// absent.
    [[nodiscard]] std::span<const std::optional<std::uint32_t>> entities() const {
        return entities_;
    }

    /// Takes in the names that a reader's header has gained.
    void follow(const std::vector<std::string>& header) {
        if (header.size() > from_reader_.size()) {
            add_from(header);
        }
    }

    /// The index of each column of the reader's header.
    [[nodiscard]] std::span<const std::uint32_t> from_reader() const { return from_reader_; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
        return names_.find(name);
    }

    /// The columns in which the records from `first` to before `end` have values, in rising order.
    [[nodiscard]] std::vector<std::uint32_t> filled_by(const TickRows& tick, std::size_t first,
                                                       std::size_t end = SIZE_MAX) const;

    /// Whether the file itself names that column.
    [[nodiscard]] bool reader_has(std::string_view name) const;

    /// The column for a part of the vectors in `whole`.
    std::uint32_t part_of(std::uint32_t whole, std::string_view part);

    // The columns for the ids and the phases of a row's parts.
    std::uint32_t id_column();
    std::uint32_t phase_column();

private:
    void add_from(const std::vector<std::string>& header);
    std::uint32_t add(std::string_view name);
    void give_role(std::uint32_t index);
    void take_as_entity(std::uint32_t index, std::size_t part);

    const TableOptions& options_;
    GrowingHeader names_;
    std::vector<FileColumn> columns_;
    std::vector<std::uint32_t> from_reader_;
    std::optional<std::uint32_t> key_;
    std::optional<std::uint32_t> phase_;
    bool has_other_lines_ = false;
    std::vector<std::string> entity_names_;
    std::vector<std::optional<std::uint32_t>> entities_;
    bool has_entities_ = false;
};

}  // namespace ticktape
