#include "support/workspace.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <sys/wait.h>

namespace ticktape::testing {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const fs::path& path) {
    std::string word = "'";
    for (const char c : path.string()) {
        word += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return word + "'";
}

Outcome expecting(int code, Outcome outcome, std::string_view script) {
    if (outcome.code != code) {
        throw std::runtime_error(fmt::format("`{}` ended with {} and not {}:\n{}{}", script,
                                             outcome.code, code, outcome.out.substr(0, 2000),
                                             outcome.err));
    }
    return outcome;
}

}  // namespace

Workspace::Workspace() {
    std::string name = (fs::temp_directory_path() / "ticktape-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make a scratch folder");
    }
    root_ = fs::path(name) / "work";
    fs::create_directory(root_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    fs::remove_all(root_.parent_path(), ignored);
}

void Workspace::write(std::string_view name, std::string_view bytes) const {
    fs::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Workspace::read(std::string_view name) const {
    const std::ifstream file(path(name), std::ios::binary);
    if (!file) {
        throw std::runtime_error(fmt::format("there is no file {}", name));
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

std::vector<std::string> Workspace::files() const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_)) {
        names.push_back(entry.path().filename().string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

Outcome Workspace::shell(std::string_view script) const {
    write("../script",
          fmt::format(
              "unset GITHUB_ACTIONS\ncd {}\nPATH={}:$PATH\nSOURCE={}\nGOLLY={}\nTOOLS={}\n"
              "EXAMPLE=$TOOLS/platformer\nODD=$TOOLS/ticktape_odd_models\n"
              "bgolly() {{ command {} -a RuleLoader -s {} -q -q \"$@\" >/dev/null; }}\n{}\n",
              for_shell(root_), for_shell(fs::path(TICKTAPE_PROGRAM).parent_path()),
              for_shell(TICKTAPE_SOURCE), for_shell(golly_pattern("")), for_shell(TICKTAPE_TOOLS),
              for_shell(TICKTAPE_BGOLLY), for_shell(TICKTAPE_GOLLY_DATA "/Rules/"), script));
    const std::string command =
        fmt::format("cd {} && bash -e -o pipefail script </dev/null >out 2>err",
                    for_shell(root_.parent_path()));
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor,concurrency-mt-unsafe)
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

std::string Workspace::run(std::string_view script) const {
    return expecting(0, shell(script), script).out;
}

std::string Workspace::refusal(std::string_view script) const {
    return expecting(2, shell(script), script).err;
}

std::string Workspace::failure(std::string_view script) const {
    const Outcome outcome = expecting(1, shell(script), script);
    return outcome.out + outcome.err;
}

std::string Workspace::warnings(std::string_view script) const {
    return expecting(0, shell(script), script).err;
}

bool skips_memory_limits() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    fmt::print("Skipped under a sanitizer.\n");
    return true;
#else
    return false;
#endif
}

fs::path reference(std::string_view name) {
    return fs::path(TICKTAPE_SOURCE) / "tests" / "reference" / name;
}

fs::path golly_pattern(std::string_view name) {
    return fs::path(TICKTAPE_GOLLY_DATA) / "Patterns" / "WireWorld" / name;
}

}  // namespace ticktape::testing
