"""Actions of an import's preview. See `actions` for the encoding."""

from dataclasses import dataclass

from bot.domain.identifiers import PostId
from bot.domain.import_mode import ImportMode
from bot.parsers.spreadsheet.model import DateOrder, ImportChoices
from bot.presenters.actions import Action


@dataclass(frozen=True)
class PreviewImport(Action):
    """Has the fields of ImportChoices."""

    code = "mapping"
    post_id: PostId
    sheet: str | None = None
    encoding: str | None = None
    bowler: str | None = None
    date: str | None = None
    date_order: DateOrder | None = None
    edited_flags: int = 0
    selected_flags: int = 0

    @property
    def choices(self) -> ImportChoices:
        return ImportChoices(**{field: getattr(self, field) for field in ImportChoices._fields})


@dataclass(frozen=True)
class ConfirmImport(PreviewImport):
    code = "confirm"
    mode: ImportMode = ImportMode.DETECT
