from storage.maintenance.backup import back_up


def test_two_backups_in_one_second_are_both_kept(tmp_path):
    (source := tmp_path / "tablehand.db").touch()
    assert len({back_up(source) for _ in range(3)}) == 3
