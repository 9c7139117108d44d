"""The formats that Aisle knows and does not read, each with a way to convert it."""

import re
from pathlib import PurePath

_AS_CSV = "Open it in {}, and save the table as CSV."
_AS_XLSX = "Open it in {}, and save or export the table as xlsx."
_IN_PANDAS = "Convert it with pandas.{}(FILE).to_csv('table.csv', index=False)."
_IN_R = "In R, write.csv({}, 'table.csv', row.names = FALSE) converts it."
_COPY_OUT = "Get the table that it was made from, or copy the table into a spreadsheet."

# What it is, its extensions, how it starts, and what to do.
_FORMATS: tuple[tuple[str, str | None, bytes | None, str], ...] = (
    ("a Parquet file", "parquet|pq", rb"PAR1\x15", _IN_PANDAS.format("read_parquet")),
    ("an Arrow or Feather file", "feather|ipc", rb"ARROW1|FEA1", _IN_PANDAS.format("read_feather")),
    ("an Arrow file", "arrows?", rb"\xff{4}..\0\0", _AS_CSV.format("pyarrow or datasets")),
    ("an ORC file", "orc", rb"ORC[\0-\x1f]\0", _IN_PANDAS.format("read_orc")),
    ("an HDF5 file", "h5|hdf5?", rb"\x89HDF", _IN_PANDAS.format("read_hdf")),
    ("a Python pickle", "pkl|pickle", rb"\x80[\x02-\x05]", _IN_PANDAS.format("read_pickle")),
    ("a NumPy array", "np[yz]", rb"\x93NUMPY", _AS_CSV.format("Python")),
    ("an Avro file", "avro", rb"Obj\x01", _AS_CSV.format("Python or Spark")),
    ("an RDS file", "rds", rb"X\n\0\0\0", _IN_R.format("readRDS(FILE)")),
    ("an RData file", "rdata|rda", rb"RD[XA]\d\n", _IN_R.format("get(load(FILE))")),
    ("a SAS file", "sas7bdat", rb"\0{12}\xc2\xea\x81", _IN_R.format("haven::read_sas(FILE)")),
    ("a SAS transport file", "xpt", rb"HEADER RECORD\*{7}", _IN_R.format("haven::read_xpt(FILE)")),
    ("a MATLAB file", "mat", rb"MATLAB \d\.\d MAT", _AS_CSV.format("MATLAB")),
    ("a jamovi or JASP file", "omv|jasp", None, _AS_CSV.format("that program")),
    (
        "an OpenDocument spreadsheet",
        "f?ods",
        rb"PK.{28}mimetype.{0,40}opendocument\.spreadsheet",
        _AS_XLSX.format("LibreOffice"),
    ),
    ("a Numbers spreadsheet", "numbers", None, _AS_XLSX.format("Numbers")),
    ("a link to a Google Sheet", "gsheet", None, _AS_XLSX.format("a browser")),
    ("a binary Excel workbook", "xlsb", None, _AS_XLSX.format("Excel")),
    ("an old or locked Office file", None, rb"\xd0\xcf\x11\xe0", "Save it as plain xlsx or docx."),
    ("a MAXQDA project", r"mx\d+|mqda|mqex|mex\d*", None, _AS_XLSX.format("MAXQDA")),
    ("an NVivo project", "nvpx?", None, _AS_XLSX.format("NVivo")),
    ("an ATLAS.ti project", r"atlproj\w*|atlasti|hpr\d", None, _AS_XLSX.format("ATLAS.ti")),
    ("a REFI-QDA project or codebook", "qdpx|qdc", None, _AS_XLSX.format("your QDA program")),
    ("an Access database", "mdb|accdb", rb"\0\x01\0\0Standard ", _AS_XLSX.format("Access")),
    ("a DuckDB database", "duckdb", rb".{8}DUCK.\0", _AS_CSV.format("DuckDB")),
    ("an SQLite database", "sqlite3?", rb"SQLite format 3\0", _AS_CSV.format("an SQLite browser")),
    ("a PDF", "pdf", rb"%PDF-", _COPY_OUT),
    ("a word processor's document", "doc|odt|pages|rtf", rb"\{\\rtf", _COPY_OUT),
    ("a 7z or RAR archive", "7z|rar", rb"7z\xbc\xaf|Rar!\x1a", "Unpack it, and give the files."),
    ("a Zstandard file", "zst", rb"\x28\xb5\x2f\xfd", "Unpack it with zstd -d."),
)


def unread_format(path: PurePath, head: bytes = b"") -> str:
    """What a file is and how to convert it, to follow its name. Empty for any other format."""
    suffix = path.suffix.lower()[1:]
    by_name = [it for it in _FORMATS if it[1] and re.fullmatch(it[1], suffix)]
    found = by_name or [it for it in _FORMATS if it[2] and re.match(it[2], head, re.DOTALL)]
    return f"is {found[0][0]}, which Aisle does not read. {found[0][3]}" if found else ""
