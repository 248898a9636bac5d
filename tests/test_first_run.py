import numba

from truepath.kalman.first_run import explaining_delay


def test_where_nothing_can_be_saved_it_says_once_what_to_do(capsys):
    with explaining_delay():
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
    assert capsys.readouterr().err.count("NUMBA_CACHE_DIR") == 1
