# A night of runs for `record`: night.py HOST has a scripted model send each list of programs on standard input.
import asyncio
import json
import logging
import os
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / 'profiles' / 'testing'))

from frameworks import judge_all  # noqa: E402

logging.disable(logging.CRITICAL)
tools = (HERE / 'billing.py').read_text()
asyncio.run(judge_all([{'profile': sys.argv[1], 'tools': tools, 'programs': each} for each in json.load(sys.stdin)]))
# The official client's threads can crash an interpreter that is shutting down.
os._exit(0)
