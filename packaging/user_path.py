"""Run by the installer, as `user_path.py add FOLDER` or `remove FOLDER`, to edit the user's PATH.

NSIS would cut it off after 1,024 characters.
"""

import sys


def edited(path: str, action: str, folder: str) -> str:
    """Every other entry stays exactly as it was written."""
    entries = path.split(";") if path else []
    others = [it for it in entries if it.rstrip("\\").casefold() != folder.casefold()]
    if action == "remove":
        return ";".join(others)
    return path if others != entries else ";".join([*entries, folder])


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, edited(path, *sys.argv[1:]))
