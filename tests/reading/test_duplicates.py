import itertools

from truepath.reading import read_rows

HEADER = "id,time,lon,lat,lc,smaj"
ROWS = [
    "a,2021-03-21 10:00,1,2,A,",
    "a,2021-03-21 10:00,1,2,A,900",  # The same fix, with more said of it.
    "a,2021-03-21 10:00,1,1,B,",  # Another fix at that instant.
    "a,2021-03-21 09:00,1,2,B,",
]


def test_repeats_count_once_and_row_order_does_not_matter(saved):
    for rows in itertools.permutations(ROWS):
        reading = read_rows(saved("\n".join([HEADER, *rows, "b,2021-03-21 10:00,1,2,A,"])))
        assert [rows[line - 2] for line in reading.fixes["line"][:3]] == [ROWS[3], ROWS[2], ROWS[1]]
        assert reading.rows["reason"][rows.index(ROWS[0])] == "duplicate"
        assert sorted(reading.fixes.index) == reading.rows.index[reading.rows["used"]].tolist()
        assert len(reading.fixes) == 4


def test_the_fixes_of_a_fit_read_as_before(saved):
    text = """
        id,time,lon,lat,file,line,used,reason,residual,weight
        a,2021-03-21T10:00:00Z,1,2,x.csv,2,true,,5,1
        a,2021-03-21T10:00:00Z,1,3,x.csv,3,false,the worse of two solutions,,
        a,2021-03-21T11:00:00Z,1,4,x.csv,4,false,hidden by the owner,,
    """
    assert read_rows(saved(text)).fixes["lat"].tolist() == [2, 3]
