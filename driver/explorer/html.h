#pragma once

#include <string>
#include <string_view>

#include "driver/explorer/record.h"

namespace minicc {

/// One file that needs no other, and no network.
std::string writeHtml(const record::Page& page);

/// page/index.html with its style and scripts in place. The build generates this.
std::string_view pageTemplate();

}  // namespace minicc
