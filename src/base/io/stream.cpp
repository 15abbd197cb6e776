#include "base/io/stream.hpp"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/platform/system.hpp"

namespace ticktape {
namespace {

class FileSource final : public Source {
public:
    explicit FileSource(FileHandle file) : file_(std::move(file)) {}

    std::size_t read(std::span<char> buffer) override {
        const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file_.get());
        if (std::ferror(file_.get()) != 0) {
            throw Error("cannot read: " + last_system_error(), "name a readable file");
        }
        return count;
    }

private:
    FileHandle file_;
};

class BorrowedSource final : public Source {
public:
    explicit BorrowedSource(Source& source) : source_(source) {}

    std::size_t read(std::span<char> buffer) override { return source_.read(buffer); }

private:
    Source& source_;
};

class PrefixedSource final : public Source {
public:
    PrefixedSource(std::string first, std::unique_ptr<Source> rest)
        : first_(std::move(first)), rest_(std::move(rest)) {}

    std::size_t read(std::span<char> buffer) override {
        if (used_ == first_.size()) {
            return rest_ ? rest_->read(buffer) : 0;
        }
        const std::size_t count = first_.copy(buffer.data(), buffer.size(), used_);
        used_ += count;
        return count;
    }

private:
    std::string first_;
    std::size_t used_ = 0;
    std::unique_ptr<Source> rest_;
};

}  // namespace

void FileCloser::operator()(std::FILE* file) const {
    if (file != stdin && file != stdout && file != stderr) {
        static_cast<void>(std::fclose(file));
    }
}

FileHandle open_file(const std::filesystem::path& path, const char* mode) {
    if (path != "-") {
        return FileHandle(open_c_stream(path, mode));
    }
    std::FILE* const standard = mode[0] == 'r' ? stdin : stdout;
    use_binary_mode(standard);
    return FileHandle(standard);
}

std::string last_system_error() {
    stop_if_interrupted();
    return std::generic_category().message(errno);
}

void copy_stream(Source& source, Sink& sink) {
    std::string block(std::size_t{1} << 16, '\0');
    while (const std::size_t count = source.read(block)) {
        sink.write({block.data(), count});
    }
}

std::unique_ptr<Source> borrow(Source& source) {
    return std::make_unique<BorrowedSource>(source);
}

std::unique_ptr<Source> text_source(std::string text) {
    return prepend(std::move(text), nullptr);
}

std::unique_ptr<Source> file_source(const std::filesystem::path& path) {
    FileHandle file = open_file(path, "rb");
    if (!file) {
        const std::string reason = last_system_error();
        throw Error({path.string()}, "cannot open: " + reason, "check the path");
    }
    if (file.get() != stdin) {
        // Callers read large blocks, which a buffer would split into two calls to the system.
        static_cast<void>(std::setvbuf(file.get(), nullptr, _IONBF, 0));
    }
    return std::make_unique<FileSource>(std::move(file));
}

std::string bytes_of_file(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

std::unique_ptr<Source> prepend(std::string first, std::unique_ptr<Source> rest) {
    return std::make_unique<PrefixedSource>(std::move(first), std::move(rest));
}

}  // namespace ticktape
