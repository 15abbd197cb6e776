#include "view/report_page.hpp"

#include <fmt/format.h>

#include "base/markup.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_bytes = 1'950'000;

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font-family: sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; color: #222; background: #fff }
h1 { font-size: 1.3em; padding: 0.6em; border-radius: 4px; color: #fff; overflow-wrap: anywhere }
h1.good { background: #1a7f37 }
h1.bad { background: #c62828 }
h2 { font-size: 1.1em; margin-top: 2em; overflow-wrap: anywhere }
pre { background: #f4f4f4; padding: 1em; white-space: pre-wrap }
section > svg { max-width: 100%; height: auto }
</style>
)";

}  // namespace

void ReportPage::add_section(std::string_view heading, std::string_view text,
                             std::string_view svg) {
    std::string section = "<section>\n";
    section += heading.empty() ? "" : fmt::format("<h2>{}</h2>\n", escape_markup(heading));
    section += text.empty() ? "" : fmt::format("<pre>{}</pre>\n", escape_markup(text));
    if (body_.size() + section.size() > most_bytes) {
        ++sections_left_out_;
        return;
    }
    section += body_.size() + section.size() + svg.size() <= most_bytes ? svg : "";
    body_ += section + "</section>\n";
}

bool ReportPage::has_room_for_picture() const {
    return body_.size() < most_bytes / 2;
}

std::string ReportPage::html(std::string_view verdict, bool is_good) const {
    return fmt::format("{0}<title>{1}</title>\n<h1 class=\"{2}\">{1}</h1>\n{3}{4}</html>\n",
                       page_head, escape_markup(verdict), is_good ? "good" : "bad", body_,
                       sections_left_out_ > 0
                           ? fmt::format("<p>There was no room for {}.</p>\n",
                                         count_of(sections_left_out_, "more section"))
                           : "");
}

}  // namespace ticktape
