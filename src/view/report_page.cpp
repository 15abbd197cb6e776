#include "view/report_page.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "view/player/player.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_bytes = 1'950'000;

/// A player with less room is not worth the run that it takes.
constexpr std::size_t least_player_bytes = 16'000;

/// The first section of a group gets so many shares of the room, and each other gets one.
constexpr std::size_t shares_of_first = 4;

/// A longer list is folded away, so that the next group is still on the screen.
constexpr std::size_t most_unfolded = 5;

constexpr std::string_view page_style = R"(<style>
:root { color-scheme: light dark; --page: #fff; --text: #1f2328; --panel: #f3f4f6; --faint: #656d76;
  --first: #0b62d6; --second: #d95f02; --bad: #cf222e }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --text: #e4e7eb; --panel: #1e232b; --faint: #98a2ae;
  --first: #58a6ff; --second: #ffa04d; --bad: #ff6b6b } }
body { font-family: system-ui, sans-serif; max-width: 1200px; margin: 1em auto; padding: 0 1em; color: var(--text); background: var(--page) }
h1 { font-size: 1.2em; overflow-wrap: anywhere }
h1.good, h1.bad { padding: 0.6em; border-radius: 6px; color: #fff }
h1.good { background: #1a7f37 }
h1.bad { background: #c62828 }
h2 { font-size: 1.1em; margin-top: 1.5em; overflow-wrap: anywhere }
pre { background: var(--panel); padding: 1em; border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }
section { border-top: 1px solid var(--panel); margin-top: 2em }
section > a { float: right; margin: 1.7em 0 0 1em }
.reason { white-space: pre-wrap; overflow-wrap: anywhere; border-left: 4px solid var(--bad); padding: 0.2em 0.8em; line-height: 1.5 }
nav h2 { margin: 1em 0 0.3em }
nav ul, nav p, nav details { margin: 0.3em 0; line-height: 1.5; overflow-wrap: anywhere }
nav span { color: var(--faint) }
summary { cursor: pointer }
.figure { overflow-x: auto }
.figure > svg { max-width: 100%; min-width: 720px; height: auto; color: var(--text) }
svg .paper { fill: var(--page) }
svg .halo { stroke: var(--page); fill: var(--bad) }
svg [data-colour="0"] { color: var(--first) }
svg [data-colour="1"] { color: var(--second) }
</style>
)";

std::string whole_page(std::string_view title, std::string_view title_class, std::string_view body,
                       bool has_player) {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'; img-src data:{0}\">\n"
        "{1}<title>{2}</title>\n<h1 class=\"{3}\">{2}</h1>\n{4}{5}</html>\n",
        has_player ? "; script-src " + player_script_source() : "", page_style,
        escape_markup(title), title_class, body, has_player ? player_code() : "");
}

constexpr std::string_view no_room = "<p>No room to play it.</p>\n";

std::string element(std::string_view start, std::string_view text) {
    std::string_view attributes = start;
    return text.empty()
               ? ""
               : fmt::format("<{}>{}</{}>\n", start, escape_markup(text), take_word(attributes));
}

std::string figure(const std::string& svg) {
    return svg.empty() ? "" : "<div class=\"figure\">" + svg + "</div>\n";
}

/// A section on its way into the page.
struct Draft {
    const ReportSection* section;
    std::size_t shares;
    std::string above_player{};  ///< Empty if there is no room for the section.
    std::string below_player{};
    std::string player{};
    std::string svg{};
};

class ReportWriter {
public:
    explicit ReportWriter(const Report& report) : report_(report) {}

    std::string write() {
        for (const ReportGroup& group : report_.groups) {
            for (const ReportSection& section : group.sections) {
                drafts_.push_back(
                    {&section, &section == group.sections.data() ? shares_of_first : 1});
            }
        }
        std::vector<Draft*> by_rank;
        by_rank.reserve(drafts_.size());
        for (Draft& draft : drafts_) {
            by_rank.push_back(&draft);
        }
        std::ranges::stable_sort(by_rank, std::greater(), &Draft::shares);
        const std::string passed =
            report_.passed.empty() ? "" : "<h2>Passed</h2>\n" + element("pre", report_.passed);
        std::string pictures;
        for (const std::string& svg : report_.pictures) {
            pictures += pictures.size() + svg.size() < most_bytes / 2 ? figure(svg) : "";
        }
        used_ = passed.size() + player_code().size();
        const auto left_out =
            std::erase_if(by_rank, [this](Draft* draft) { return !add_text(*draft); });

        std::string body = element("pre", report_.advice) + pictures + list_groups();
        used_ += body.size();
        add_pictures(by_rank);
        std::ranges::sort(by_rank);  // back into the order of the report
        for (const Draft* draft : by_rank) {
            body += draft->above_player + draft->player + draft->below_player + draft->svg +
                    "</section>\n";
        }
        if (left_out > 0) {
            body += fmt::format("<p>There was no room for {}.</p>\n",
                                count_of(left_out, "more section"));
        }
        const bool has_player =
            std::ranges::any_of(drafts_, [](const Draft& draft) { return !draft.player.empty(); });
        return whole_page(report_.verdict, report_.is_good ? "good" : "bad", body + passed,
                          has_player);
    }

private:
    [[nodiscard]] std::string id_of(const Draft& draft) const {
        return fmt::format("r{}", &draft - drafts_.data() + 1);
    }

    /// Text gets up to half of the page, and its list up to a quarter. False if there is no room.
    bool add_text(Draft& draft) {
        const ReportSection& section = *draft.section;
        const std::string above = fmt::format(
            "<section id=\"{}\">\n{}<h2>{}</h2>\n{}", id_of(draft),
            drafts_.size() > 1 ? "<a href=\"#\">To the list</a>" : "",
            escape_markup(section.heading), element("p class=\"reason\"", section.reason));
        std::string below = element("pre", section.detail);
        if (const auto& [title, text] = section.folded;
            !text.empty() && used_ + text.size() < most_bytes / 4) {
            below +=
                "<details>" + element("summary", title) + element("pre", text) + "</details>\n";
        }
        if (used_ + above.size() + below.size() > most_bytes / 2) {
            return false;
        }
        used_ +=
            above.size() + below.size() + no_room.size() + std::string_view("</section>\n").size();
        draft.above_player = above;
        draft.below_player = below;
        return true;
    }

    [[nodiscard]] std::string list_groups() const {
        std::string nav;
        std::span<const Draft> rest = drafts_;
        for (const ReportGroup& group : report_.groups) {
            const std::span<const Draft> members = rest.first(group.sections.size());
            rest = rest.subspan(members.size());
            if (group.title.empty() || nav.size() > most_bytes / 4) {
                continue;
            }
            nav += element("h2", group.title);
            for (const std::string& note : group.notes) {
                nav += element("p", note);
            }
            const std::size_t room = most_bytes / 4 / report_.groups.size();
            if (members.size() <= most_unfolded || !group.are_alike) {
                nav += list_links(members, room);
            } else {
                nav += list_links(members.first(1), room) +
                       fmt::format("<details><summary>{} more</summary>\n{}</details>\n",
                                   members.size() - 1, list_links(members.subspan(1), room));
            }
        }
        return nav.empty() ? "" : "<nav>\n" + nav + "</nav>\n";
    }

    [[nodiscard]] std::string list_links(std::span<const Draft> drafts, std::size_t room) const {
        constexpr std::size_t longest_reason = 200;
        std::string items;
        for (const Draft& draft : drafts) {
            if (draft.above_player.empty() || items.size() > room) {
                continue;
            }
            std::string_view reason = draft.section->reason;
            items += fmt::format("<li><a href=\"#{}\">{}</a> <span>{}</span></li>\n", id_of(draft),
                                 escape_markup(draft.section->heading),
                                 escape_markup(take_until(reason, '\n').substr(0, longest_reason)));
        }
        return "<ul>\n" + items + "</ul>\n";
    }

    /// What one section does not use is left to the later ones.
    void add_pictures(std::vector<Draft*> drafts) {
        std::erase_if(drafts, [](const Draft* draft) { return !draft->section->draw; });
        std::size_t shares = 0;
        for (const Draft* draft : drafts) {
            shares += draft->shares;
        }
        for (Draft* draft : drafts) {
            const std::size_t left = most_bytes - std::min(used_, most_bytes);
            if (left < least_player_bytes) {
                draft->player = no_room;
                continue;
            }
            const std::size_t room = std::max(left / shares * draft->shares, least_player_bytes);
            shares -= draft->shares;
            const Pictures pictures = draft->section->draw();
            if (pictures.svg.size() <= room - room / 4) {
                draft->svg = figure(pictures.svg);
            }
            draft->player = pictures.player ? pictures.player(room - draft->svg.size()) : "";
            used_ += draft->svg.size() + draft->player.size();
        }
    }

    const Report& report_;
    std::vector<Draft> drafts_;  ///< In the order of the page.
    std::size_t used_ = 0;       ///< Bytes.
};

}  // namespace

std::string report_page(const Report& report) {
    return ReportWriter(report).write();
}

std::string picture_page(std::string_view title, const std::string& svg) {
    return whole_page(title, "plain", figure(svg), false);
}

std::string player_page(std::string_view title, const MakePlayer& player) {
    const std::string element = player(limits::page_bytes - player_code().size());
    if (element.empty()) {
        throw Error("even three ticks are too much for a page", "choose fewer with --columns");
    }
    return whole_page(title, "plain", "<noscript>The player needs scripts.</noscript>\n" + element,
                      true);
}

}  // namespace ticktape
