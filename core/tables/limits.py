"""The sizes past which input is refused. Each is far above real use."""

DOCUMENT_CHARACTERS = 5_000_000
LINE_CHARACTERS = 20_000_000
"""Of one line of a file, which may hold a document, its escapes and its other columns."""
COLUMNS = 16_384
SHEET_ROWS = 1_048_576
JSON_DEPTH = 64
SPEAKERS = 2_000
"""In one debate, whose graph grows with the square."""

UNPACKED_BYTES = 8_000_000_000
IN_MEMORY_BYTES = 200_000_000
"""Of what can't be read piece by piece: a workbook, a JSON object, a `.Z` file or ConVote."""
PACKING_RATIO = 200
"""Prose packs to about a third, so this stops a bomb long before its size would."""
ANY_RATIO_BYTES = 16_000_000
NESTED_ARCHIVES = 4
