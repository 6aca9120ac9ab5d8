"""Writes tests/fixtures/containers with pyarrow, openpyxl, XlsxWriter, Pillow and Python's own archive modules."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pillow_heif
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from PIL import Image

FOLDER = Path(__file__).resolve().parents[1] / "fixtures" / "containers"
ROWS = [("a.jpg", "A dog runs, fast."), ("b.jpg", 'Ein "grüner" Kessel & Co.'), ("c.jpg", "A cat sleeps.")]


def picture(red: int) -> bytes:
    data = io.BytesIO()
    Image.new("RGB", (4, 4), (red, 0, 0)).save(data, "PNG")
    return data.getvalue()


def write_workbooks() -> None:
    plain = openpyxl.Workbook()
    for row in [("image", "caption"), *ROWS]:
        plain.worksheets[0].append(row)
    plain.save(FOLDER / "plain.xlsx")

    with xlsxwriter.Workbook(FOLDER / "titled.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Exported on Monday")
        sheet = book.add_worksheet("Photos")
        sheet.merge_range("B1:D1", "Captions of the spring shoot")
        sheet.write_row("B3", ["No.", "FILE NAME", "Caption"])
        for index, row in enumerate(ROWS):
            sheet.write_row(3 + 2 * index, 1, [index, *row])
        sheet.write_rich_string("D4", "A dog ", book.add_format({"bold": True}), "runs", ", fast.")

    with xlsxwriter.Workbook(FOLDER / "inline.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(ROWS):
            sheet.write_row(index, 0, row)

    with xlsxwriter.Workbook(FOLDER / "shared-bomb.xlsx") as book:
        sheet = book.add_worksheet()
        for index in range(600):
            sheet.write_row(index, 0, ["a.jpg", "a dog " * 5000])

    with (
        zipfile.ZipFile(FOLDER / "plain.xlsx") as source,
        zipfile.ZipFile(FOLDER / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as bomb,
    ):
        for name in source.namelist():
            bomb.writestr(name, source.read(name) + (b" " * 20_000_000 if "sheet1" in name else b""))


def write_escapes() -> None:
    book = openpyxl.Workbook()
    for row in [("image", "caption"), ("a.jpg", "A dog._x000D__x000A_It runs._x0009_Fast, at _x005F_x0041_.")]:
        book.worksheets[0].append(row)
    book.save(FOLDER / "escapes.xlsx")


def write_hugging_face() -> None:
    """A split that is a ClassLabel, and rows with lists of pictures, as `datasets` stores them."""
    rows = [
        {"images": [{"bytes": picture(n), "path": f"{n}.png"} for n in reds], "text": f"Case {case}.", "split": part}
        for case, (reds, part) in enumerate([((1, 2), 1), ((), 1), ((3,), 0), ((4, 5, 6), 1)])
    ]
    features = {"split": {"names": ["test", "train"], "_type": "ClassLabel"}}
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    table = pa.Table.from_pylist(rows).replace_schema_metadata(about)
    pq.write_table(table, FOLDER / "lists.parquet", row_group_size=3)


def write_dotted_shard() -> None:
    members = {"0.left.png": picture(0), "0.mask.png": picture(9), "1.left.png": picture(1)}
    members |= {f"{n}.en.txt": f"Picture {n} of two.".encode() for n in range(2)}
    with tarfile.open(FOLDER / "dotted.tar", "w") as shard:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            shard.addfile(member, io.BytesIO(content))


def write_parquet() -> None:
    names, captions = zip(*ROWS, strict=True)
    pq.write_table(
        pa.table({"File": pa.array(names).dictionary_encode(), "Captions": [[text] for text in captions]}),
        FOLDER / "names.parquet",
    )
    # Several row groups of several pages, and a row without a picture.
    rows = [
        {"image": None if n == 7 else {"bytes": picture(n), "path": f"{n:02}.png"}, "text": f"Red {n} on a wall."}
        for n in range(20)
    ]
    pq.write_table(
        pa.Table.from_pylist(rows), FOLDER / "pages.parquet", row_group_size=8, data_page_size=1, write_batch_size=3
    )
    pq.write_table(
        pa.table({"jpg": [picture(1), picture(2), picture(1)], "answer": pa.array(captions, pa.large_string())}),
        FOLDER / "repeats.parquet",
        compression="zstd",
    )
    pq.write_table(
        pa.table({"before": [picture(1)], "after": [picture(2)], "caption": captions[:1]}), FOLDER / "two.parquet"
    )
    padded = [picture(red) + bytes(12_000_000) for red in range(3)]
    pq.write_table(pa.table({"jpg": padded, "caption": captions}), FOLDER / "large-page.parquet", compression="zstd")
    long = pa.DictionaryArray.from_arrays([0] * 10_000, ["a dog " * 10_000])
    pq.write_table(pa.table({"caption": long}), FOLDER / "bomb.parquet", compression="zstd")


def write_shard() -> None:
    with tarfile.open(FOLDER / "shard.tar", "w") as shard:
        for red, name in enumerate(["one", "deep/" + "x" * 120, "../outside", "/tmp/outside"]):
            for extension, content in [(".png", picture(red)), (".txt", f"Picture {red} of four.".encode())]:
                member = tarfile.TarInfo(name + extension)
                member.size = len(content)
                shard.addfile(member, io.BytesIO(content))
        link = tarfile.TarInfo("link.png")
        link.type, link.linkname = tarfile.SYMTYPE, "../outside.png"
        shard.addfile(link)


def write_pictures() -> None:
    pillow_heif.register_heif_opener()
    pictures = FOLDER.parent / "data"
    upright = Image.open(pictures / "plain.webp").convert("RGB")
    upright.save(pictures / "plain.heic", quality=95)
    upright.save(pictures / "plain.avif", quality=95)
    others = [Image.new("RGB", upright.size, colour) for colour in ("black", "yellow")]
    upright.save(pictures / "moving.webp", save_all=True, append_images=others, lossless=True)
    grey = upright.convert("L")
    grey.convert("I").point(lambda value: value * 16).convert("I;16").save(pictures / "twelve.png")
    grey.save(pictures / "clear-grey.png", transparency=grey.getpixel((0, 0)))


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_workbooks()
    write_escapes()
    write_parquet()
    write_hugging_face()
    write_shard()
    write_dotted_shard()
    write_pictures()
