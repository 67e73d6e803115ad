"""Times a call, and prints it as Go's benchmarks do."""

import time
from collections.abc import Callable


def lap(name: str, work: Callable[[], object], times: int = 1) -> None:
    """The mean of some calls. If there are several, one more comes first and is not timed."""
    if times > 1:
        work()
    start = time.perf_counter_ns()
    for _ in range(times):
        work()
    print(f"Benchmark/{name} {times} {(time.perf_counter_ns() - start) // times} ns/op")
