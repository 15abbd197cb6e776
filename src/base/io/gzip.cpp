#include "base/io/gzip.hpp"

#define ZLIB_CONST
#include <algorithm>
#include <array>
#include <new>
#include <span>

#include <zlib.h>

#include <ticktape/error.hpp>

namespace ticktape {
namespace {

constexpr std::size_t gzip_block = std::size_t{1} << 16;
constexpr int window_bits = MAX_WBITS + 16;  // Adding 16 selects the gzip wrapper.

class GunzipSource final : public Source {
public:
    explicit GunzipSource(std::unique_ptr<Source> packed) : packed_(std::move(packed)) {
        if (inflateInit2(&stream_, window_bits) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    GunzipSource(const GunzipSource&) = delete;
    GunzipSource& operator=(const GunzipSource&) = delete;
    ~GunzipSource() override { inflateEnd(&stream_); }

    /// Fills the whole buffer if it can. Damage to a small file is then reported as that, before a
    /// parser can complain of the wrong bytes.
    std::size_t read(std::span<char> buffer) override {
        const auto room = static_cast<uInt>(std::min<std::size_t>(buffer.size(), UINT32_MAX));
        stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream_.avail_out = room;
        while (stream_.avail_out > 0 && !has_ended_) {
            inflate_more();
        }
        return room - stream_.avail_out;
    }

private:
    void inflate_more() {
        buffer_input(1);
        switch (inflate(&stream_, Z_NO_FLUSH)) {
            case Z_OK: break;
            case Z_STREAM_END: look_for_next_member(); break;
            case Z_MEM_ERROR: throw std::bad_alloc();
            case Z_BUF_ERROR:
                throw Error("the gzip data is cut short", "copy or compress the file again");
            default: throw Error("the gzip data is damaged", "copy or compress the file again");
        }
    }

    /// A member that is cut after its first byte still counts as one, and so is an error.
    void look_for_next_member() {
        const std::string_view next = buffer_input(gzip_magic.size()).substr(0, gzip_magic.size());
        has_ended_ = next.empty() || !gzip_magic.starts_with(next);
        inflateReset(&stream_);
        // A source may learn only at its end that it has failed, as a program's output does.
        while (has_ended_ && packed_->read(block_) > 0) {
        }
    }

    /// The compressed bytes that zlib has not used yet: at least `least`, or all that are left.
    std::string_view buffer_input(std::size_t least) {
        std::string_view unused(reinterpret_cast<const char*>(stream_.next_in), stream_.avail_in);
        for (std::size_t count = 1; unused.size() < least && count > 0;) {
            std::char_traits<char>::move(block_.data(), unused.data(), unused.size());
            count = packed_->read(std::span(block_).subspan(unused.size()));
            unused = {block_.data(), unused.size() + count};
            stream_.next_in = reinterpret_cast<const Bytef*>(unused.data());
            stream_.avail_in = static_cast<uInt>(unused.size());
        }
        return unused;
    }

    std::unique_ptr<Source> packed_;
    z_stream stream_{};
    bool has_ended_ = false;
    std::array<char, gzip_block> block_{};
};

class GzipSink final : public Sink {
public:
    explicit GzipSink(std::unique_ptr<Sink> packed) : packed_(std::move(packed)) {
        constexpr int memory_level = 8;
        if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_bits, memory_level,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    GzipSink(const GzipSink&) = delete;
    GzipSink& operator=(const GzipSink&) = delete;
    ~GzipSink() override { deflateEnd(&stream_); }

    void write(std::string_view bytes) override {
        for (std::size_t done = 0; done < bytes.size(); done += gzip_block) {
            compress(bytes.substr(done, gzip_block), Z_NO_FLUSH);
        }
    }

    void finish() override {
        compress({}, Z_FINISH);
        packed_->finish();
    }

private:
    void compress(std::string_view bytes, int flush) {
        stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream_.avail_in = static_cast<uInt>(bytes.size());
        do {
            stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
            stream_.avail_out = gzip_block;
            deflate(&stream_, flush);
            packed_->write({block_.data(), gzip_block - stream_.avail_out});
        } while (stream_.avail_out == 0);
    }

    std::unique_ptr<Sink> packed_;
    z_stream stream_{};
    std::array<char, gzip_block> block_{};
};

}  // namespace

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> packed) {
    return std::make_unique<GunzipSource>(std::move(packed));
}

std::unique_ptr<Sink> gzip(std::unique_ptr<Sink> packed) {
    return std::make_unique<GzipSink>(std::move(packed));
}

std::uint64_t extend_crc(std::uint64_t crc, std::string_view bytes) {
    return bytes.empty() ? crc
                         : crc32_z(static_cast<uLong>(crc),
                                   reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace ticktape
