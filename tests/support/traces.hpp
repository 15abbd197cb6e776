// Traces as numbers. The C library parses them, so that no test leans on ticktape's own `diff`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ticktape::testing {

struct Trace {
    std::vector<std::string> columns;
    std::vector<std::vector<float>> rows;

    [[nodiscard]] float at(std::size_t row, std::string_view column) const;
};

Trace parse_trace(std::string_view text);

/// The file may be gzipped.
Trace load_trace(const std::filesystem::path& path);

/// Where two traces first differ in any bit; empty if they do not.
std::string first_mismatch(const Trace& actual, const Trace& wanted);

}  // namespace ticktape::testing
