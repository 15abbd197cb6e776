#include "run/exec/program_input.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"

namespace ticktape {
namespace {

char variable_character(char c) {
    if (is_letter(c)) {
        return static_cast<char>(to_lower(c) - 'a' + 'A');
    }
    return is_digit(c) ? c : '_';
}

std::string variable_word(std::string_view name) {
    std::string word;
    std::ranges::transform(name, std::back_inserter(word), variable_character);
    return word;
}

class RollbackRows final : public Sink {
public:
    RollbackRows(Sink& sink, std::uint64_t depth) : sink_(sink), depth_(depth) {}

    void write(std::string_view bytes) override {
        while (bytes.find('\n') != std::string_view::npos) {
            add_line(std::exchange(unfinished_, {}).append(take_until(bytes, '\n')));
        }
        unfinished_ += bytes;
    }

    void finish() override {
        while (!rows_.empty()) {
            write_first_tick();
        }
        sink_.finish();
    }

private:
    void add_line(std::string line) {
        if (!std::exchange(has_header_, true)) {
            sink_.write(line + ",sync\n");
            return;
        }
        rows_.push_back(std::move(line));
        if (rows_.size() == depth_) {
            write_first_tick();
        }
    }

    void write_first_tick() {
        std::string text;
        for (const std::string& row : rows_) {
            text += row + (text.empty() ? ",save\n" : ",ahead\n");
        }
        sink_.write(text + rows_.front() + ",load\n");
        rows_.pop_front();
    }

    Sink& sink_;
    std::uint64_t depth_;
    bool has_header_ = false;
    std::string unfinished_;
    std::deque<std::string> rows_;
};

}  // namespace

ProgramParameters program_parameters(const SubjectChoice& choice, const ModelType* model) {
    ProgramParameters parameters;
    for (const SourcedText& assignment : choice.assignments) {
        const auto [name, value] =
            blame(assignment.where, [&] { return read_pair(assignment.text, '=', "KEY=VALUE"); });
        parameters[variable_word(name)] = value;
    }
    // A reimplementation gets every parameter, so that it need not know the presets.
    if (model != nullptr) {
        for (const Setting& setting : choose_settings(choice, *model)) {
            parameters[variable_word(setting.name)] = spelled(setting.value);
        }
    }
    return parameters;
}

std::vector<std::string> parameter_variables(const ProgramParameters& parameters) {
    std::vector<std::string> variables;
    for (const auto& [word, value] : parameters) {
        variables.push_back(fmt::format("TICKTAPE_PARAM_{}={}", word, value));
    }
    return variables;
}

std::vector<std::string> program_variables(const Scenario& scenario, const SubjectChoice& choice,
                                           std::optional<double> rate) {
    std::vector<std::string> given_words;
    for (const auto& [word, value] : program_parameters(choice, nullptr)) {
        given_words.push_back(word);
    }
    std::vector<std::string> variables = {
        fmt::format("TICKTAPE_PARAMS={}", fmt::join(given_words, " "))};
    if (rate) {
        variables.push_back("TICKTAPE_RATE=" + spelled(*rate));
    }
    for (const auto& [name, given] :
         {std::pair{"MODEL", &choice.model}, {"PRESET", &choice.preset}}) {
        if (*given) {
            variables.push_back(fmt::format("TICKTAPE_{}={}", name, (*given)->text));
        }
    }
    for (const auto& [name, file] :
         {std::pair{"SCENE", &scenario.scene.file()}, {"GRID", &scenario.circuit.pattern}}) {
        if (*file) {
            file->open();  // A file that is missing is not the program's fault.
            variables.push_back(fmt::format("TICKTAPE_{}={}", name,
                                            std::filesystem::absolute(file->path).string()));
        }
    }
    return variables;
}

std::unique_ptr<Sink> with_rollbacks(Sink& sink, std::uint64_t depth) {
    return std::make_unique<RollbackRows>(sink, depth);
}

}  // namespace ticktape
