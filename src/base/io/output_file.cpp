#include "base/io/output_file.hpp"

#include <cerrno>
#include <optional>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/io/gzip.hpp"
#include "base/text.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace ticktape {
namespace {

namespace fs = std::filesystem;

bool is_gzip_name(const fs::path& path) {
    return equal_ignoring_case(path.extension().string(), ".gz");
}

bool sync_to_disk(std::FILE* file) {
#ifdef _WIN32
    return _commit(_fileno(file)) == 0;
#else
    return fsync(fileno(file)) == 0;
#endif
}

class FileSink final : public Sink {
public:
    /// With `kept`, a regular file is cut to that many bytes and written in place.
    FileSink(const fs::path& path, Durability durability, std::optional<std::uint64_t> kept)
        : name_(path == "-" ? "stdout" : path.string()),
          synced_(durability == Durability::synced && !is_stream(path)) {
        if (is_stream(path)) {
            file_ = open_file(path, "ab");
        } else if (kept) {
            std::error_code error;
            fs::resize_file(path, *kept, error);
            if (error && *kept > 0) {
                fail(error.message());
            }
            file_ = open_file(path, *kept > 0 ? "ab" : "wb");
        } else {
            open_beside(path);
        }
        if (!file_) {
            fail(last_system_error());
        }
    }
    FileSink(const FileSink&) = delete;
    FileSink& operator=(const FileSink&) = delete;

    ~FileSink() override {
        file_.reset();
        if (!temporary_.empty()) {
            std::error_code ignored;
            fs::remove(temporary_, ignored);
        }
    }

    /// Callers write in large blocks, and whoever reads a pipe should not wait for the next one.
    void write(std::string_view bytes) override {
        if (!bytes.empty() && (std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1 ||
                               std::fflush(file_.get()) != 0)) {
            fail(last_system_error());
        }
    }

    void finish() override {
        stop_if_interrupted();
        if (synced_ && !sync_to_disk(file_.get())) {
            fail(last_system_error());
        }
        if (temporary_.empty()) {
            return;
        }
        // Network file systems may report a full disk only now.
        if (std::fclose(file_.release()) != 0) {
            fail(last_system_error());
        }
        std::error_code error;
        if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
            fs::permissions(temporary_, old.permissions(), error);
        }
        fs::rename(temporary_, target_, error);
        if (error) {
            fail(error.message());
        }
        temporary_.clear();
    }

private:
    void open_beside(const fs::path& path) {
        // A symbolic link stays a link; the file behind it is replaced.
        std::error_code error;
        target_ = fs::weakly_canonical(path, error);
        if (error) {
            fail(error.message());
        }
        for (std::uint32_t attempt = 0; !file_; ++attempt) {
            const fs::path candidate =
                target_.parent_path() / fmt::format(".ticktape-{}.tmp", attempt);
            file_ = open_file(candidate, "wbx");
            if (file_) {
                temporary_ = candidate;
            } else if (errno != EEXIST) {
                fail(last_system_error());
            }
        }
    }

    [[noreturn]] void fail(const std::string& reason) const {
        throw Error({name_}, "cannot write: " + reason,
                    "check the path, its permissions and the free space");
    }

    std::string name_;
    bool synced_;
    fs::path target_;
    fs::path temporary_;
    FileHandle file_;
};

}  // namespace

std::unique_ptr<Sink> open_output(const fs::path& path, Durability durability) {
    std::unique_ptr<Sink> file = std::make_unique<FileSink>(path, durability, std::nullopt);
    return is_gzip_name(path) ? gzip(std::move(file)) : std::move(file);
}

std::unique_ptr<Sink> open_log(const fs::path& path, std::uint64_t kept, Durability durability) {
    return std::make_unique<FileSink>(path, durability, kept);
}

void write_file(const fs::path& path, std::string_view bytes) {
    const std::unique_ptr<Sink> output = open_output(path);
    output->write(bytes);
    output->finish();
}

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" ||
           path.parent_path() == "/dev/fd" || (fs::exists(status) && !fs::is_regular_file(status));
}

std::string format_extension(const fs::path& path) {
    return to_lower((is_gzip_name(path) ? path.stem() : path).extension().string());
}

bool same_file(const fs::path& a, const fs::path& b) {
    if (a.empty() || b.empty() || is_stream(a) || is_stream(b)) {
        return false;
    }
    std::error_code ignored;
    return fs::equivalent(a, b, ignored) || fs::weakly_canonical(fs::absolute(a), ignored) ==
                                                fs::weakly_canonical(fs::absolute(b), ignored);
}

}  // namespace ticktape
