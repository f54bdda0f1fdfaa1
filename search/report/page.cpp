#include "bow/search/report/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/paths.h"
#include "bow/base/text.h"

namespace bow {

constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark;--ink:#1c2024;--soft:#60676f;--page:#f6f7f8;--card:#fff;--line:#dde0e3;--good:#13803f}
@media(prefers-color-scheme:dark){:root{--ink:#e8eaec;--soft:#9aa2aa;--page:#16181a;--card:#212427;--line:#363b40;--good:#4ad27f}}
body{margin:0 auto;padding:24px;max-width:1200px;font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--page)}
h1{font-size:24px}h2{font-size:18px;margin:32px 0 4px;overflow-wrap:anywhere}h3{font-size:15px;margin:20px 0 8px;color:var(--soft)}
.grid{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(210px,1fr))}
figure{margin:0;padding:8px;background:var(--card);border:1px solid var(--line);border-radius:8px}
figure.match{border-color:var(--good)}figure.match b{color:var(--good)}
figcaption{margin-top:6px;font-size:13px;overflow-wrap:anywhere}figcaption small{display:block;color:var(--soft)}
.photo{display:block;width:100%;aspect-ratio:4/3}div.photo{display:grid;place-items:center;color:var(--soft)}
.photo polygon{fill:#19e06b22;stroke:#19e06b;stroke-width:3px;stroke-linejoin:round;vector-effect:non-scaling-stroke}
)";

std::string shown_folder(const std::string& path, std::span<const std::string> folders) {
  const fs::path own = fs::path(path).parent_path();
  const auto indexed = std::ranges::find_if(
      folders, [&](const std::string& folder) { return is_under(own.native(), folder); });
  return name_under(own, (indexed != folders.end() ? fs::path(*indexed) : own).parent_path());
}

std::string html_page(std::string_view title, std::string_view body, std::string_view style) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';img-src data:;style-src 'unsafe-inline'">
<title>{0}</title><style>{1}{2}</style>
<body><h1>{0}</h1>
{3}
</body></html>
)",
                     html_escaped(title), kStyle, style, body);
}

}  // namespace bow
