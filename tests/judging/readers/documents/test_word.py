import io

import docx
import pytest

from tests.judging.readers.documents.made import read, word


def r(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, look=""):
    inner = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{look}</w:pPr>{inner}</w:p>"


def item(text, listed=1, level=0, look=""):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{listed}"/></w:numPr>'
    return p(text, look=numbered + look)


def level(n, form, text, more="", start=1):
    said = f'<w:start w:val="{start}"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{n}">{said}{more}</w:lvl>'


def numbering(*levels):
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    lists = (
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="7"/>{more}</w:num>'
        for n, more in ((1, ""), (2, ""), (3, again))
    )
    return f'<w:abstractNum w:abstractNumId="7">{"".join(levels)}</w:abstractNum>{"".join(lists)}'


def cell(inner, look=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{inner if '<' in inner else p(inner)}</w:tc>"


def table(*rows):
    cells = ("".join(c if "<" in c else cell(c) for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def field(kind, inner=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'


def m(tag, **parts):
    inner = (
        f"<m:{name}>{part if '<' in part else f'<m:r><m:t>{part}</m:t></m:r>'}</m:{name}>"
        for name, part in parts.items()
    )
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


def lines(body, **parts):
    return read("a.docx", word(body, **parts))[0]


def test_a_file_from_a_real_writer():
    document, saved = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.sections[0].first_page_header.paragraphs[0].text = "Never shown"
    document.sections[0].footer.paragraphs[0].text = "Valid until May"
    document.add_paragraph("Before\tall").add_run(" else")
    document.add_paragraph("Drain it", "List Number")
    run = document.add_paragraph("Fill ", "List Number").add_run("slowly")
    document.add_comment(run, "Why?", author="Reviewer")
    document.save(saved)
    assert read("notes.docx", saved.getvalue()) == (
        [
            "[Header] Draft",
            "Before\tall else",
            "1. Drain it",
            "2. Fill slowly",
            "[Comment by Reviewer on “slowly”] Why?",
            "[Footer] Valid until May",
        ],
        [],
    )


def test_clauses_have_the_numbers_that_word_shows():
    levels = numbering(
        level(0, "upperRoman", "Article %1", start=4),
        level(1, "decimal", "%1.%2", "<w:isLgl/>"),
        level(2, "lowerLetter", "(%3)"),
    )
    deleted = item(f"<w:del>{r('Gone')}</w:del>", level=1, look="<w:rPr><w:del/></w:rPr>")
    body = [item("A"), item("B", level=1), item("C", level=2), item("D", level=2), deleted]
    body += [item("E", level=1), item("F", level=2), item("G", 2), item("H", 3), item("I", 3)]
    assert lines("".join(body) + item("J", 0), numbering=levels) == [
        *("Article IV A", "4.1 B", "(a) C", "(b) D", "4.2 E", "(a) F"),
        *("Article V G", "Article I H", "Article II I", "J"),
    ]


def test_styles_pass_down_numbers_and_superscripts():
    styles = (
        '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        '</w:style><w:style w:styleId="Mine"><w:basedOn w:val="Clause"/></w:style>'
        '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    )
    body = p("Under 10", r("6", '<w:rStyle w:val="Up"/>'), look='<w:pStyle w:val="Mine"/>')
    levels = numbering(level(0, "decimal", "§ %1"))
    assert lines(body, styles=styles, numbering=levels) == ["§ 1 Under 10⁶"]


UP, DOWN = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
BOX = f"<w:txbxContent>{p('Load: 640 kg')}</w:txbxContent>"
MENU = '<w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/>'


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        (p("10", r("-", UP), r("3", UP), " of H", r("2", DOWN), "O"), ["10⁻³ of H₂O"]),
        (
            p("10", r("6", '<w:position w:val="8"/>'), " or 1", r("2", '<w:position w:val="1"/>')),
            ["10⁶ or 12"],
        ),
        (
            p("1", r("st", UP), ", e", r("x+1", UP), ", 10", r("2.5", UP)),
            ["1st, e^(x+1), 10^(2.5)"],
        ),
        (p("50 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"), ["50 μg"]),
        (p("50 ", r("m", '<w:rFonts w:ascii="Symbol"/>'), "g"), ["50 μg"]),
        (p("In ", r("30", "<w:strike/>"), "45 days"), ["In [struck out: 30]45 days"]),
        (p("ﬁne pay\xadment"), ["fine payment"]),
        (p("Table ", f'<w:fldSimple w:instr="SEQ">{r("3")}</w:fldSimple>'), ["Table 3"]),
        (p(field("begin"), "IF 1", field("separate"), "Yes", field("end"), "!"), ["Yes!"]),
        (
            p(field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"))
            + p(field("end"), field("begin", f"<w:ffData><w:ddList>{MENU}</w:ddList></w:ffData>")),
            ["☒", "Yes"],
        ),
        (
            p(
                "Lift",
                f"<w:r><x:AlternateContent><x:Choice><w:drawing>{BOX}</w:drawing></x:Choice>"
                f"<x:Fallback><w:pict>{BOX}</w:pict></x:Fallback></x:AlternateContent></w:r>",
            ),
            ["Lift", "[Text box] Load: 640 kg"],
        ),
        (p(m("oMath", e=m("sSup", e="v", sup="2") + "<m:r><m:t>3</m:t></m:r>")), ["v^2 3"]),
        (p(m("oMath", e=m("f", num="a+b", den=m("rad", deg="", e="2")))), ["((a+b)/(√(2)))"]),
        (p(m("oMath", e=m("nary", sub="0", sup="1", e=m("d", e="x")))), ["∫_0^1 ((x))"]),
        (
            table(["Sand", f"<w:sdt><w:sdtContent>{cell('275')}</w:sdtContent></w:sdt>"]),
            ["Sand | 275"],
        ),
        (
            table(
                [cell("Quay", '<w:vMerge w:val="restart"/>'), "early", "4"],
                [cell(p(), "<w:vMerge/>"), "late", "7"],
                [cell("All", '<w:gridSpan w:val="2"/>'), "11"],
                ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>', "spare", "1"],
            ),
            ["Quay | early | 4", "Quay | late | 7", "All |  | 11", "| spare | 1"],
        ),
        (
            table(["Kit", cell(table(["Bolts", "14"], ["Washers", "36"]))]),
            ["Kit | Bolts | 14", "| Washers | 36"],
        ),
        (table(["Sizes", cell(p("14") + p("36"))]), ["Sizes | 14 / 36"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_it_reads_as_it_looks(body, seen):
    assert read("a.docx", word(body)) == (seen, [])


def test_a_deleted_row_is_gone():
    assert lines(table(["<w:trPr><w:del/></w:trPr>", "Old", "1"], ["New", "2"])) == ["New | 2"]


def test_notes_follow_the_paragraph_that_they_qualify():
    def mark(kind):
        return f'<w:r><w:{kind}Reference w:id="9"/></w:r>'

    parts = {f"{k}s": f'<w:{k} w:id="9">{p(f"The {k}")}</w:{k}>' for k in ("footnote", "endnote")}
    assert lines(p("Up by 20", mark("footnote"), mark("endnote")) + p("Next"), **parts) == [
        "Up by 20[Footnote 1][Endnote i]",
        "[Footnote 1] The footnote",
        "[Endnote i] The endnote",
        "Next",
    ]


@pytest.mark.parametrize(
    ("inner", "note"),
    [
        (f"<w:moveFrom>{r('30 days')}</w:moveFrom><w:del>{r('x')}</w:del>", "tracked changes"),
        (r("30 days", "<w:vanish/>"), "Hidden text is left out"),
        ("<w:r><w:object><x:OLEObject/></w:object></w:r>", "Embedded objects are not read"),
        ("<w:r><w:drawing><x:blip/></w:drawing></w:r>", "Some pictures are not read"),
    ],
)
def test_what_is_left_out_is_named(inner, note):
    seen, (noted,) = read("a.docx", word(p(inner, "45 days")))
    assert seen[0] == "45 days" and note in noted
