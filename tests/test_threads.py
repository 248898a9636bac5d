import threading

import pytest

from truepath.threads import ahead_in_threads, in_threads, using_threads


def test_items_run_side_by_side_and_answer_in_order():
    both = threading.Barrier(2, timeout=30)

    def square(number):
        both.wait()
        return number**2

    with using_threads(2):
        assert in_threads(square, range(4)) == [0, 1, 4, 9]


def test_work_stays_in_its_thread_unless_more_are_allowed():
    def threads_used(_):
        return {threading.get_ident(), *in_threads(lambda _: threading.get_ident(), range(3))}

    assert len(threads_used(None)) == 1
    with using_threads(2):
        assert [len(each) for each in in_threads(threads_used, range(2))] == [1, 1]


def test_only_a_few_answers_are_made_before_they_are_wanted():
    begun = []
    with using_threads(2):
        for number, answer in enumerate(ahead_in_threads(lambda n: begun.append(n) or -n, range(20), 3)):
            assert answer == -number
            assert len(begun) <= number + 4


def test_a_fault_in_a_thread_reaches_the_caller():
    with using_threads(2), pytest.raises(ZeroDivisionError):
        in_threads(lambda number: 1 / number, [1, 0, 2])
