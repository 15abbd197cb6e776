// A trace file that survives the death of the run that writes it.
#pragma once

#include <filesystem>
#include <memory>

#include "sim/snapshot/header.hpp"

namespace ticktape {

/// The rows go to NAME.partial, and become NAME at `finish`. Each snapshot records how much of that
/// file was written, so a resumed run cuts it back to there and goes on. Everything throws Error.
class PartialTrace final : public Sink {
public:
    /// `saved` is from the snapshot that the run resumes; empty for a new run.
    PartialTrace(std::filesystem::path path, Digest shape, const TraceProgress& saved);
    PartialTrace(const PartialTrace&) = delete;
    PartialTrace& operator=(const PartialTrace&) = delete;
    ~PartialTrace() override;

    /// NAME.partial.
    static std::filesystem::path partial_path_of(const std::filesystem::path& path) {
        return path.string() + ".partial";
    }

    /// Whether it holds the trace's start already.
    [[nodiscard]] bool continues() const { return continues_; }

    void write(std::string_view bytes) override;

    /// Waits for the disk, and says how much is there.
    TraceProgress secure();

    void finish() override;

private:
    std::filesystem::path path_;
    std::filesystem::path partial_path_;
    FileHandle lock_;
    std::unique_ptr<Sink> partial_;
    TraceProgress progress_;
    bool continues_ = false;
    bool is_finished_ = false;
};

}  // namespace ticktape
