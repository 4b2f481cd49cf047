// What pictures and pages share.
#pragma once

#include <string>
#include <string_view>

namespace graphkiln {

// Makes text safe inside an element or a quoted attribute of SVG or HTML.
std::string EscapeMarkup(std::string_view text);

// The opening tag of an SVG picture, and a white background.
std::string OpenSvg(int width, int height);

// A <text> element. `anchor` is start, middle or end.
std::string SvgText(double x, double y, std::string_view anchor, std::string_view text);

// Colours that are easy to tell apart. They repeat after the tenth.
std::string_view Color(int index);

}  // namespace graphkiln
