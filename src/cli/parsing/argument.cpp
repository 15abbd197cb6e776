#include "cli/parsing/argument.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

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

}  // namespace ticktape
