#include "tools/run/partial_trace.hpp"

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
    : path_(std::move(path)), partial_path_(path_.string() + ".partial"), progress_{0, 0, shape} {
    // The run may have died after it had put the whole trace in place.
    if (saved.bytes > 0 && !fs::exists(partial_path_) && saved.shape == shape &&
        starts_with_progress(path_, saved, nullptr)) {
        const std::unique_ptr<Sink> start = open_output(partial_path_);
        starts_with_progress(path_, saved, start.get());
        start->finish();
    }
    continues_ = saved.bytes > 0 && fs::exists(partial_path_);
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
    fs::remove(partial_path_);
}

}  // namespace ticktape
