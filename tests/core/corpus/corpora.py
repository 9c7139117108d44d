"""Small made-up corpora, and a way to read them without a study."""

import io
import tarfile
from pathlib import Path

from core.corpus.imports import ImportRemarks, ImportSettings
from core.readers import read_sources

TREC = Path(__file__).parent / "trec"
CASES = Path(__file__).parent / "cases"

OPENING = (
    "mr. speaker , i ca n't back h.r. 12 , the `` ferry act. '' \n"
    "it costs $ 5 million in new york -- too much . \n"
)
YIELDING = "i yield to the gentleman from maine ( mr. mcalder ) xz4000020 . \n"
CONVOTE_FILES = {
    "README.v1.1.txt": "About the corpus.",
    "graph_edge_data/edges_individual_document.v1.1.csv": "a,1,2\n",
    **{
        f"data_stage_{stage}/test_set/007_400001_0001002_DMN.txt": OPENING + YIELDING
        for stage in ("one", "two")
    },
    "data_stage_three/test_set/007_400001_0001002_DMN.txt": OPENING.replace("\n", " "),
    "data_stage_one/test_set/007_400002_0001001_ROY.txt": "my amendment is sound . \n",
    "data_stage_one/test_set/007_400003_0001003_XOY.txt": "i yield . \n",
    "data_stage_two/test_set/007_400003_0001003_XOY.txt": "i yield . \n",
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def tar_bytes(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def read(path, **settings):
    """The articles or debates at `path`, and the remarks on them."""
    remarks = ImportRemarks()
    found = read_sources({path: ImportSettings(**settings)}, remarks)
    return [one.content for one in found], remarks
