// A self-contained HTML page. Parameters named `text` are escaped; those named `markup` are HTML already.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mxhw::support {

// Safe in an element or a quoted attribute, of HTML or SVG. Line breaks are kept.
std::string escape_html(std::string_view text);

namespace html {

std::string heading(std::string_view text);
std::string paragraph(std::string_view text);
std::string answer(std::string_view text);  // the paragraph that the reader came for
std::string warning(std::string_view text);
std::string wrapped(std::string_view table_markup);  // whose text breaks into lines to fit the page
std::string code(std::string_view text);
std::string details(std::string_view summary_text, std::string_view markup);

// Plots, side by side where the window is wide. Under each is the tooltip of the point last pointed at,
// as text that can be copied.
std::string figures(const std::vector<std::string>& svg_markup);

std::string page(std::string_view title_text, std::string_view body_markup);

}  // namespace html
}  // namespace mxhw::support
