"""Tables of measurements as Markdown and as SVG charts, and their places in docs/performance.md."""

import html
import math
import os
import platform
import re
from dataclasses import dataclass, field
from pathlib import Path

COLOURS = ("#8c8c8c", "#1f6feb", "#2da44e", "#bf8700")
WIDTH, LABEL_WIDTH, FIGURE_WIDTH = 760, 190, 70
BAR, GAP, TOP, BOTTOM = 14, 10, 34, 26


@dataclass
class Table:
    name: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    bars: dict[str, dict[str, float]] = field(default_factory=dict)  # seconds, by row and then by series
    devices: set[str] = field(default_factory=set)

    def add(self, *cells: object) -> None:
        self.rows.append([str(cell) for cell in cells])
        print(f"  {self.name}: {' | '.join(self.rows[-1])}", flush=True)


def figure(value: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def seconds(value: float) -> str:
    return f"{figure(value)} s" if value >= 1 else f"{figure(1000 * value)} ms"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else "-"  # too brief to be sampled


def ratio(value: float) -> str:
    return f"{figure(value)}x"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{len(os.sched_getaffinity(0))} cores of {processor}, {memory:.0f} GiB"


def markdown(table: Table, command: str) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [table.columns, *table.rows]]
    lines.insert(1, "|---|" + "--:|" * (len(table.columns) - 1))
    return "\n".join(
        [*lines, "", f"`{command}` on {hardware()}. Device: {'; '.join(sorted(table.devices))}."]
    )


def chart(table: Table) -> str:
    """Grouped horizontal bars on a logarithmic axis."""
    series = list(dict.fromkeys(name for bars in table.bars.values() for name in bars))
    powers = [math.log10(value) for bars in table.bars.values() for value in bars.values()]
    low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers))
    height = TOP + sum(BAR * len(bars) + GAP for bars in table.bars.values()) + BOTTOM

    def x(power: float) -> float:
        return round(LABEL_WIDTH + (power - low) / (high - low) * (WIDTH - LABEL_WIDTH - FIGURE_WIDTH), 1)

    def text(left: float, baseline: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{left}" y="{baseline}" text-anchor="{anchor}">{html.escape(words)}</text>'

    def box(left: float, top: float, width: float, name: str) -> str:
        colour = COLOURS[series.index(name)]
        return f'<rect x="{left}" y="{top}" width="{width:.1f}" height="{BAR - 2}" fill="{colour}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, name in enumerate(series):
        left = LABEL_WIDTH + index * (WIDTH - LABEL_WIDTH) // len(series)
        parts += [box(left, 10, BAR - 2, name), text(left + BAR + 2, 20, name)]
    for power in range(low, high + 1):
        parts.append(f'<path d="M{x(power)} {TOP - 4}V{height - BOTTOM}" stroke="#ddd"/>')
        parts.append(text(x(power), height - 10, f"{10.0**power:g} s", "middle"))
    top = TOP
    for row, bars in table.bars.items():
        parts.append(text(LABEL_WIDTH - 8, top + BAR * len(bars) / 2 + 3, row, "end"))
        for name, value in bars.items():
            end = x(math.log10(value))
            parts += [box(LABEL_WIDTH, top, end - LABEL_WIDTH, name), text(end + 4, top + 10, seconds(value))]
            top += BAR
        top += GAP
    return "\n".join([*parts, "</svg>\n"])


def publish(table: Table, command: str, page: Path) -> None:
    """Replaces the table between its markers, or adds it at the end of a page that has none for it."""
    body = markdown(table, command)
    if table.bars:
        (page.parent / "charts").mkdir(exist_ok=True)
        (page.parent / "charts" / f"{table.name}.svg").write_text(chart(table))
        body += f"\n\n![The table's times, on a logarithmic scale](charts/{table.name}.svg)"
    opening, closing = f"<!-- bench:{table.name} -->", f"<!-- /bench:{table.name} -->"
    old = page.read_text() if page.exists() else ""
    if opening not in old:
        old += f"\n{opening}{closing}\n"
    before, rest = old.split(opening, 1)
    page.write_text(f"{before}{opening}\n{body}\n\n{closing}{rest.split(closing, 1)[1]}")
