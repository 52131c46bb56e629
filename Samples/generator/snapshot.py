"""Draws the picture that the app switcher keeps of a screen."""

from __future__ import annotations

import subprocess

WIDTH, HEIGHT = 375, 667  # points, as on an iPhone 8


def snapshot_png(lines: list[str]) -> bytes:
    """A phone-shaped PNG that shows these lines of Western European text. Needs pdftoppm, from poppler-utils."""
    command = ["pdftoppm", "-png", "-gray", "-r", "144", "-"]
    return subprocess.run(command, input=_one_page_pdf(lines), stdout=subprocess.PIPE, check=True).stdout


def _one_page_pdf(lines: list[str]) -> bytes:
    # Few letters are wider than two thirds of the font size, so the longest line fits between the margins.
    longest = max([1, *map(len, lines)])
    size = min(17, (WIDTH - 40) * 3 // (2 * longest))
    text = "".join(f"<{line.encode('cp1252').hex()}> Tj 0 -44 Td " for line in lines)
    drawing = f"BT /F1 {size} Tf 20 {HEIGHT - 90} Td {text}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    pdf, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(pdf)}\n%%EOF\n"
    return (pdf + table + trailer).encode("ascii")
