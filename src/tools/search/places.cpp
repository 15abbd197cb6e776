#include "tools/search/places.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "scene/scene_parts.hpp"
#include "sim/model/state_hash.hpp"
#include "view/vector_names.hpp"

namespace ticktape {
namespace {

/// A word is read as a number from here up to twice this.
constexpr double first_word = 0x1p50;

constexpr double largest_count = 64;

/// A column that changes more often is part of the motion, such as a speed or an animation's frame.
constexpr std::uint64_t least_ticks_per_change = 200;

/// Without a known body, a cell is about as wide as the way of so many ticks.
constexpr std::uint64_t stride_ticks = 8;

/// Saved states take memory, and the ticks since the last one have to be played again.
constexpr std::uint64_t ticks_per_checkpoint = 32;

std::uint64_t with_number(std::uint64_t hash, double number) {
    const double whole = std::isnan(number) ? 0.5 : std::floor(number) + 0.0;
    return scramble(hash + 1) ^ std::bit_cast<std::uint64_t>(whole);
}

bool is_small(double value) {
    return (std::abs(value) <= largest_count && value == std::floor(value)) ||
           (value >= first_word && value < 2 * first_word);
}

double number_in(const Column& column) {
    if (!column.read_verbatim) {
        return number_of(column.read()).nearest;
    }
    const std::string_view text = column.read_verbatim();
    if (const std::optional<Number> number = parse_printed(text, column.kind)) {
        return number->nearest;
    }
    const auto word = static_cast<std::uint64_t>(digest_of(text));
    return text.empty() ? no_number : first_word + static_cast<double>(word >> 16);
}

/// A coordinate as a binary32, which it may be too large for.
float narrowed(double number) {
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(number, -largest, largest));
}

bool names_footing(std::string_view name) {
    constexpr std::array globs = {"*grounded", "*onground", "*on_ground", "*onfloor", "*on_floor"};
    return std::ranges::any_of(globs, [&](const char* glob) { return matches_glob(glob, name); });
}

/// The greatest power of two that is at most `length`.
double power_below(double length) {
    return std::ldexp(1.0, std::ilogb(length));
}

/// A log has only the columns that its run came to print, so a missing one is always empty.
Column column_named(Subject& subject, const std::string& name) {
    if (subject.has_own(name)) {
        const std::vector<Column> found = subject.select(name);
        if (const Column* const column = find_named(found, name)) {
            subject.will_read(*column);
            return *column;
        }
    }
    return {.name = name, .meaning = "", .read = [] { return Absent{}; }};
}

}  // namespace

std::vector<Expression> read_places(std::string_view list) {
    std::vector<Expression> expressions;
    std::int64_t depth = 0;
    std::size_t begin = 0;
    for (std::size_t end = 0; end <= list.size(); ++end) {
        if (end == list.size() || (list[end] == ',' && depth == 0)) {
            expressions.emplace_back(list.substr(begin, end - begin), Location{"--places"});
            begin = end + 1;
        } else if (list[end] == '(' || list[end] == ')') {
            depth += list[end] == '(' ? 1 : -1;
        }
    }
    return expressions;
}

std::uint64_t PlaceRules::cell_of(const math::Vec3& at, double times) const {
    // Ground goes on without end, and must not draw the search away from the level.
    constexpr double cells_per_ring = 8;
    const math::Vec3d point = at.cast<double>();
    double width = cell * times;
    if (level) {
        const double outside = (level->min - point).cwiseMax(point - level->max).maxCoeff();
        width *= outside > 0 ? power_below(1 + outside / (cells_per_ring * cell)) : 1;
    }
    auto hash = std::bit_cast<std::uint64_t>(width);
    for (const double part : point) {
        // Floors are often at whole numbers, and a body on one is a rounding above or below.
        constexpr double offset = 1.0 / 64;
        hash = with_number(hash, part / width + offset);
    }
    return scramble(hash);
}

std::string PlaceRules::text() const {
    constexpr std::size_t most_names = 8;
    std::vector<std::string> names;
    for (const Expression& expression : given) {
        names.push_back(expression.text());
    }
    if (given.empty() && !position.empty()) {
        names.push_back(fmt::format("{} in cells of {}", fmt::join(position, " "), cell));
    }
    names.insert(names.end(), traits.begin(), traits.end());
    return list_some(std::move(names), most_names);
}

PlayerCells::PlayerCells(Subject& subject, std::vector<Column> columns, std::size_t position)
    : subject_(subject),
      columns_(std::move(columns)),
      position_(position),
      values_(columns_.size(), no_number) {}

std::span<const double> PlayerCells::read() {
    if (!subject_.has_entities()) {
        read_row();
        return values_;
    }
    if (player_.empty() && position_ < columns_.size()) {
        find_player();
    }
    for (std::size_t row = 0, rows = subject_.count_rows(); row < rows; ++row) {
        if (const std::string_view entity = subject_.show_row(row);
            entity.empty() || entity == player_) {
            read_row();
        }
    }
    return values_;
}

