#include "support/html.hpp"

#include <fmt/format.h>

#include "support/table.hpp"

namespace mxhw::support {
namespace {

constexpr std::string_view style = R"css(
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; background: #fff;
       max-width: 1200px; margin: 0 auto; padding: 16px 24px 64px; }
h1, p, summary, figcaption { overflow-wrap: anywhere; }
h1 { font-size: 26px; }
h2 { font-size: 19px; margin-top: 36px; padding-bottom: 4px; border-bottom: 1px solid #d9dee3; }
p { max-width: 900px; }
.answer { font-size: 17px; max-width: none; padding: 12px 16px; background: #eaf3fa;
          border-left: 4px solid #0072b2; }
.warning { max-width: none; padding: 8px 16px; background: #fdf3e1; border-left: 4px solid #e69f00; }
pre { font-size: 13px; padding: 12px 16px; background: #f4f6f8; overflow-x: auto; }
.table { overflow-x: auto; margin: 12px 0; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 12px; white-space: nowrap; text-align: left; border-bottom: 1px solid #e6e9ec; }
th { background: #f4f6f8; }
tbody tr:hover { background: #f8fafb; }
.number { text-align: right; }
.wrapped td:not(.number) { white-space: normal; overflow-wrap: anywhere; min-width: 6em; }
details { margin: 8px 0; }
summary { cursor: pointer; color: #0072b2; }
.figures { display: grid; gap: 8px 24px; grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr)); }
figure { margin: 8px 0 0; }
figure svg { width: 100%; height: auto; }
figcaption { font: 12px/1.4 ui-monospace, monospace; min-height: 2.8em; white-space: pre-wrap; color: #52606d; }
.mark:hover { stroke: #1f2933; stroke-width: 2; }
)css";

constexpr std::string_view script = R"js(
document.addEventListener("pointerover", (event) => {
  const mark = event.target.closest(".mark");
  if (mark) mark.closest("figure").querySelector("figcaption").textContent = mark.textContent;
});
)js";

std::string escape_line(std::string_view line) {
  std::string out;
  for (const char c : printable(line)) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    out += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return out;
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string out;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    out += escape_line(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return out + escape_line(text);
}

namespace html {

std::string heading(std::string_view text) { return fmt::format("<h2>{}</h2>\n", escape_html(text)); }

std::string paragraph(std::string_view text) { return fmt::format("<p>{}</p>\n", escape_html(text)); }

std::string answer(std::string_view text) {
  return fmt::format("<p class=\"answer\">{}</p>\n", escape_html(text));
}

std::string warning(std::string_view text) {
  return fmt::format("<p class=\"warning\">{}</p>\n", escape_html(text));
}

std::string wrapped(std::string_view table_markup) {
  return fmt::format("<div class=\"wrapped\">{}</div>\n", table_markup);
}

std::string code(std::string_view text) { return fmt::format("<pre>{}</pre>\n", escape_html(text)); }

std::string details(std::string_view summary_text, std::string_view markup) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", escape_html(summary_text), markup);
}

std::string figures(const std::vector<std::string>& svg_markup) {
  std::string out = "<div class=\"figures\">\n";
  for (const std::string& svg : svg_markup) {
    out += fmt::format("<figure>{}<figcaption></figcaption></figure>\n", svg);
  }
  return out + "</div>\n";
}

std::string page(std::string_view title_text, std::string_view body_markup) {
  return fmt::format(R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}<script>{3}</script>
</body>
</html>
)html",
                     escape_html(title_text), style, body_markup, script);
}

}  // namespace html
}  // namespace mxhw::support
