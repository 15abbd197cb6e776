#include "tools/run/partial_trace.hpp"

#include <system_error>

#include <ticktape/error.hpp>

#include "base/io/gzip.hpp"
#include "base/io/output_file.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// Whether the file starts with the bytes that `progress` describes. `copy` gets them, if given.
bool starts_with_progress(const fs::path& path, const TraceProgress& progress, Sink* copy) {
    if (!fs::is_regular_file(path)) {
        return false;
    }
    InputFile file(path);
    std::uint64_t crc = 0;
    for (std::uint64_t left = progress.bytes; left > 0;) {
        const std::string_view bytes = file.peek(1).substr(0, left);
        if (bytes.empty()) {
            return false;
        }
        crc = extend_crc(crc, bytes);
        if (copy != nullptr) {
            copy->write(bytes);
        }
        left -= bytes.size();
        file.skip(bytes.size(), 0);
    }
    return crc == progress.crc;
}

}  // namespace

PartialTrace::PartialTrace(fs::path path, Digest shape, const TraceProgress& saved)
    : path_(std::move(path)), partial_path_(partial_path_of(path_)), progress_{0, 0, shape} {
    open_output(path_);  // A file that cannot be written should not cost a long run.
    lock_ = lock_file(partial_path_);
    if (!lock_) {
        throw Error({partial_path_.string()}, "another run is writing this trace",
                    "wait for it, or write to another file");
    }
    const auto has_rows = [this] { return fs::file_size(partial_path_) > 0; };
    if (saved.bytes == 0 && has_rows()) {
        throw Error({partial_path_.string()}, "this holds the rows of a run that did not finish",
                    "pass --resume with that run's snapshot, or remove this file to start again");
    }

    // The run may have died after it had put the whole trace in place.
    if (saved.bytes > 0 && !has_rows() && saved.shape == shape &&
        starts_with_progress(path_, saved, nullptr)) {
        starts_with_progress(path_, saved, open_log(partial_path_, 0).get());
    }
    continues_ = has_rows();
    if (continues_ &&
        (saved.shape != shape || !starts_with_progress(partial_path_, saved, nullptr))) {
        throw Error({partial_path_.string()},
                    saved.shape != shape ? "the snapshot's run wrote other rows or columns"
                                         : "this is not the trace that the snapshot's run wrote",
                    "resume with the same flags, or write to another file");
    }
    if (continues_) {
        progress_ = saved;
    }
    partial_ = open_log(partial_path_, progress_.bytes, Durability::synced);
}

PartialTrace::~PartialTrace() {
    partial_.reset();
    lock_.reset();
    if (is_finished_ || progress_.bytes == 0) {
        std::error_code ignored;
        fs::remove(partial_path_, ignored);
    }
}

void PartialTrace::write(std::string_view bytes) {
    partial_->write(bytes);
    progress_.bytes += bytes.size();
    progress_.crc = extend_crc(progress_.crc, bytes);
}

TraceProgress PartialTrace::secure() {
    partial_->finish();
    return progress_;
}

void PartialTrace::finish() {
    partial_.reset();
    const std::unique_ptr<Sink> whole = open_output(path_, Durability::synced);
    copy_stream(*file_source(partial_path_), *whole);
    whole->finish();
    is_finished_ = true;
}

}  // namespace ticktape
