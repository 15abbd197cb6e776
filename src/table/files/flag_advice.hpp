// Finding all the flags that some logs need, so that one refusal can name them.
#pragma once

#include <span>

#include "table/files/trace_source.hpp"

namespace ticktape {

/// `refusal` with every flag that the traces seem to need as its remedy. It stays as it is if they
/// cannot be read again, or nothing is found. With `offers_overlap`, that is among the flags.
Error with_all_flags(const NeedsFlags& refusal, std::span<const TraceSource> sources,
                     const TableOptions& options, bool offers_overlap);

}  // namespace ticktape
