# A host on the official client, with mounts, host objects, a module, inputs and variables: raw_host.py FOLDER runs the
# programs on standard input (JSON).
import asyncio
import datetime
import decimal
import json
import sys
from dataclasses import dataclass

import pydantic_monty as monty


@dataclass
class Account:
    owner: str
    balance: decimal.Decimal

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError('not enough')
        self.balance -= amount
        return self.balance


def account(owner):
    exposed = {'eager_attrs': ['owner'], 'lazy_attrs': {'balance'}, 'allowed_methods': {'withdraw'}}
    return monty.ClassInstance(Account(owner, decimal.Decimal('10.50')), **exposed)


async def slow(n):
    await asyncio.sleep(n / 100)
    return (n, datetime.date(2025, 1, n))


def os_call(*, name, args, **_):
    return {'REGION': 'EU'}.get(*args) if name == 'os.getenv' else monty.NOT_HANDLED


async def main(folder, programs):
    mail = monty.ExternalModule({'send': lambda to: f'sent to {to}', 'LIMIT': 5})
    mounts = [
        monty.MountDir(host_path=f'{folder}/data', virtual_path='/data', mode='read-only'),
        monty.MountDir(host_path=f'{folder}/out', virtual_path='/out', mode='read-write'),
    ]
    names = {'account': account, 'slow': slow, 'RATE': 0.5}
    async with monty.AsyncMonty() as pool, pool.checkout(external_modules={'mail': mail}) as session:
        for number, code in enumerate(programs):
            inputs = {'user': 'ada', 'turn': number}
            try:
                print(await session.feed_run(code, inputs=inputs, external_lookup=names, mount=mounts, os=os_call))
            except monty.MontyError as error:
                print(error)


asyncio.run(main(sys.argv[1], json.load(sys.stdin)))
