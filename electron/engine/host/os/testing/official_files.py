# Runs each case's snippets on the official client, over a real folder, and prints what each gave.
import json
import os
import sys

import pydantic_monty as monty

MODES = {'ro': 'read-only', 'rw': 'read-write', 'overlay': 'overlay'}

results = []
with monty.Monty() as pool:
    for case in json.load(sys.stdin):
        mounts = [
            monty.MountDir(host_path=folder['diskPath'], virtual_path=folder['mountPath'], mode=MODES[folder['mode']])
            for folder in case['folders']
        ]
        with pool.checkout(limits={'max_suspensions': 100_000}) as session:
            results.append([session.feed_run(source, mount=mounts) for source in case['snippets']])
print(json.dumps(results), flush=True)
os._exit(0)