/// The player is the entity that is named so, or else the first that has a position.
void PlayerCells::find_player() {
    for (std::size_t row = 0, rows = subject_.count_rows(); row < rows; ++row) {
        const std::string_view entity = subject_.show_row(row);
        if (std::isnan(number_in(columns_[position_]))) {
            continue;
        }
        const bool is_named = matches_glob("*player*", entity) || matches_glob("*hero*", entity);
        if (player_.empty() || is_named) {
            player_ = entity;
        }
        if (is_named) {
            return;
        }
    }
}

void PlayerCells::read_row() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (const double value = number_in(columns_[i]); !std::isnan(value)) {
            values_[i] = value;
        }
    }
}

PlaceSurvey::PlaceSurvey(Subject& subject, const Definitions& definitions, const TraceSpace& space)
    : can_save_(subject.checkpoint().has_value()) {
    if (subject.grid() != nullptr || !subject.has_own("*")) {
        return;  // Nothing moves about in a grid, and it must be free to leap.
    }
    std::vector<Column> columns;
    std::vector<FrameColumn> names;
    for (Column& column : subject.select("*")) {
        const bool is_plain = column.kind == ColumnKind::number ||
                              column.kind == ColumnKind::flag ||
                              (column.kind == ColumnKind::text && column.read_verbatim);
        const bool is_wanted =
            !space.path.empty() || find_derived(definitions, column.name) == nullptr;
        if (is_plain && is_wanted && !column.names_entity && !column.needs_full_name &&
            columns.size() < limits::played_columns) {
            subject.will_read(column);
            names.push_back({.name = column.name});
            const bool is_real =
                !column.read_verbatim && std::holds_alternative<float>(column.read());
            notes_.push_back({column.name, no_number, no_number, 0, !is_real});
            columns.push_back(std::move(column));
        }
    }
    parts_ = find_position(names, space.path);
    for (const std::size_t part : parts_) {
        position_.push_back(notes_[part].name);
    }
    cells_.emplace(subject, std::move(columns), parts_.empty() ? SIZE_MAX : parts_.front());
}

std::uint64_t PlaceSurvey::next_tick(std::uint64_t tick) const {
    return cells_ ? tick + 1 : forever;
}

void PlaceSurvey::see(std::uint64_t /*tick*/) {
    constexpr std::size_t most_strides = 10'000;
    if (!cells_) {
        return;
    }
    const std::span<const double> values = cells_->read();
    for (std::size_t i = 0; i < values.size(); ++i) {
        ColumnNotes& notes = notes_[i];
        if (!std::isnan(values[i])) {
            notes.changes += !std::isnan(notes.first) && notes.last != values[i] ? 1U : 0U;
            notes.first = std::isnan(notes.first) ? values[i] : notes.first;
            notes.last = values[i];
            notes.is_small = notes.is_small && is_small(values[i]);
            notes.was_set = notes.was_set || values[i] == 1;
        }
    }
    math::Vec3 position(0, 0, 0);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        position[static_cast<Eigen::Index>(part)] = narrowed(values[parts_[part]]);
    }
    if (ticks_++ % stride_ticks == 0 && position.allFinite()) {
        const float stride = (position - stride_start_).cwiseAbs().maxCoeff();
        if (start_ && std::isnormal(stride) && strides_.size() < most_strides) {
            strides_.push_back(stride);
        }
        start_ = start_.value_or(position);
        stride_start_ = position;
    }
}

void PlaceSurvey::add(const PlaceSurvey& other) {
    for (const ColumnNotes& more : other.notes_) {
        const auto notes = std::ranges::find(notes_, more.name, &ColumnNotes::name);
        if (notes == notes_.end()) {
            notes_.push_back(more);
            continue;
        }
        // What differs from the start is a label of the run, such as its seed or the time of day.
        const bool starts_alike =
            std::isnan(notes->first + more.first) || notes->first == more.first;
        notes->is_small = notes->is_small && more.is_small && starts_alike;
        notes->was_set = notes->was_set || more.was_set;
        notes->changes += more.changes;
    }
    position_ = position_.empty() ? other.position_ : position_;
    ticks_ += other.ticks_;
    strides_.insert(strides_.end(), other.strides_.begin(), other.strides_.end());
}

double PlaceSurvey::usual_stride() const {
    std::vector<float> strides = strides_;
    std::ranges::sort(strides);
    return strides.empty() ? 1 : strides[strides.size() / 2];
}

