#include "base/io/output_file.hpp"

#include <cerrno>
#include <cstdint>
#include <optional>
#include <system_error>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/io/gzip.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

bool is_gzip_name(const fs::path& path) {
    return equal_ignoring_case(path.extension().string(), ".gz");
}

/// Where the file is or will be. A symbolic link counts as what it leads to, also if that is not
/// there yet.
fs::path target_of(fs::path path, std::error_code& error) {
    constexpr std::int32_t most_links = 40;
    for (std::int32_t links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return fs::weakly_canonical(fs::absolute(path), error);
}

/// Opening the output does not find this out: a rename replaces a read-only file, and the superuser
/// may write to any.
bool is_read_only(const fs::path& path) {
    constexpr fs::perms writing =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return fs::exists(status) &&
           ((status.permissions() & writing) == fs::perms::none || !may_write(path));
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
        removal_.reset();
        fs::rename(temporary_, target_, error);
        if (error) {
            fail(error.message());
        }
        temporary_.clear();
    }

private:
    void open_beside(const fs::path& path) {
        std::error_code error;
        target_ = target_of(path, error);
        if (error) {
            fail(error.message());
        }
        if (is_read_only(target_)) {
            fail("the file is read-only");
        }
        for (std::uint32_t attempt = 0; !file_; ++attempt) {
            const fs::path candidate =
                target_.parent_path() / fmt::format(".ticktape-{}.tmp", attempt);
            file_ = open_file(candidate, "wbx");
            if (file_) {
                temporary_ = candidate;
                removal_.emplace(candidate);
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
    std::optional<RemovedOnInterrupt> removal_;
    FileHandle file_;
};

std::filesystem::path file_behind_output(const std::filesystem::path& path) {
    return path == "-" ? "/dev/stdout" : path;
}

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
    if (a.empty() || b.empty()) {
        return false;
    }
    std::error_code ignored;
    if (fs::exists(a, ignored) || fs::exists(b, ignored)) {
        return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
    }
    const fs::path target = target_of(a, ignored);
    return !target.empty() && target == target_of(b, ignored);
}

FileHandle lock_file(const std::filesystem::path& path) {
    FileHandle file = open_file(path, "ab");
    if (!file) {
        throw Error({path.string()}, "cannot write: " + last_system_error(),
                    "check the path and its permissions");
    }
    return is_locked_by_another(file.get()) ? nullptr : std::move(file);
}

void FilesInUse::add_input(const std::filesystem::path& path) {
    paths_.push_back(path == "-" ? "/dev/stdin" : path);
}

void FilesInUse::require_unused(const std::filesystem::path& path) const {
    for (const std::filesystem::path& used : paths_) {
        if (same_file(file_behind_output(path), used)) {
            throw Error({path == "-" ? "stdout" : path.string()}, "this run already uses that file",
                        "write to another name");
        }
    }
}

void FilesInUse::add_output(const std::filesystem::path& path) {
    require_unused(path);
    if (!is_stream(path)) {
        paths_.push_back(path);
    }
}

void FilesInUse::release(const std::filesystem::path& path) {
    std::erase_if(paths_, [&](const std::filesystem::path& used) { return same_file(path, used); });
}

}  // namespace ticktape
