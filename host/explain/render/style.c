/* The page's style sheet. On a chart, --n is the whole width, and an element runs from --a to --b. */
#include "explain/render/chart.h"

static const char colours[] =
    ":root{color-scheme:light "
    "dark;--paper:#fff;--panel:#f8f9fb;--ink:#1c2128;--quiet:#5f6975;--rule:#dde1e6;\n"
    " --plain:#e7ebf0;--plain-edge:#aab4c0;--blue:#d6e7ff;--blue-edge:#2f6fd0;--red:#c9252d;--green:#1c7c3c;"
    "\n"
    " --mint:#dff3e5;--amber:#a86400;--sand:#fcefd6;--mono:ui-monospace,'DejaVu Sans Mono',Menlo,monospace}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#12161c;--panel:#181d25;--ink:#e4e8ee;--quiet:#98a3b0;\n"
    " --rule:#2d343f;--plain:#29313c;--plain-edge:#566273;--blue:#1b3660;--blue-edge:#6aa5f8;--red:#d93a42;\n"
    " --green:#3da862;--mint:#173523;--amber:#d99a35;--sand:#3b2d12}}\n";

static const char prose[] =
    "*{box-sizing:border-box}\n"
    "body{font:15px/1.5 system-ui,sans-serif;background:var(--paper);color:var(--ink);max-width:90rem;\n"
    " margin:0 auto;padding:1.5rem 2rem 6rem;overflow-wrap:anywhere}\n"
    "code,td{font:13px/1.6 var(--mono)}\n"
    "header{display:flex;flex-wrap:wrap;gap:.2rem .8rem;align-items:baseline}\n"
    ".verdict{color:#fff;background:#8957e5;font-weight:600;border-radius:4px;padding:.05rem .6rem}\n"
    ".valid{background:var(--green)}.invalid{background:var(--red)}.unknown{background:var(--amber)}\n"
    "h1{font-size:1.35rem;line-height:1.35;font-weight:600;margin:.8rem 0 .6rem}\n"
    "h2{font-size:1.05rem;margin:1.4rem 0 0}h2+p,p:has(+figure){margin:0 16rem .5rem 0}\n"
    ".start{margin:0 0 .5rem 1.5rem}\n"
    ".quiet,h2+p,p:has(+figure),footer,summary,dt,th,.legend{color:var(--quiet)}\n"
    "footer{font-size:13px;margin-top:1.5rem}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.2rem .8rem;margin:0}dd{margin:0}\n"
    "dt{font-weight:600}summary{cursor:pointer;font-size:13px;margin-top:.4rem}\n"
    "table{border-collapse:collapse}th{font-size:13px;text-align:left}\n"
    "td,th{border-bottom:1px solid var(--rule);padding:.1rem 2rem .1rem 0;vertical-align:top}\n";

static const char frame[] =
    "figure{margin:0;position:relative;--zoom:1}\n"
    "figure:has([value=fit]:checked){--zoom:0}figure:has([value='25']:checked){--zoom:.25}\n"
    "figure:has([value='50']:checked){--zoom:.5}figure:has([value='200']:checked){--zoom:2}\n"
    ".zoom{position:absolute;right:0;bottom:100%;margin:0 0 .4rem;padding:0;display:flex;font-size:12px;\n"
    " border:1px solid var(--rule);border-radius:5px;overflow:hidden;white-space:nowrap}\n"
    ".zoom label{padding:.1rem .55rem;cursor:pointer;color:var(--quiet)}.zoom "
    "input{position:absolute;opacity:0}\n"
    ".zoom label:has(:checked){background:var(--plain);color:var(--ink)}\n"
    ".zoom label:has(:focus-visible){outline:2px solid var(--blue-edge);outline-offset:-2px}\n"
    ".chart{overflow:auto;max-height:85vh;border:1px solid "
    "var(--rule);border-radius:6px;background:var(--panel);\n"
    " font:12px/22px var(--mono)}\n"
    /* A box that is laid out from the right opens at its end, and stays there as the zoom changes. */
    ".from-end{direction:rtl}\n"
    ".plot{direction:ltr;min-width:100%;width:calc(var(--n)*var(--zoom)*1ch + 15ch);overflow:clip}\n"
    ".lane{display:flex;height:32px}.lane+.lane{border-top:1px solid var(--rule)}\n"
    ".lane b{position:sticky;left:0;z-index:4;flex:0 0 15ch;padding:4px "
    "1ch;font-weight:400;color:var(--quiet);\n"
    " background:var(--panel);border-right:1px solid var(--rule);overflow:hidden;white-space:nowrap}\n"
    ".track{position:relative;flex:1}\n"
    ".track>*{position:absolute;top:4px;height:24px;left:calc(var(--a)*100%/var(--n));\n"
    " width:calc((var(--b) - var(--a))*100%/var(--n))}\n"
    ".track span{display:block;padding:0 .7ch;overflow:hidden;white-space:pre}\n";

