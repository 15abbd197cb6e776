// What `record` does: live play, a replay of it at once, and then the replay's file and golden.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "tools/check/check.hpp"

namespace ticktape {

struct RecordRequest {
    std::filesystem::path replay;
    std::string live_command;  ///< By default that of `--exec`.
    CheckOptions options;
    Warn warn;
};

struct RecordResult {
    /// Unless this is `updated`, neither a replay nor a golden has been saved.
    Verdict verdict = Verdict::failed;
    std::string text;  ///< For people, in lines that end with LF.
};

/// No session is lost: its tape stays beside the replay until that is saved. Throws Error.
RecordResult record(const RecordRequest& request);

}  // namespace ticktape
