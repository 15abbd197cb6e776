// What `bench` does: timing one piece of work on some engines, and holding it to a baseline.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/bench/baseline.hpp"

namespace ticktape {

struct BenchRequest {
    std::filesystem::path file;  ///< Empty if there is a `size`.
    std::optional<Point> size;   ///< Of a random grid.
    std::span<const Override> overrides;
    std::vector<std::string> engines{"auto"};
    std::vector<std::string> vectors;  ///< Instruction sets; empty for the processor's best.
    std::uint32_t repeats = 5;
    std::filesystem::path output;    ///< For the results, as CSV or JSON; may be empty.
    std::filesystem::path baseline;  ///< Earlier results; may be empty.
    double threshold = 10;           ///< The percent by which it may be slower than the baseline.
};

struct Slowdown {
    std::string name;  ///< The engine's, or else the work's.
    double percent = 0;
    bool is_past_threshold = false;
};

/// The functions throw Error.
class Bench {
public:
    /// Reads all the files, so that bad input costs no measurement.
    explicit Bench(BenchRequest request);

    /// One measurement for each engine on each instruction set. They are saved too, if that is
    /// asked for.
    std::vector<Measurement> run(std::span<const ModelType> models, const RunHooks& hooks);

    /// Empty without a baseline.
    [[nodiscard]] std::vector<Slowdown> compare(std::span<const Measurement> measurements) const;

private:
    BenchRequest request_;
    Scenario scenario_;
    std::vector<BaselineEntry> baseline_;
    std::unique_ptr<Sink> output_;
};

/// Whether all the measurements ended in one state.
bool engines_agree(std::span<const Measurement> measurements);

// These read what users type, and throw Error.
Point read_grid_size(std::string_view text);
std::vector<std::string> read_engine_list(std::string_view text);
std::vector<std::string> read_vector_list(std::string_view text);
std::uint32_t read_repeats(std::string_view text);
double read_percent(std::string_view text);

}  // namespace ticktape
