"""Compares excelReader with calamine, cell by cell, on every sheet of every xlsx file in a folder.

    npm run build:node && python test/corpus/excel.py FOLDER

Needs the python-calamine package.
"""

import datetime
import json
import math
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from python_calamine import CalamineWorkbook

CLI = Path(__file__).resolve().parents[2] / "dist" / "cli.js"
WIDTH = 1000

# The reader gives no blank rows, and keeps every column in its place if it has a range and names.
JOB = f"""<job id="cells" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0"><step id="copy">
  <chunk skip-limit="1000">
    <reader ref="excelReader"><properties>
      <property name="path" value="#{{jobParameters['input']}}"/>
      <property name="sheet" value="#{{jobParameters['sheet']}}"/>
      <property name="range" value="A1"/>
      <property name="columns" value="{",".join(f"c{index}" for index in range(WIDTH))}"/>
      <property name="trailer" value="none"/>
    </properties></reader>
    <writer ref="jsonWriter"><properties><property name="path" value="out.json"/></properties></writer>
    <skippable-exception-classes><include class="DataError"/></skippable-exception-classes>
  </chunk>
</step></job>"""


def stepwell(folder, *arguments):
    command = ["node", CLI, *arguments, "--json", "--workspace", "workspace"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return json.loads(result.stdout)


def agrees(ours, theirs):
    if theirs == "":
        # calamine gives an error cell, such as #N/A, as an empty one.
        return ours is None or re.fullmatch(r"#[A-Z/0]+[!?]?", str(ours)) is not None
    if type(ours) in (int, float) and int(ours) == 60 and str(theirs).startswith("1900-02-28"):
        # Excel's 29 February 1900 never was. We keep its number, and calamine moves it to the 28th.
        return True
    if isinstance(theirs, (datetime.date, datetime.time)):
        kind = datetime.time if isinstance(theirs, datetime.time) else datetime.datetime
        try:
            return kind.fromisoformat(ours) == kind.fromisoformat(theirs.isoformat())
        except (TypeError, ValueError):
            return False
    if type(theirs) in (int, float):
        return type(ours) in (int, float) and math.isclose(ours, theirs, rel_tol=1e-15)
    return type(ours) is type(theirs) and ours == theirs


def compare(folder, path, sheet):
    """Gives the number of filled cells, and a line for each difference."""
    run = stepwell(folder, "run", "job.xml", f"input={path}", f"sheet={sheet.name}")
    rejects = stepwell(folder, "rejects", str(run["executionId"])) if run["steps"][0]["account"]["rejected"] else []
    differences = [f"row {reject['line']} is rejected: {reject['reason']}" for reject in rejects]
    rejected = {reject["line"] for reject in rejects}
    ours = json.loads((folder / "out.json").read_text(encoding="utf-8"))
    theirs = [
        (number, row)
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1)
        if number not in rejected and any(str(cell).strip() for cell in row)
    ]
    if len(ours) != len(theirs):
        return 0, [*differences, f"{len(ours)} rows, and calamine has {len(theirs)}"]
    filled = 0
    for record, (number, row) in zip(ours, theirs):
        for column, (mine, other) in enumerate(zip(record.values(), row + [""] * WIDTH), 1):
            filled += other != ""
            if not agrees(mine, other):
                differences.append(f"row {number}, column {column}: {mine!r}, and calamine has {other!r}")
    return filled, differences


def main(corpus):
    warnings.simplefilter("ignore", DeprecationWarning)
    sheets = cells = differing = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.xml").write_text(JOB)
        for path in sorted(corpus.glob("*.xlsx")):
            workbook = CalamineWorkbook.from_path(str(path))
            for title in workbook.sheet_names:
                filled, differences = compare(folder, path, workbook.get_sheet_by_name(title))
                for difference in differences:
                    print(f"{path.name} [{title}] {difference}")
                sheets, cells, differing = sheets + 1, cells + filled, differing + len(differences)
    print(f"{sheets} sheets, {cells} cells, {differing} differences")
    return 1 if differing or not cells else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
