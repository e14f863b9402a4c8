"""nbgrader's BEGIN ... END regions, which hold solutions, hidden tests and mark schemes."""


def replace_regions(source: str, marker: str, stub: str = "") -> str:
    """Put `stub` in place of each region, as nbgrader does. One that is never closed runs to the end."""
    if f"BEGIN {marker}" not in source:
        return source
    kept, inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {marker}" in line:
            inside = True
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + stub_line for stub_line in stub.splitlines()]
        elif f"END {marker}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    return "\n".join(kept)