PlaceRules PlaceSurvey::rules(std::span<const Expression> given, UpAxis up,
                              const Scenario* of_model, std::span<const ModelType> models) const {
    PlaceRules rules{position_, {}, "", given};
    rules.player = cells_ ? cells_->player() : "";
    for (const ColumnNotes& notes : notes_) {
        const auto reads_it = [&](const Expression& expression) {
            return expression.text().find(notes.name) != std::string::npos;
        };
        if (names_footing(notes.name)) {
            const bool counts = notes.was_set && std::ranges::none_of(given, reads_it);
            rules.footing = counts && rules.footing.empty() ? notes.name : rules.footing;
        } else if (given.empty() && notes.is_small && !stem_of(notes.name, "xyzw") &&
                   std::ranges::count(position_, notes.name) == 0 &&
                   notes.changes * least_ticks_per_change <= ticks_) {
            rules.traits.push_back(notes.name);
        }
    }
    rules.up =
        up == UpAxis::z ? math::Vec3(0, 0, 1) : math::Vec3(0, up == UpAxis::y ? 1.0F : -1.0F, 0);
    const StageOptions stage =
        of_model != nullptr ? stage_of(*of_model, models, {}) : StageOptions{};
    const double radius = stage.appearance.body_radius;
    constexpr double radii_in_cell = 3;
    rules.cell = power_below(radius > 0 ? radii_in_cell * radius : usual_stride());
    if (of_model != nullptr && model_of(*of_model, models)->takes_scene && start_) {
        rules.level = {start_->cast<double>(), start_->cast<double>()};
        if (stage.scene != nullptr) {
            rules.level =
                rules.level->with(SceneParts::bounds(*stage.scene).value_or(*rules.level));
        }
    }
    return rules;
}

Tracker::Tracker(Subject& subject, const Definitions& definitions, const PlaceRules& rules,
                 std::uint64_t first, bool saves_states)
    : subject_(subject), rules_(rules), first_(first), saves_states_(saves_states) {
    // The cells are the position's, then the footing, and then the traits.
    std::vector<Column> columns;
    columns.reserve(rules.position.size() + 1 + rules.traits.size());
    for (const std::string& name : rules.position) {
        columns.push_back(column_named(subject, name));
    }
    columns.push_back(rules.footing.empty()
                          ? Column{.name = "", .meaning = "", .read = [] { return 1.0; }}
                          : column_named(subject, rules.footing));
    for (const std::string& name : rules.traits) {
        columns.push_back(column_named(subject, name));
    }
    compile_given(definitions, columns);
    cells_.emplace(subject, std::move(columns), rules.position.empty() ? SIZE_MAX : 0);
}

/// A bare column joins `columns`, since it may have words, which are no numbers to an expression.
void Tracker::compile_given(const Definitions& definitions, std::vector<Column>& columns) {
    std::optional<RowCompiler> compiler;
    for (const Expression& expression : rules_.given) {
        const Term& term = expression.root();
        const bool is_own = term.kind == Term::Kind::name && subject_.has_own(term.text);
        if (is_own && subject_.select(term.text).size() == 1 &&
            subject_.select(term.text).front().kind == ColumnKind::text) {
            columns.push_back(column_named(subject_, term.text));
            continue;
        }
        if (!compiler) {
            compiler.emplace(block_.emplace(subject_, 1), subject_, definitions);
        }
        const Operand operand = compiler->compile(whole_of(expression));
        slots_.insert(slots_.end(), operand.slots.begin(), operand.slots.end());
    }
    if (compiler) {
        footprint_ = compiler->take_footprint();
    }
}

std::uint64_t Tracker::next_tick(std::uint64_t tick) const {
    if (rules_.tells_anything()) {
        return tick + 1;
    }
    return saves_states_ ? tick - tick % ticks_per_checkpoint + ticks_per_checkpoint : forever;
}

void Tracker::see(std::uint64_t tick) {
    const std::span<const double> values = cells_->read();
    const std::uint64_t computed = given_place(tick);
    if (tick < first_) {
        return;
    }
    if (saves_states_ && tick > first_ && tick % ticks_per_checkpoint == 0) {
        if (std::optional<Checkpoint> checkpoint = subject_.checkpoint()) {
            checkpoints.push_back(std::move(*checkpoint));
        }
    }
    const std::size_t parts = rules_.position.size();
    Visit visit{.tick = tick, .stands = values[parts] != 0};
    for (std::size_t part = 0; part < parts; ++part) {
        visit.position[static_cast<Eigen::Index>(part)] = narrowed(values[part]);
    }
    for (const double value : values.subspan(parts + 1)) {
        const bool counts = is_small(value) || !rules_.given.empty();
        visit.traits = with_number(visit.traits, counts ? value : no_number);
    }
    visit.place =
        scramble(visit.traits) ^ (rules_.given.empty() ? rules_.cell_of(visit.position) : computed);
    const bool is_new = visits.empty() || visits.back().place != visit.place ||
                        visits.back().stands != visit.stands;
    if (is_new && visit.position.allFinite()) {
        visits.push_back(visit);
    }
}

std::uint64_t Tracker::given_place(std::uint64_t tick) {
    std::uint64_t hash = 0;
    if (!block_) {
        return hash;
    }
    block_->clear();
    block_->add_tick(tick);
    block_->compute();
    for (std::size_t row = 0; row < block_->rows(); ++row) {
        for (const Slot slot : slots_) {
            hash = footprint_.covers(*block_, row) ? with_number(hash, (*block_)[slot][row]) : hash;
        }
    }
    return scramble(hash);
}

}  // namespace ticktape