static const char marks[] =
    ".op,.legend u{border:1px solid var(--plain-edge);border-radius:4px;background:var(--plain)}\n"
    ".op.involved,u.involved{background:var(--blue);border-color:var(--blue-edge)}\n"
    ".op.culprit,u.culprit{background:var(--red);border-color:var(--red);color:#fff;font-weight:700}\n"
    ".op.crashed,u.crashed{background:var(--sand);border:1px dashed var(--amber)}\n"
    ".op.crashed.involved{background:var(--blue);border-color:var(--blue-edge)}\n"
    ".op.failed,u.failed{background:none;border-style:dotted;color:var(--quiet)}\n"
    ".failed span{text-decoration:line-through}\n"
    ".op.culprit::before{content:'';position:absolute;inset:-9999px "
    "-1px;background:#c9252d14;pointer-events:none}\n"
    ".tail{border-bottom:2px dotted var(--amber);color:var(--amber);clip-path:inset(0)}\n"
    /* Its label waits behind the bar, and shows once that has scrolled out of sight. */
    ".tail span{position:sticky;left:15ch;width:max-content;margin-left:-40ch}\n"
    ".track>i,.legend i{width:9px;height:9px;border-radius:50%;background:var(--green);\n"
    " box-shadow:0 0 0 1.5px var(--panel)}\n"
    ".track>i{top:22px;margin-left:-4px;z-index:2;pointer-events:none}\n"
    ".state{background:var(--mint);border-left:2px solid var(--green)}\n"
    ".state::before{content:'';position:absolute;left:-2px;top:100%;height:99999px;\n"
    " border-left:1px solid var(--green);opacity:.25;pointer-events:none}\n"
    ".nemesis{color:var(--amber);border-left:2px solid var(--amber);background:var(--sand)}\n"
    ".op span,.nemesis span,.state span{position:sticky;left:15ch;width:max-content;max-width:100%}\n"
    "[tabindex]:hover,[tabindex]:focus{outline:2px solid var(--ink);outline-offset:1px}\n"
    "aside{display:none;position:fixed;z-index:8;left:0;right:0;bottom:0;min-height:5.5rem;padding:.6rem "
    "2rem;\n"
    " font:400 14px/1.5 system-ui,sans-serif;background:var(--ink);color:var(--paper);pointer-events:none}\n"
    "aside p{margin:0}aside code{font-weight:700}\n"
    ":focus>aside,:hover>aside{display:block}:hover>aside{z-index:9}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 1.3rem;list-style:none;padding:0;margin:.5rem "
    "0;font-size:13px}\n"
    ".legend u,.legend i{display:inline-block;margin-right:.4rem}\n"
    ".legend u{width:22px;height:12px;vertical-align:-1px}\n";

const char *const page_style[] = {colours, prose, frame, marks, NULL};
