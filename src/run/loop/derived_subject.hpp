// A subject with the columns that a scenario derives from its own.
#pragma once

#include <memory>

#include "run/loop/subject.hpp"

namespace ticktape {

/// Gives `subject` itself if the scenario derives no column. `scenario` must outlive the result.
/// Throws Error.
std::unique_ptr<Subject> with_derived_columns(std::unique_ptr<Subject> subject,
                                              const Scenario& scenario);

}  // namespace ticktape
