// The flags that say what a trace's positions mean, for the commands that draw it in space.
#pragma once

#include <vector>

#include "cli/parsing/invocation.hpp"
#include "playback/playback.hpp"

namespace ticktape {

inline std::vector<Argument> space_flags() {
    return {
        {"--path", Arity::optional, "X,Y[,Z]",
         "The columns of a position, if their names do not tell"},
        {"--up", Arity::optional, "AXIS",
         "The way that is up: y (default), z, or -y as on a screen"},
        {"--left-handed", Arity::none, "",
         "The trace's space is left-handed, as in Unity and Unreal"},
    };
}

/// Throws Error.
inline TraceSpace space_of(const Invocation& invocation) {
    return {invocation.read("--up", read_up_axis).value_or(UpAxis::y),
            invocation.has("--left-handed"), invocation.list("--path")};
}

}  // namespace ticktape
