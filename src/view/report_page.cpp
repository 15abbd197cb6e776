#include "view/report_page.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "view/player/player.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_bytes = 1'950'000;
constexpr std::size_t most_report_players = 3;

/// A player with less room is not worth the run that it takes.
constexpr std::size_t least_player_bytes = 50'000;

constexpr std::string_view page_style = R"(<style>
:root { color-scheme: light dark; --page: #fff; --text: #1f2328; --panel: #f3f4f6 }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --text: #e4e7eb; --panel: #1e232b } }
body { font-family: system-ui, sans-serif; max-width: 1200px; margin: 1em auto; padding: 0 1em; color: var(--text); background: var(--page) }
h1 { font-size: 1.2em; overflow-wrap: anywhere }
h1.good, h1.bad { padding: 0.6em; border-radius: 6px; color: #fff }
h1.good { background: #1a7f37 }
h1.bad { background: #c62828 }
h2 { font-size: 1.1em; margin-top: 1.5em; overflow-wrap: anywhere }
pre { background: var(--panel); padding: 1em; border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }
section > svg { max-width: 100%; height: auto; border-radius: 6px }
</style>
)";

std::string whole_page(std::string_view title, std::string_view title_class, std::string_view body,
                       bool has_player) {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'{0}\">\n"
        "{1}<title>{2}</title>\n<h1 class=\"{3}\">{2}</h1>\n{4}{5}</html>\n",
        has_player ? "; script-src " + player_script_source() : "", page_style,
        escape_markup(title), title_class, body, has_player ? player_code() : "");
}

}  // namespace

void ReportPage::add_section(std::string_view heading, std::string_view text, std::string_view svg,
                             MakePlayer player) {
    std::string section = "<section>\n";
    section += heading.empty() ? "" : fmt::format("<h2>{}</h2>\n", escape_markup(heading));
    const std::size_t player_offset = body_.size() + section.size();
    section += text.empty() ? "" : fmt::format("<pre>{}</pre>\n", escape_markup(text));
    if (body_.size() + section.size() > most_bytes) {
        ++sections_left_out_;
        return;
    }
    if (player && has_room_for_player()) {
        players_.push_back({player_offset, std::move(player)});
    }
    section += body_.size() + section.size() + svg.size() <= most_bytes ? svg : "";
    body_ += section + "</section>\n";
}

bool ReportPage::has_room_for_picture() const {
    return body_.size() < most_bytes / 2;
}

bool ReportPage::has_room_for_player() const {
    return players_.size() < most_report_players;
}

std::string ReportPage::html(std::string_view verdict, bool is_good) const {
    std::string body = body_;
    // From the last, so that the offsets hold, and the first gets what the others leave.
    for (std::size_t left = players_.size(); left > 0; --left) {
        const std::size_t room =
            most_bytes - std::min(most_bytes, body.size() + player_code().size());
        if (room / left >= least_player_bytes) {
            body.insert(players_[left - 1].offset, players_[left - 1].make(room / left));
        }
    }
    const bool has_player = body.size() > body_.size();
    if (sections_left_out_ > 0) {
        body += fmt::format("<p>There was no room for {}.</p>\n",
                            count_of(sections_left_out_, "more section"));
    }
    return whole_page(verdict, is_good ? "good" : "bad", body, has_player);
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
