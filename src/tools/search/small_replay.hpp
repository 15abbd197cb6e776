// How `fuzz` and `shrink` both end: in a small replay that fails.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "tools/search/search_request.hpp"
#include "tools/search/shrink.hpp"

namespace ticktape {

struct SmallReplay {
    Shrunk shrunk;
    std::uint64_t original_ticks = 0;  ///< The input's length before it was shrunk.
    std::string text;                  ///< The replay, as TOML.
    std::filesystem::path golden;      ///< Where the rival's trace went, if one was written.
};

/// Shrinks `finding`. Unless the replay goes to stdout, its file has the best so far from the
/// start. Throws Error.
SmallReplay make_small_replay(const SearchRequest& request, const Scenario& scenario,
                              const FailureFinder& finder, const Finding& finding);

/// The replay of a finding as it is, as TOML. Throws Error.
std::string replay_of(const Finding& finding, const SearchRequest& request,
                      const Scenario& scenario, const FailureFinder& finder);

/// What `shrink` does: makes a small replay of the request's own recording. Throws Error.
SmallReplay shrink_recording(const SearchRequest& request);

bool is_of_measure(const Expectation& expectation, const Scenario& scenario);

/// Whether other input might not meet the expectation, or never put it to the test.
bool needs_its_own_input(const Expectation& expectation, const Scenario& scenario);

/// Throws Error if the run was only too short for an expectation, which is no bug of the model's.
void require_reached(const Failure& failure, const Scenario& scenario);

}  // namespace ticktape
