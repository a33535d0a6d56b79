import threading

import polars as pl
import pytest

from umbrage.text.batches import as_list, distinct, in_parallel, joined


@pytest.mark.parametrize("kind", [list, pl.Series])
@pytest.mark.parametrize("threads", [1, 2, 3, None])
@pytest.mark.parametrize("count", [1, 10, 11, 95])
def test_parallel_work_covers_the_texts_in_order_within_its_limits(kind, threads, count):
    texts = [str(number) for number in range(count)]
    workers = set()

    def work(part):
        workers.add(threading.get_ident())
        return part

    parts = in_parallel(work, kind(texts), (4, 10), threads)
    assert as_list(joined(parts)) == texts
    assert all(1 <= len(part) <= 10 for part in parts)
    assert len(workers) <= (threads or pl.thread_pool_size())


@pytest.mark.parametrize("kind", [list, pl.Series])
def test_repeats_are_left_out_and_can_be_put_back(kind):
    texts = [str(number % 7) for number in range(500)]
    different, places = distinct(kind(texts))
    assert len(different) < 100
    assert [different[place] for place in places.tolist()] == texts


def test_texts_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(pl.Series, "hash", lambda self: pl.zeros(len(self), pl.UInt64, eager=True))
    texts = [str(number) for number in range(500)]
    different, places = distinct(pl.Series(texts))
    assert different.gather(places).to_list() == texts
