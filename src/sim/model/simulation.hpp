// A model with its types erased, as the rest of ticktape sees it.
//
// The public templates make these, so they are defined in the public headers' namespace `detail`.
#pragma once

#include <ticktape/model/model.hpp>

namespace ticktape {

using detail::Leaf;
using detail::LeafInfo;
using detail::LeafKind;
using detail::leaves_of;
using detail::ListType;
using detail::Setting;
using detail::Settings;
using detail::Simulation;

}  // namespace ticktape
