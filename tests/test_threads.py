from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from symtrek import threads


def cores():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.mark.skipif(not cores(), reason="this BLAS has no setting for its threads")
def test_the_limit_holds_within_the_block_and_only_the_main_thread_sets_it():
    threads._libraries.cache_clear()  # other tests may have loaded SciPy's own BLAS since
    limited = threads.on_one_core()(cores)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as other:
        assert (limited(), cores(), other.submit(limited).result()) == ({1}, {2}, {2})
