# /// monty-playground
# format = 2
# type-check = "off"
# answers = "recorded"
# [env]
# REGION = "EU"
# [inputs]
# user = "'ada'"
# [mounts]
# "/data" = "ro"
# ///

# %% [stubs]
# The host did not declare these. They are inferred from what the run did.
from typing import Any

from dataclasses import dataclass
@dataclass
class Account:
    owner: Any
    def withdraw(self, *args: Any, **others: Any) -> Any: ...

def account(*args: Any, **others: Any) -> Any: ...

async def slow(*args: Any, **others: Any) -> Any: ...

# %% [file /data/sales.csv]
# region,total 
# EU,30

# %% lines=5
#<- turn = 0

mine = account(user)
mine.withdraw(3)

#-> account('ada') => Account(owner='ada')
#-> Account.withdraw(3) => Decimal('7.50')
#=> Decimal('7.50')

# %%
#<- turn = 1
import os
print(open('/data/sales.csv').read(), os.getenv('REGION'), turn)
await slow(2)
#-> slow(2) => (2, datetime.date(2025, 1, 2))
#> region,total 
#> EU,30
#>  EU 1
#=> (2, datetime.date(2025, 1, 2))

# %%
#<- turn = 2
mine.ownr
#!> AttributeError: 'Account' object has no attribute 'ownr'

# %% lines=6
#<- turn = 3
text = '''
# %%
'''
len(text)
#=> a comment
#=> 6
