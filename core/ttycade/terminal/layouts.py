"""Where the characters of non-Latin keyboard layouts are, by the US key in the same place."""

Places = dict[str, str]
"""From a character to the US key that types it."""

_US = "qwertyuiop[]asdfghjkl;'zxcvbnm,./1234567890"
# In the order of _US, with a space for a key to leave alone. Of layouts that share a letter, the
# first is assumed until a letter that it lacks is typed.
_CHARACTERS = {
    "Russian": "йцукенгшщзхъфывапролджэячсмитьбю.",
    "Ukrainian": "йцукенгшщзхїфівапролджєячсмитьбю.",
    "Belarusian": "йцукенгшўзх фывапролджэячсмітьбю.",
    "Serbian": "љњертзуиопшђасдфгхјклчћжџцвбнм",
    "Greek": ";ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ",
    "Hebrew": "/'קראטוןםפ  שדגכעיחלךף,זסבהנמצתץ.",
    "Arabic": "ضصثقفغعهخحجدشسيبلاتنمكطئءؤرﻻىةوزظ١٢٣٤٥٦٧٨٩٠",
    "Persian": "ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپو  ۱۲۳۴۵۶۷۸۹۰",
    "Thai": "ๆไำพะัีรนยบลฟหกดเ้่าสวงผปแอิืทมใฝๅ/-ภถุึคตจ",
    "Hindi": "ौैाीूबहगदजड़ोे्िुपरकतचटॆंमनवलस  य१२३४५६७८९०",
    "Georgian": "ქწერტყუიოპ  ასდფგჰჯკლ  ზხცვბნმ",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ  ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  ㅋㅌㅊㅍㅠㅜㅡ",
}
_LAYOUTS: list[Places] = [
    {char: key for char, key in zip(characters, _US, strict=False) if char != " "}
    for characters in _CHARACTERS.values()
]
# What Chinese and Japanese input methods send for ASCII keys.
_FULL_WIDTH: Places = {
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
    **dict(zip("\u3000、。・", " ,./", strict=True)),
}
_LAYOUTS.append(_FULL_WIDTH)
_LAST_LATIN = "\u024f"


def is_latin(char: str) -> bool:
    return char <= _LAST_LATIN


def layout_with(char: str) -> Places:
    """The likeliest layout to have typed this character. Empty if we know of none."""
    return next((layout for layout in _LAYOUTS if char in layout), {})


def goes_by_place(char: str, place: str) -> bool:
    """Hebrew has "/" in the place of Q, and that is Q. Dvorak has "'" there, and that is not."""
    return not is_latin(char) or any(layout.get(char) == place for layout in _LAYOUTS)
