# /// monty-playground
# format = 2
# [os_policy]
# datetime = 2025-03-14T09:00:00Z
# [mounts]
# "/data" = "ro"
# "/out" = "rw"
# [env]
# REGION = "EU"
# ///

# %% [file /data/sales.csv]
# day,region,total
# 2025-02-20,EU,40
# 2025-03-10,EU,30
# 2025-03-12,US,55
# 2025-03-13,EU,12

# %% [markdown]
# # Files and the clock
#
# What a host mounts, sets and lets a snippet know.
#
# Monty has no disk. Every `open` is a question to the host, which answers from the folders that it has **mounted**.
# The **Files** tab shows this session's: `/data` can be read, and `/out` written too.

# %%
from pathlib import Path
print(Path('/data/sales.csv').read_text())
#> day,region,total
#> 2025-02-20,EU,40
#> 2025-03-10,EU,30
#> 2025-03-12,US,55
#> 2025-03-13,EU,12
#>

# %% [markdown]
# A read-only mount refuses a write, and a path outside every mount is refused whether or not such a file exists.

# %%
Path('/data/notes.txt').write_text('mine')
#!> PermissionError: [Errno 30] Read-only file system: '/data/notes.txt'

# %%
Path('/etc/passwd').read_text()
#!> PermissionError: Permission denied: '/etc/passwd'

# %% [markdown]
# Environment variables and the time are the host's to give, too. In the **Environment** tab, this session's clock
# stands still, so a snippet that reads it gives the same result every day. That is what lets a session be a test.

# %%
import os
from datetime import date, timedelta
os.getenv('REGION'), os.getenv('HOME'), date.today()
#=> ('EU', None, datetime.date(2025, 3, 14))

# %% [markdown] Exercise: read a table
# Make `sales` give the summed `total` of one region, from the CSV file at `path`.
#
# Hint: `csv.DictReader(open(path))` gives a dict for each row.
#
# Hint: Every value in a row is text, so convert the total with `int`.
#
# Check:
#     assert sales('/data/sales.csv', 'EU') == 82
#     open('/out/other.csv', 'w').write('region,total\nUS,4\nUS,5\n')
#     assert sales('/out/other.csv', 'US') == 9
#
# Solution:
#     import csv
#
#     def sales(path: str, region: str) -> int:
#         with open(path) as file:
#             return sum(int(row['total']) for row in csv.DictReader(file) if row['region'] == region)

# %% Exercise: read a table
import csv

def sales(path: str, region: str) -> int:
    return 0

# %% [markdown] Exercise: the last few days
# Make `is_recent` say whether an ISO date is today or one of the `days` days before it.
#
# Hint: `date.fromisoformat(day)` reads it, and one date minus another has `.days`.
#
# Check:
#     assert [is_recent(day, 4) for day in ['2025-03-14', '2025-03-10', '2025-03-09', '2025-03-15']] == [True, True, False, False]
#
# Solution:
#     from datetime import date
#
#     def is_recent(day: str, days: int) -> bool:
#         return 0 <= (date.today() - date.fromisoformat(day)).days <= days

# %% Exercise: the last few days
from datetime import date

def is_recent(day: str, days: int) -> bool:
    return True

# %% [markdown] Exercise: write a report
# `report` is to write this month's totals for each region as JSON, to a file that is named after the month, such as
# `2025-03.json`, and give its path. Fix it.
#
# Hint: Only `/out` can be written to.
#
# Hint: Add to a region's total, and pass over the rows of other months.
#
# Check:
#     import json
#     assert report() == '/out/2025-03.json'
#     assert json.loads(open('/out/2025-03.json').read()) == {'EU': 42, 'US': 55}
#
# Solution:
#     import csv
#     import json
#     from datetime import date
#     from pathlib import Path
#
#     def report() -> str:
#         month = date.today().strftime('%Y-%m')
#         totals = {}
#         for row in csv.DictReader(open('/data/sales.csv')):
#             if row['day'].startswith(month):
#                 totals[row['region']] = totals.get(row['region'], 0) + int(row['total'])
#         path = Path('/out') / f'{month}.json'
#         path.write_text(json.dumps(totals))
#         return str(path)

# %% Exercise: write a report
import csv
import json
from datetime import date
from pathlib import Path

def report() -> str:
    month = date.today().strftime('%Y-%m')
    totals = {}
    for row in csv.DictReader(open('/data/sales.csv')):
        totals[row['region']] = int(row['total'])
    path = Path('/data') / f'{month}.json'
    path.write_text(json.dumps(totals))
    return str(path)

report()
#!> PermissionError: [Errno 30] Read-only file system: '/data/2025-03.json'
