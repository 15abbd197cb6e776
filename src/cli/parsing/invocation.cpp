#include "cli/parsing/invocation.hpp"

#include <cassert>
#include <utility>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/platform/cores.hpp"
#include "base/text.hpp"
#include "cli/output/console.hpp"

namespace ticktape {

Invocation::Invocation(std::string program, std::span<const ModelType> models,
                       std::span<const Argument> arguments, Values values)
    : program_(std::move(program)), models_(models), values_(std::move(values)) {
    for (const Argument& argument : arguments) {
        if (argument.option == nullptr) {
            continue;
        }
        for (const std::string& text : this->values(argument.name)) {
            overrides_.push_back({argument.option, text});
        }
    }
}

std::span<const std::string> Invocation::values(std::string_view name) const {
    const auto found = values_.find(name);
    assert(found != values_.end() && "the command has not declared that argument");
    return found->second;
}

std::string Invocation::value(std::string_view name, std::string_view otherwise) const {
    return has(name) ? values(name).back() : std::string(otherwise);
}

std::optional<std::uint64_t> Invocation::count(std::string_view name, std::string_view what) const {
    return read(name, [what](std::string_view text) { return read_count(text, what, 1); });
}

std::vector<std::string> Invocation::list(std::string_view name) const {
    std::vector<std::string> all;
    for (const std::string& text : values(name)) {
        const std::vector<std::string_view> parts = split(text, ',');
        all.insert(all.end(), parts.begin(), parts.end());
    }
    return all;
}

void Invocation::refuse(std::initializer_list<std::string_view> flags,
                        std::string_view cause) const {
    for (const std::string_view flag : flags) {
        if (has(flag)) {
            throw Error({std::string(flag)}, cause, "leave it out");
        }
    }
}

std::uint32_t Invocation::jobs() const {
    return read("-j,--jobs", read_thread_count).value_or(available_cores());
}

DiffOptions Invocation::comparison() const {
    if (has("--float32") && has("--float64")) {
        throw Error("--float32 and --float64 contradict each other", "pass one");
    }
    DiffOptions options;
    if (has("--float32")) {
        options.precision = Precision::binary32;
    } else if (has("--float64")) {
        options.precision = Precision::binary64;
    }
    const auto read_ulps = [](std::string_view text) {
        return read_count(text, "the number of ULPs");
    };
    options.tolerance = {read("--abs", read_margin).value_or(0),
                         read("--rel", read_margin).value_or(0),
                         read("--ulp", read_ulps).value_or(0)};
    warn_if_boundless(options.tolerance, {"--rel"}, print_warning);
    const Location flag{"--tolerance"};
    for (const std::string& text : values(flag.source)) {
        options.column_tolerances.push_back(
            blame(flag, [&] { return read_column_tolerance(text, flag); }));
        warn_if_boundless(options.column_tolerances.back().tolerance, flag, print_warning);
    }
    options.ignored = list("--ignore");
    return options;
}

}  // namespace ticktape
