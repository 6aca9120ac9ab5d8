"""Writes tests/fixtures/data with NumPy, h5py, Pillow, tifffile and safetensors: files that others wrote."""

from pathlib import Path

import h5py
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image, ImageCms
from safetensors.numpy import save_file

FOLDER = Path(__file__).resolve().parents[1] / "fixtures" / "data"


def quadrants(width: int, height: int) -> Image.Image:
    """Red and green above blue and white."""
    pixels = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], dtype=np.uint8)
    return Image.fromarray(pixels).resize((width, height), Image.Resampling.NEAREST)


def write_pictures() -> None:
    upright = quadrants(64, 32)
    upright.save(FOLDER / "plain.jpg", quality=95)
    upright.save(FOLDER / "plain.webp", lossless=True)
    upright.save(FOLDER / "plain.tiff", compression="tiff_lzw")
    upright.convert("CMYK").save(FOLDER / "cmyk.jpg", quality=95)
    upright.convert("P").save(FOLDER / "palette.png")
    upright.convert("L").save(FOLDER / "grey.jpg", quality=95)
    Image.fromarray(np.asarray(upright.convert("L")).astype(np.uint16) * 257).save(FOLDER / "sixteen.png")
    quadrants(10, 13).save(FOLDER / "tiny.png")

    clear = upright.convert("RGBA")
    clear.paste((0, 0, 0, 0), (32, 16, 64, 32))
    clear.save(FOLDER / "alpha.png")

    turn = Image.Transpose
    stored = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE, turn.ROTATE_90]
    for orientation, transposition in enumerate([*stored, turn.TRANSVERSE, turn.ROTATE_270], start=2):
        exif = Image.Exif()
        exif[0x112] = orientation
        upright.transpose(transposition).save(FOLDER / f"exif{orientation}.jpg", quality=95, exif=exif)

    # Frame n has n + 1 red columns, which Pillow stores as differences from the frame before.
    frames = [Image.new("RGB", (8, 4), "blue") for _ in range(8)]
    for index, frame in enumerate(frames):
        frame.paste("red", (0, 0, index + 1, 4))
    frames[0].save(FOLDER / "moving.gif", save_all=True, append_images=frames[1:])


def write_measurements() -> None:
    """The quadrants as satellites and scanners store them."""
    upright = quadrants(64, 32)
    upright.save(FOLDER / "plain.bmp")
    share = np.asarray(upright) / 255
    dim = np.full((32, 64, 1), 0.4)

    def write(name: str, values: NDArray[np.float64], kind: str, **options: object) -> None:
        tifffile.imwrite(FOLDER / name, values.astype(kind), compression="zlib", metadata=None, **options)

    write("big.tiff", 255 * share, "u1", bigtiff=True)
    write("infrared.tiff", 255 * np.dstack([share, dim]), "u1", photometric="rgb", extrasamples=[0])
    clear = np.dstack([share, np.ones((32, 64))])
    clear[16:, 32:] = 0
    write("alpha.tiff", 65535 * clear, "u2", photometric="rgb", extrasamples=[2])
    bands = np.dstack([500 + 1000 * share, 60000 * dim, dim])
    write("bands.tiff", bands, "u2", photometric="minisblack", planarconfig="contig")
    planes = bands.transpose(2, 0, 1)
    write("planes.tiff", planes, "u2", photometric="minisblack", planarconfig="separate")
    write("tiled-planes.tiff", 255 * share.transpose(2, 0, 1), "u1", photometric="rgb", tile=(16, 16))
    write("tiled-bands.tiff", planes, "u2", photometric="minisblack", planarconfig="separate", tile=(16, 16))
    write("signed.tiff", 1400 * share - 1000, "i2", photometric="rgb")
    write("double.tiff", 3e-4 * share, "f8", photometric="rgb")
    write("half.tiff", share, "f2", photometric="rgb", tile=(48, 48))
    write("long.tiff", np.dstack([1e6 * share, dim]), "i8", photometric="rgb", extrasamples=[0])
    tifffile.imwrite(FOLDER / "packed.tiff", (4095 * share).astype("u2"), photometric="rgb", bitspersample=12)
    heights = 120 + 900 * share
    heights[0, :2] = [[np.nan], [-3.4e38]]
    write("float.tiff", heights, "f4", photometric="rgb")
    heights[:6] = -9999
    write("no-data.tiff", heights, "f4", photometric="rgb", extratags=[(42113, "s", 0, "-9999", False)])


def write_profiles() -> None:
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    quadrants(64, 32).save(FOLDER / "srgb.jpg", quality=95, icc_profile=srgb)
    # A profile whose red is sRGB's blue, and whose blue is its red.
    red, blue = srgb.index(b"rXYZ"), srgb.index(b"bXYZ")
    swapped = bytearray(srgb)
    swapped[red : red + 4], swapped[blue : blue + 4] = b"bXYZ", b"rXYZ"
    stored = Image.fromarray(np.asarray(quadrants(64, 32))[..., ::-1])
    stored.save(FOLDER / "profile.jpg", quality=95, icc_profile=bytes(swapped))
    stored.save(FOLDER / "profile.png", icc_profile=bytes(swapped))


def regions(count: int) -> NDArray[np.float32]:
    """1, 2, 3, ... in rows of four."""
    return np.arange(1, 4 * count + 1, dtype=np.float32).reshape(count, 4)


def write_arrays() -> None:
    np.save(FOLDER / "half.npy", regions(3).astype(np.float16))
    np.save(FOLDER / "fortran.npy", np.asfortranarray(regions(3).astype(">f8")))
    np.save(FOLDER / "whole.npy", regions(3).astype(np.int64))
    np.savez_compressed(FOLDER / "regions.npz", boxes=np.zeros((3, 4)), feat=regions(3))
    save_file({"regions": regions(3)}, FOLDER / "peer.safetensors", {"by": "python"})

    counts = {7: 3, 42: 2}
    with h5py.File(FOLDER / "suffixed.h5", "w") as file:
        for image, count in counts.items():
            file[f"{image}_features"] = regions(count)
            file[f"{image}_boxes"] = np.zeros((count, 4))
    with h5py.File(FOLDER / "groups.h5", "w") as file:
        for image, count in counts.items():
            file[f"{image}/features"] = regions(count)
    with h5py.File(FOLDER / "stacked.h5", "w") as file:
        file["features"] = np.stack([regions(3), np.pad(regions(2), ((0, 1), (0, 0)))])
        file["ids"] = [f"COCO_val2014_{image:012}.jpg" for image in counts]


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_pictures()
    write_measurements()
    write_profiles()
    write_arrays()
