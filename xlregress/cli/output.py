"""Writing a result: never over the input, over another file only when told, and never by halves."""

import os
import shutil
import stat
from pathlib import Path

from xlregress.errors import Refusal


class Output:
    def __init__(
        self, asked: Path | None, default_name: str, *, force: bool, source: Path | None = None
    ) -> None:
        """Refuses before any work is done. A folder gets the default name; a bare name, .xlsx."""
        path = Path(default_name) if asked is None else asked
        if path.is_dir():
            path /= default_name
        elif not path.suffix:
            path = path.with_suffix(".xlsx")
        if source is not None and path.exists() and source.exists() and path.samefile(source):
            raise Refusal(
                f"{path} is the input file, which is never replaced: give -o another name."
            )
        if path.suffix.lower() != ".xlsx":
            raise Refusal(f"The result is an Excel workbook, so -o {path} must end in .xlsx.")
        if not path.parent.is_dir():
            raise Refusal(f"{path} cannot be written: there is no folder {path.parent}.")
        self.path, self.may_replace = path, force
        self.check_is_free()

    def write(self, content: bytes) -> None:
        target = self.path.resolve()
        draft = target.with_name(f".xlregress-{os.urandom(4).hex()}.tmp")
        try:
            # The mode comes first, so that a private file's new content is never open to others.
            draft.touch()
            if target.exists():
                shutil.copymode(target, draft)
            draft.write_bytes(content)
            # Asked again, because a long report leaves time for the file to appear.
            self.check_is_free()
            draft.replace(target)
        except OSError as error:
            hint = "; close it if it is open" if target.exists() else ""
            raise Refusal(f"{self.path} cannot be written: {error.strerror}{hint}.") from None
        finally:
            draft.unlink(missing_ok=True)

    def check_is_free(self) -> None:
        try:
            mode = self.path.stat().st_mode
        except FileNotFoundError:
            return
        if not self.may_replace:
            raise Refusal(
                f"{self.path} already exists: give --force to replace it, or -o for another name."
            )
        if not (mode & stat.S_IWUSR and os.access(self.path, os.W_OK)):
            raise Refusal(f"{self.path} is read-only, so it is not replaced: give -o another name.")
