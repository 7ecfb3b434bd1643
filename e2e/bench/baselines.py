"""Prints one figure, in milliseconds, for the official client or ipykernel."""

import json
import statistics
import sys
import time


def median_ms(count, work, pause=0.0):
    samples = []
    for index in range(count):
        time.sleep(pause)
        start = time.perf_counter()
        work(index)
        samples.append((time.perf_counter() - start) * 1000)
    return statistics.median(samples)


def official(measure):
    from pydantic_monty import Monty, MontyTypingError, MountDir

    checks = measure in ('check', 'run')
    with Monty() as pool, pool.checkout(type_check=checks, limits={'max_suspensions': 10**9}) as session:
        if measure == 'feed':
            return median_ms(5000, lambda _: session.feed_run('1 + 1'))
        if measure == 'call':
            loop = 'for n in range(5000):\n    double(n)'
            return median_ms(3, lambda _: session.feed_run(loop, external_lookup={'double': lambda n: n * 2})) / 5000
        snippets = json.load(sys.stdin)
        if measure == 'read':
            folder, source = snippets
            mount = MountDir(host_path=folder, virtual_path='/data', mode='read-only')
            return median_ms(9, lambda _: session.feed_run(source, mount=mount))
        all_ms = median_ms(1, lambda _: [session.feed_run(each, print_callback=lambda *_: None) for each in snippets])

        def refused(index):
            try:
                session.feed_run(f"f1('{index}')")
            except MontyTypingError:
                return
            raise AssertionError('it was accepted')

        return median_ms(1000, refused) if measure == 'check' else all_ms


def kernel():
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()
    try:
        return median_ms(30, lambda index: client.execute_interactive(f'{index} + 1', output_hook=lambda _: None), 0.3)
    finally:
        manager.shutdown_kernel(now=True)


print(kernel() if sys.argv[1] == 'kernel' else official(sys.argv[1]))
