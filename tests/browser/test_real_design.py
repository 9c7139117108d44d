"""A design on whole real articles, from its codebook to its report, answered in the browser.

The evaluators are scripted. They look for words, and each reads less of an article than the last.
"""

import gzip
from collections import defaultdict
from itertools import islice

import krippendorff
import numpy as np
import pytest

from tests.annotator.cli.running import run, run_json
from tests.browser.test_questions import PHONE
from tests.core.coding.test_feedback import words_in
from tests.core.coding.town import read_sheet

pytestmark = pytest.mark.slow

FRAMES = {
    "economic": "econom", "capacity": "fund", "morality": "moral", "fairness": "fair",
    "legality": "court", "policy": "policy", "crime": "crim", "security": "secur",
    "health": "health", "life": "famil", "identity": "cultur", "public": "poll",
    "political": "republican", "external": "foreign", "other": "media",
}  # fmt: skip
TONES = {"-1": "Negative", "0": "Neutral", "1": "Positive", "9": "Can't tell"}
CODEBOOK = [
    "question,kind,wording,asked_if,label,name,off_scale",
    "relevant,single,Is it about government?,,yes,Yes,",
    "relevant,,,,no,No,",
    *(
        f"tone,ordinal,Its tone?,relevant=yes,{n},{it},{'yes' * (n == '9')}"
        for n, it in TONES.items()
    ),
    *(f"frames,multiple,Its frames?,relevant=yes,{frame},," for frame in FRAMES),
]
READS = {"Ann": 1, "Bob": 0.7, "Cy": 0.5}


def opinion(article, share):
    words = article.lower().split()
    text = " ".join(words[: round(len(words) * share)])
    if text.count("president") + text.count("government") < 2:
        return {"relevant": "no", "tone": "", "frames": ""}
    balance = text.count(" will ") - text.count(" not ")
    tone = "9" if balance == 1 else str(int(np.sign(balance)))
    frames = ";".join(frame for frame, stem in FRAMES.items() if stem in text)
    return {"relevant": "yes", "tone": tone, "frames": frames or "none"}


def answer(tab, said, by_buttons):
    names = [said["relevant"].capitalize(), TONES.get(said["tone"])]
    names += [frame.capitalize() for frame in FRAMES if frame in said["frames"].split(";")]
    for name in filter(None, names):
        button = tab.page.locator(f'#labels button[aria-label^="{name},"]')
        button.click() if by_buttons else tab.press(button.locator("kbd").text_content().lower())
    if said["frames"]:
        tab.page.click("#end-set") if by_buttons else tab.press("Enter")


def oracle(said, question, value, level="nominal"):
    """α by the `krippendorff` package. A question that was not asked is missing."""
    table = [
        [value(each[name][question]) if each[name][question] else np.nan for each in said.values()]
        for name in READS
    ]
    return krippendorff.alpha(table, level_of_measurement=level)


def test_from_the_codebook_to_the_report(real_data, computer, tmp_path):
    study, articles, codebook = (tmp_path / it for it in ("s.aisle", "a.jsonl", "codebook.csv"))
    with gzip.open(real_data / "news" / "articles.jsonl.gz") as lines:
        articles.write_bytes(b"".join(islice(lines, 60)))
    codebook.write_text("\n".join(CODEBOOK))
    run("import", study, articles, "--unit", "document")
    run("codebook", study, "--set", codebook)
    team = [word for name in READS for word in ("--evaluator", name)]
    run("blocks", study, "--documents", 24, "--overlap", "all", *team)

    said, returned = defaultdict(dict), []
    for packet in run_json("packets", study, tmp_path / "out", "--format", "html")["packets"]:
        name = packet["evaluator"]
        tab = computer(**PHONE if name == "Cy" else {}).open(tmp_path / packet["path"])
        tab.click("Start labelling")
        for _ in range(packet["sentences"]):
            text = " ".join(tab.sentence.split())
            said[text][name] = opinion(text, READS[name])
            answer(tab, said[text][name], by_buttons=name == "Cy")
        assert "One step left" in tab.words
        returned.append(tab.save())

    given = sum(bool(it) for each in said.values() for one in each.values() for it in one.values())
    assert f"{given} new judgments" in run("merge", study, *returned).output
    first = run_json("agreement", study)["questions"]
    run("undo", study)
    assert run_json("status", study)["judgments"] == 0
    assert f"{given} new judgments" in run("merge", study, *reversed(returned)).output

    relevant, tone, frames = questions = run_json("agreement", study)["questions"]
    assert [it["alpha"] for it in questions] == pytest.approx([it["alpha"] for it in first])
    assert relevant["alpha"] == pytest.approx(oracle(said, "relevant", ["no", "yes"].index))
    on_scale = oracle(said, "tone", lambda it: np.nan if it == "9" else int(it), "ordinal")
    assert tone["alpha"] == pytest.approx(on_scale)
    sets = [[it["frames"] for it in each.values() if it["frames"]] for each in said.values()]
    paired = [it.split(";") for each in sets if len(each) > 1 for it in each]
    shares = {frame: np.mean([frame in it for it in paired]) for frame in FRAMES}
    spreads = {frame: share * (1 - share) for frame, share in shares.items() if 0 < share < 1}
    alphas = {it: oracle(said, "frames", lambda of, it=it: it in of.split(";")) for it in spreads}
    assert len(alphas) > 10
    assert {it: frames["per_label_alpha"][it] for it in alphas} == pytest.approx(alphas)
    pooled = np.average([*alphas.values()], weights=[*spreads.values()])
    assert frames["alpha"] == pytest.approx(pooled)

    for name in ("relevant", "tone", "frames"):  # Ann read all of each, and is taken to be right
        disputes = run_json("settle", study, "--question", name)["rows"]
        assert disputes
        for row in disputes:
            right = said[" ".join(row["text"].split())]["Ann"][name]
            run("settle", study, "--question", name, row["number"], right)
    run("export", study, "coded", "-o", tmp_path / "coded.csv")
    coded = {
        " ".join(row["text"].split()): {name: row[name] for name in ("relevant", "tone", "frames")}
        for row in read_sheet(tmp_path / "coded.csv")
    }
    assert coded == {text: each["Ann"] for text, each in said.items()}

    run("report", study, "-o", tmp_path / "report.html")
    report = words_in(tmp_path / "report.html")
    for question in questions:
        assert question["name"] in report
        assert f"{question['alpha']:.3f}" in report
