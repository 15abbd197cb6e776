// What `fuzz` and `reach` say of a search: in a few lines, and on a page with a picture.
#pragma once

#include <string>

#include "tools/search/fuzz_scenario.hpp"

namespace ticktape {

/// One line, without its end.
std::string verdict_of(const FuzzReport& report, const SearchRequest& search);

/// How much the search saw, and how close it came. The lines end with LF.
std::string describe_extent(const FuzzReport& report, const SearchRequest& search);

/// A line for each finding, with its site.
std::string describe_findings(const FuzzReport& report);

/// `doubts` are the command's so far. Throws Error.
std::string search_page(const FuzzReport& report, const SearchRequest& search,
                        const TraceSpace& space, std::span<const Warning> doubts);

}  // namespace ticktape
