#include "cli/parsing/invocation.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/platform/resources.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::string heading_of(OptionGroup group) {
    switch (group) {
        case OptionGroup::model:
        case OptionGroup::scene: return "Model";
        case OptionGroup::program: return "Outside program";
        case OptionGroup::recording:
        case OptionGroup::length: return "Input";
        case OptionGroup::rows:
        case OptionGroup::table:
        case OptionGroup::derived:
        case OptionGroup::columns: return "Trace";
        case OptionGroup::pattern:
        case OptionGroup::circuit:
        case OptionGroup::engine: return "Wireworld";
        case OptionGroup::measures:
        case OptionGroup::criteria: return "Criteria";
        case OptionGroup::rotations: return "Comparison";
        case OptionGroup::resume: return "Snapshots";
        case OptionGroup::doubts: return "Doubts";
    }

    return "";
}

Arity arity_of(const ScenarioOption& option) {
    if (option.type == ValueType::flag) {
        return Arity::none;
    }
    const bool adds_up = option.type == ValueType::list || option.type == ValueType::regex ||
                         option.type == ValueType::rule;
    return option.is_table() || adds_up ? Arity::any : Arity::optional;
}

}  // namespace

ArgumentList& ArgumentList::with_own(const std::vector<Argument>& more) {
    arguments_.insert(arguments_.end(), more.begin(), more.end());
    return *this;
}

ArgumentList& ArgumentList::with(std::initializer_list<OptionGroup> groups, Use use) {
    for (const ScenarioOption& option : scenario_options()) {
        if (std::ranges::count(groups, option.group) > 0) {
            add(option, use);
        }
    }
    return *this;
}

ArgumentList& ArgumentList::with_other_groups() {
    for (const ScenarioOption& option : scenario_options()) {
        add(option, Use::applies);
    }
    return *this;
}

ArgumentList& ArgumentList::with_tolerances() {
    const auto flags = std::to_array<Argument>({
        {"--abs", Arity::optional, "X", "Accept numbers that are up to X apart"},
        {"--rel", Arity::optional, "X", "Accept numbers that are up to X times the larger apart"},
        {"--ulp", Arity::optional, "N", "Accept reals that are up to N steps apart"},
        {"--tolerance", Arity::any, "GLOB=LIMIT",
         "For some columns, in place of those: 1e-4, 2ulp or 1e-6rel"},
        {"--ignore", Arity::any, "LIST", "Leave out these columns"},
        {"--float32", Arity::none, "", "Round every real to binary32 first"},
        {"--float64", Arity::none, "", "Take every real as binary64"},
    });
    for (const Argument& flag : flags) {
        arguments_.emplace_back(flag).heading = "Comparison";
    }
    return *this;
}

std::vector<Argument> ArgumentList::done() {
    const auto place = [](const Argument& argument) {
        return argument.option == nullptr ? -1 : argument.option - scenario_options().data();
    };
    std::ranges::stable_sort(arguments_, {}, place);
    return std::move(arguments_);
}

void ArgumentList::add(const ScenarioOption& option, Use use) {
    const std::string name = fmt::format("--{}", option.flag);
    if (!option.flag.empty() && find_named(arguments_, name) == nullptr) {
        arguments_.push_back({name, arity_of(option), std::string(option.value_name),
                              std::string(option.help), option.type, heading_of(option.group),
                              &option, use});
    }
}

Argument json_flag() {
    return {"--json", Arity::none, "", "Report as JSON"};
}

Argument jobs_flag() {
    return {"-j,--jobs", Arity::optional, "N",
            "How many to run at once (default: one for each core)"};
}

Argument varied_flag(std::string help) {
    return {"--vary", Arity::any, "NAME=A,B|FIRST:LAST:STEP", std::move(help)};
}

Argument input_flag(std::string name, std::string help) {
    return {std::move(name), Arity::optional, "FILE", std::move(help), ValueType::input_file};
}

Argument output_flag(std::string name, std::string help) {
    return {std::move(name), Arity::optional, "FILE", std::move(help), ValueType::output_file};
}

Invocation::Invocation(std::string program, std::span<const ModelType> models,
                       std::span<const Argument> arguments, Values values, Project project,
                       bool gives_verdict)
    : program_(std::move(program)),
      models_(models),
      values_(std::move(values)),
      project_(std::move(project)) {
    std::ranges::copy_if(project_.defaults, std::back_inserter(overrides_),
                         [&](const Override& given) { return takes_default(given, arguments); });
    for (const Argument& argument : arguments) {
        if (argument.option == nullptr) {
            continue;
        }
        for (const std::string& text : this->values(argument.name)) {
            overrides_.push_back({argument.option, text});
        }
    }
    Doubts allowed;
    for (const Override& given : overrides_) {
        if (given.option->group == OptionGroup::doubts) {
            blame(given.where(), [&] { add_doubts(allowed, given.text); });
        }
    }
    log_.emplace(allowed, gives_verdict);
    for (const Argument& argument : arguments) {
        doubt_repeated_flag(argument);
    }
}

bool Invocation::takes_default(const Override& given, std::span<const Argument> arguments) const {
    if (given.option->flag == "exec") {
        const Argument* const flag = find_named(arguments, "--exec");
        return flag != nullptr && flag->is_listed();
    }
    // A tolerance for some columns would take the place of these flags, which override it.
    const bool has_general_tolerance =
        values_.contains("--abs") && (has("--abs") || has("--rel") || has("--ulp"));
    return given.option->replay_key != "tolerance" || !has_general_tolerance;
}

/// The last value counts: of a flag that takes one, and for each key of a table such as `--set`.
void Invocation::doubt_repeated_flag(const Argument& argument) const {
    const bool takes_one = argument.arity == Arity::optional || argument.arity == Arity::required;
    if (!takes_one && argument.type != ValueType::table) {
        return;
    }
    std::map<std::string_view, std::string_view> latest;
    for (const std::string_view value : values(argument.name)) {
        const std::string_view key = takes_one ? "" : trim(value.substr(0, value.find('=')));
        const std::string_view dropped =
            std::exchange(latest.try_emplace(key, value).first->second, value);
        if (dropped == value) {
            continue;
        }
        if (argument.name.ends_with("-exec")) {
            throw Error({argument.name}, "it is given twice, and only one program can be run",
                        "give it once");
        }
        warn().doubt(Doubt::unused_flag, {argument.name},
                     fmt::format("{} is dropped for the later {}", quote(dropped), quote(value)));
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
    doubt_if_boundless(options.tolerance, {"--rel"}, warn());
    const Location flag{"--tolerance"};
    for (const std::string& text : values(flag.source)) {
        options.column_tolerances.push_back(
            blame(flag, [&] { return read_column_tolerance(text, flag); }));
        doubt_if_boundless(options.column_tolerances.back().tolerance, flag, warn());
    }
    options.ignored = list("--ignore");
    return options;
}

}  // namespace ticktape
