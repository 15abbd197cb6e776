#include "tools/diff/diff_files.hpp"

#include <memory>
#include <utility>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/io/output_file.hpp"
#include "run/scenario/input_context.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "view/diff_picture.hpp"
#include "view/report_page.hpp"

namespace ticktape {
namespace {

/// The recording and the scene behind the traces.
ScenarioDraft background_of(const DiffRequest& request) {
    ScenarioBuilder builder;
    if (!request.input.empty()) {
        builder.add_file(request.input);
    }
    builder.add_flags(request.overrides);
    return builder.build();
}

std::string diff_page(const DiffResult& result, const DiffPicture& picture,
                      const Scenario& background) {
    const Difference& difference = result.difference;
    const std::shared_ptr<const Scene> scene = background.scene.get();
    ReportPage page;
    page.add_section(difference.names[0] + " against " + difference.names[1], result.text,
                     picture.svg(difference, scene ? &scene->shapes() : nullptr));
    return page.html(
        difference.equal() ? "The traces agree" : "The traces differ: " + summarise(difference),
        difference.equal());
}

}  // namespace

DiffResult diff_files(const DiffRequest& request) {
    if (request.traces[0] == "-" && request.traces[1] == "-") {
        throw Error("both traces are stdin", "name a file for one of them");
    }
    const Scenario background = background_of(request);
    if (!request.input.empty() && !background.input.recording) {
        throw Error(background.file, "this holds no recorded input",
                    "give a recording, or a replay with one");
    }
    warn_of_idle_flags(background, request.warn);
    FilesInUse files = files_of(background);
    files.add_input(request.traces[0]);
    files.add_input(request.traces[1]);
    files.require_unused(request.report);
    const std::unique_ptr<Sink> report =
        request.report.empty() ? nullptr : open_output(request.report);

    InputFile a(request.traces[0]);
    InputFile b(request.traces[1]);
    DiffPicture picture;
    DiffResult result;
    result.difference =
        diff_traces(std::move(a), std::move(b), request.options, {}, report ? &picture : nullptr);
    result.text = describe(result.difference, request.most_listed) +
                  describe_input_at(result.difference, background);
    if (report) {
        report->write(diff_page(result, picture, background));
        report->finish();
    }
    return result;
}

}  // namespace ticktape
