#include "table/files/trace_source.hpp"

#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"

namespace ticktape {

TraceSource::TraceSource(InputFile file)
    : name_(file.whole()), path_(file.regular_path()), unread_(std::move(file)) {}

void TraceSource::keep() {
    if (can_reopen()) {
        return;
    }
    InputFile pipe = open();
    copy_ = std::make_shared<ScratchFile>(".trace");
    const std::unique_ptr<Sink> sink = open_log(copy_->path(), 0);
    std::uint64_t size = 0;
    for (std::string_view bytes = pipe.peek(1); !bytes.empty(); bytes = pipe.peek(1)) {
        size += bytes.size();
        if (size > limits::spooled_bytes) {
            throw Error(
                name_,
                fmt::format("this has to be read twice, and is past the limit of {} MiB for a pipe",
                            limits::spooled_bytes / limits::mebibyte),
                "write it to a file first");
        }
        sink->write(bytes);
        pipe.skip(bytes.size(), 0);
    }
    sink->finish();
    path_ = copy_->path();
}

InputFile TraceSource::open() {
    InputFile file = std::move(unread());
    unread_.reset();
    return file;
}

InputFile& TraceSource::unread() {
    if (!unread_) {
        assert(can_reopen());
        unread_ = copy_ ? InputFile(name_, file_source(*path_)) : InputFile(*path_);
    }
    return *unread_;
}

TraceSource TraceSource::another() const {
    assert(can_reopen());
    TraceSource other;
    other.name_ = name_;
    other.path_ = path_;
    other.copy_ = copy_;
    return other;
}

}  // namespace ticktape
