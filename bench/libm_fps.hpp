#pragma once

#include <ticktape/model/model.hpp>

namespace ticktape::bench {

/// The `fps` model on the C library's sine and cosine.
ModelType libm_fps();

}  // namespace ticktape::bench
