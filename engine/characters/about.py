"""Who a character is: a description, languages, notes and a portrait."""

import base64
from io import BytesIO

from PIL import Image, ImageOps

from engine.characters.character import Character
from engine.errors import Refusal
from engine.rules.screens import Form, TextField
from engine.text.parsing import one_line

TEXTS = {"description": 1000, "languages": 300, "notes": 2000}
"""The maximum length of each text, by its field in `Parts`."""

MOST_UPLOADED = 20 * 2**20  # bytes
_MEGAPIXELS = {"PNG": 9, "GIF": 9, "WEBP": 5, "JPEG": 13, "MPO": 13}  # the most that can be decoded in about 80 MB
MOST_KEPT = 18_000  # bytes of a stored portrait
_SIDE = 256  # pixels
_BYTES_PER_LINE = 1500
_HINTS = {
    "description": "How they look and who they are. A public sheet shows it.",
    "languages": "The languages that they know.",
    "notes": "Only their player and the GMs can read these.",
}


def form(character: Character) -> Form:
    """Return the form for editing a character's texts and portrait, prefilled."""
    text_fields = tuple(
        TextField(
            name.capitalize(), "\n".join(getattr(character.parts, name)), _HINTS[name], multiline=True, longest=longest
        )
        for name, longest in TEXTS.items()
    )
    portrait = TextField("Portrait", hint="A PNG, JPEG, WebP or GIF. Leave this empty to keep the one that is there.")
    return Form("about", "Edit", f"About {character.name}", text_fields, upload=portrait)


def read_text(name: str, typed: str) -> tuple[str, ...]:
    """Split a typed description, language list or notes into clean lines, and refuse text that is too long."""
    lines = tuple(map(one_line, typed.strip().splitlines()))
    if (length := len("\n".join(lines))) > TEXTS[name]:
        raise Refusal(f"{name.capitalize()} can have at most {TEXTS[name]:,} characters, and that has {length:,}.")
    return lines


def portrait_from(data: bytes) -> tuple[str, ...]:
    """Convert an uploaded picture to a small JPEG, as lines of Base64. Metadata, such as a location, is dropped."""
    try:
        image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF"))
        pixels = image.width * image.height
        image.draft("RGB", (2 * _SIDE, 2 * _SIDE))
        if "progressive" not in image.info:  # a progressive JPEG is decoded at full size whatever is asked for
            pixels = image.width * image.height
        if pixels > _MEGAPIXELS[image.format or ""] * 10**6:
            raise Image.DecompressionBombError
        # A smooth filter would first copy the whole picture. The second shrinking, below, is smooth.
        image.thumbnail((4 * _SIDE, 4 * _SIDE), Image.Resampling.NEAREST)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal("That picture has too many pixels. Shrink it to 2,000 a side.") from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("I can't read that as a picture. Save it as a PNG or a JPEG.") from None
    upright.thumbnail((_SIDE, _SIDE))
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    for quality in (85, 70, 50, 25, 5):
        flat.save(saved := BytesIO(), "JPEG", quality=quality, optimize=True)
        if saved.tell() <= MOST_KEPT:
            break
    return _base64_lines(saved.getvalue())


def _base64_lines(data: bytes) -> tuple[str, ...]:
    """Encode data as Base64, in lines short enough for a text field of a file."""
    return tuple(
        base64.b64encode(data[start : start + _BYTES_PER_LINE]).decode()
        for start in range(0, len(data), _BYTES_PER_LINE)
    )


def read_portrait(text: str) -> tuple[str, ...]:
    """Parse a portrait from a character file.

    One that is already a small JPEG with no metadata is kept unchanged, so that copying it never lowers its quality.
    """
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise Refusal("this must be a picture, in Base64.") from None
    remade = portrait_from(data)
    image = Image.open(BytesIO(data))
    is_small_jpeg = (image.format, image.mode) == ("JPEG", "RGB") and max(image.size) <= _SIDE
    if is_small_jpeg and not image.getexif() and len(data) <= MOST_KEPT:
        return _base64_lines(data)
    return remade


def picture(character: Character) -> bytes:
    """Return the character's portrait as a JPEG."""
    return base64.b64decode("".join(character.parts.portrait))
