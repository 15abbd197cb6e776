// A review as Markdown. Users' text only ever stands in code, where it can be neither markup nor a
// link, and mentions nobody.

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "review/review.hpp"

namespace ticktape {
namespace {

/// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t most_bytes = 60'000;
constexpr std::size_t longest_code = 300;
constexpr std::size_t longest_block = 3000;

/// More members than this are folded away, so that the next group is still on the screen.
constexpr std::size_t most_unfolded = 3;

/// A run of at least `least` backticks that `text` does not have.
std::string fence_for(std::string_view text, std::size_t least) {
    std::string fence(least, '`');
    while (text.find(fence) != std::string_view::npos) {
        fence += '`';
    }
    return fence;
}

std::string code(std::string_view line) {
    const std::string text = without_controls(line.substr(0, longest_code));
    const std::string fence = fence_for(text, 1);
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

std::string code_block(std::string_view lines) {
    std::string text;
    while (!lines.empty() && text.size() < longest_block) {
        text += without_controls(take_until(lines, '\n').substr(0, longest_code)) + '\n';
    }
    return fmt::format("{0}text\n{1}{0}\n", fence_for(text, 3), text);
}

std::string folded(std::string_view summary, std::string_view markdown) {
    return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n\n", summary, markdown);
}

std::string list_members(const Group& group, std::size_t room) {
    std::string list;
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        const CheckResult& result = *group.members[i];
        if (i > 0 && list.size() > room) {
            return list + fmt::format("- and {} more\n", group.members.size() - i);
        }
        list += fmt::format("- {}\n", code(result.replay.generic_string()));
        std::vector<std::string> lines = describe_measures(result);
        const std::vector<std::string_view> reasons = split(trim(result.brief), '\n');
        lines.insert(lines.begin(), reasons.begin(), reasons.end());
        constexpr std::size_t most_lines = 10;
        lines.resize(std::min(lines.size(), most_lines));
        for (const std::string& line : lines) {
            list += fmt::format("  - {}\n", code(line));
        }
    }
    return list;
}

std::string section_of(const Group& group, const Review& review) {
    Group plain = group;
    plain.subject = group.subject.empty() ? "" : code(group.subject);
    std::string text = fmt::format("### {}\n\n", title_of(plain, review));
    const std::string list = list_members(group, most_bytes / 2 / review.groups.size());
    if (group.members.size() <= most_unfolded) {
        text += list + '\n';
    } else {
        for (const std::string& line : group.notes) {
            text += fmt::format("- {}\n", code(line));
        }
        text += group.notes.empty() ? "" : "\n";
        text += folded("The list", list);
    }
    if (const CheckResult& first = *group.members.front(); first.detail != first.brief) {
        text += folded(group.members.size() > 1 ? "The first in full" : "In full",
                       code_block(first.detail));
    }
    return text;
}

}  // namespace

std::string markdown_report(const Review& review) {
    std::string text = fmt::format("## ticktape: {}\n\n", review.tally);
    text += review.advice.empty() ? "" : code_block(review.advice) + '\n';
    for (std::size_t i = 0; i < review.groups.size(); ++i) {
        const std::string section = section_of(review.groups[i], review);
        if (text.size() + section.size() > most_bytes) {
            return text + fmt::format("There is no room for {}.\n",
                                      count_of(review.groups.size() - i, "more group"));
        }
        text += section;
    }
    return text;
}

}  // namespace ticktape
