"""Who a character is: a description, languages, notes and a portrait."""

import base64
from io import BytesIO

from PIL import Image, ImageOps

from engine.characters.character import Character
from engine.errors import Refusal
from engine.rules.screens import Form, TextField
from engine.text.parsing import one_line

TEXTS = {"description": 1000, "languages": 300, "notes": 2000}
"""Each with the most characters that it can have."""

MOST_UPLOADED = 20 * 2**20
_MEGAPIXELS = {"PNG": 9, "GIF": 9, "WEBP": 5, "JPEG": 13, "MPO": 13}  # what each can unpack in some 80 MB
MOST_KEPT, _SIDE = 18_000, 256
_HINTS = {
    "description": "How they look and who they are. A public sheet shows it.",
    "languages": "Those that they know, by name.",
    "notes": "Only their player and the GMs can read these.",
}


def form(character: Character) -> Form:
    text_fields = tuple(
        TextField(
            name.capitalize(), "\n".join(getattr(character.parts, name)), _HINTS[name], multiline=True, longest=most
        )
        for name, most in TEXTS.items()
    )
    portrait = TextField("Portrait", hint="A PNG, JPEG, WebP or GIF. Leave this empty to keep the one that is there.")
    return Form("about", "Edit", f"About {character.name}", text_fields, upload=portrait)


def read_text(name: str, typed: str) -> tuple[str, ...]:
    lines = tuple(map(one_line, typed.strip().splitlines()))
    if (length := len("\n".join(lines))) > TEXTS[name]:
        raise Refusal(f"{name.capitalize()} can have at most {TEXTS[name]:,} characters, and that has {length:,}.")
    return lines


def portrait_from(data: bytes) -> tuple[str, ...]:
    """Drawn afresh and small, so that nothing of the file is kept but the picture: not where a photo was taken."""
    try:
        image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF"))
        held_whole = image.width * image.height if "progressive" in image.info else 0
        image.draft("RGB", (2 * _SIDE, 2 * _SIDE))
        if (held_whole or image.width * image.height) > _MEGAPIXELS[image.format or ""] * 10**6:
            raise Image.DecompressionBombError
        image.thumbnail((4 * _SIDE, 4 * _SIDE))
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
    return _in_lines(saved.getvalue())


def _in_lines(data: bytes) -> tuple[str, ...]:
    """None longer than a file's text may be."""
    return tuple(base64.b64encode(data[start : start + 1500]).decode() for start in range(0, len(data), 1500))


def read_portrait(text: str) -> tuple[str, ...]:
    """One from a file. It is kept as it stands only if it is as we make them, so that it never fades with copying."""
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise Refusal("this must be a picture, in Base64.") from None
    remade = portrait_from(data)
    image = Image.open(BytesIO(data))
    is_ours = (image.format, image.mode) == ("JPEG", "RGB") and max(image.size) <= _SIDE and not image.getexif()
    return _in_lines(data) if is_ours and len(data) <= MOST_KEPT else remade


def picture(character: Character) -> bytes:
    return base64.b64decode("".join(character.parts.portrait))
