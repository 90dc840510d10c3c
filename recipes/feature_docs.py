"""Rewrite the tables of docs/features.md from the code's own table. Run it from the repository's root.

python -m recipes.feature_docs
"""

from pathlib import Path

from clausula.cues.table import FAMILIES
from clausula.formats.files import write_text

PAGE = Path("docs/features.md")
MARKER = "<!-- From here on, `python -m recipes.feature_docs` writes this page. -->\n"


def with_current_tables(page: str) -> str:
    lines = [page.partition(MARKER)[0] + MARKER]
    for name, family in FAMILIES.items():
        lines += [f"## Family `{name}`" + " (needs audio)" * ("audio" in family.needs), ""]
        lines += ["| Feature | Unit | Definition | In the paper |", "|---|---|---|---|"]
        lines += [
            f"| `{each.name}` | {each.unit} | {each.definition} | {each.paper_name} |" for each in family.features
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    write_text(PAGE, with_current_tables(PAGE.read_text(encoding="utf-8")))
