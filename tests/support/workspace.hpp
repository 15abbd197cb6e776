// A scratch folder in which a test uses the built program as its user would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ticktape::testing {

struct Outcome {
    int code = 0;
    std::string out;
    std::string err;
};

class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    [[nodiscard]] std::filesystem::path path(std::string_view name) const { return root_ / name; }
    void write(std::string_view name, std::string_view bytes) const;
    [[nodiscard]] std::string read(std::string_view name) const;

    /// The sorted names of the files in the folder.
    [[nodiscard]] std::vector<std::string> files() const;

    /// Runs a shell script in the folder. `ticktape` and `bgolly` are commands in it, `$SOURCE` is
    /// the source tree, `$TOOLS` and `$EXAMPLE` the folders of the tests' and the example's
    /// programs, `$ODD` the program with odd models, and `$GOLLY` Golly's folder of Wireworld
    /// patterns.
    [[nodiscard]] Outcome shell(std::string_view script) const;

    /// The same for a script that has to succeed. Returns its stdout.
    std::string run(std::string_view script) const;  // NOLINT(modernize-use-nodiscard)

    /// The same for a script that has to end with exit code 2. Returns its stderr.
    [[nodiscard]] std::string refusal(std::string_view script) const;

    /// The same for exit code 1. Returns its stdout and then its stderr.
    [[nodiscard]] std::string failure(std::string_view script) const;

    /// The same for a script that has to succeed. Returns its stderr.
    [[nodiscard]] std::string warnings(std::string_view script) const;

private:
    std::filesystem::path root_;
};

/// True under a sanitizer, whose own address space is past any `ulimit -v`. It then tells CTest
/// that the test is skipped.
bool skips_memory_limits();

/// A file in tests/reference.
std::filesystem::path reference(std::string_view name);

/// A pattern that comes with Golly.
std::filesystem::path golly_pattern(std::string_view name);

}  // namespace ticktape::testing
