from core.base.files import replacing


def test_the_draft_of_a_killed_attempt_goes_when_the_file_is_next_written(tmp_path):
    drafts = []
    for name in ("study.bak", "other.csv"):
        with replacing(tmp_path / name) as draft:
            drafts.append(draft)
    for draft in drafts:
        draft.touch()

    with replacing(tmp_path / "study.bak"):
        pass

    assert [draft.exists() for draft in drafts] == [False, True]
