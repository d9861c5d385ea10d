"""Small documents, made as the tests need them."""

import io
import zipfile

from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from judging.readers import read_file
from tournaments.files.chunks import unpack

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:m="{_OFFICE}/math" xmlns:r="{_OFFICE}/relationships" xmlns:x="urn:any"'
)


def read(name, content):
    """Its lines that hold something, and its notes."""
    found = read_file(name, content.encode() if isinstance(content, str) else content)
    return [line for piece in found.text for line in unpack(piece.data) if line], found.notes


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return saved.getvalue()


def word(body, **parts):
    """Each part is linked under its own name."""

    def links(targets):
        each = '<Relationship Id="{0}" Type="{2}/relationships/{0}" Target="{1}"/>'
        return f"<All>{''.join(each.format(*target, _OFFICE) for target in targets)}</All>"

    xml = {"document": f"<w:body>{body}</w:body>", **parts}
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": links([("officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": links((name, f"{name}.xml") for name in parts),
            **{f"word/{n}.xml": f"<w:root {_SPACES}>{inner}</w:root>" for n, inner in xml.items()},
        }
    )


def pdf(*pages, **options):
    """Each page is its one line, or a function that draws it."""
    canvas = Canvas(saved := io.BytesIO(), invariant=True, **options)
    for page in pages:
        if isinstance(page, str):
            canvas.drawString(60, 760, page)
        else:
            page(canvas)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def picture(*lines, size=(700, 200), mode="RGB", ground="white"):
    image = Image.new(mode, size, ground)
    for n, line in enumerate(lines):
        ImageDraw.Draw(image).text((30, 30 + 60 * n), line, "black", ImageFont.load_default(36))
    return image


def saved(image, format="PNG", **options):
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()
