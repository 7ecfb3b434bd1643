# Real hosts for `record` and `import` to take in: agent.py HOST [FOLDER] runs the programs on standard input (JSON).
# With a folder, the traces of the run are written there.
import asyncio
import json
import os
import sys
from pathlib import Path

SHARED = Path(__file__).parents[3] / 'profiles' / 'testing'
sys.path.insert(0, str(SHARED))
if len(sys.argv) > 2:
    sys.path.append(str(Path(__file__).parents[5] / '.runtime' / 'logfire'))

from frameworks import on_fastmcp, scripted_agent, tools_in  # noqa: E402

TOOLS = tools_in((SHARED / 'shop.py').read_text())


def start_tracing():
    import logfire
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    exporter = InMemorySpanExporter()
    logfire.configure(send_to_logfire=False, console=False, additional_span_processors=[SimpleSpanProcessor(exporter)])
    return logfire, exporter


def write_spans(spans, folder, name):
    from google.protobuf.json_format import MessageToJson
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    Path(folder, f'{name}-otlp.json').write_text(MessageToJson(encode_spans(spans)))
    Path(folder, f'{name}-console.json').write_text(''.join(f'{span.to_json()}\n' for span in spans))


async def pydantic_ai(programs, folder):
    if folder:
        logfire, exporter = start_tracing()
        logfire.instrument_pydantic_ai()
    result = await scripted_agent(TOOLS, programs).run('What did order 7 cost?')
    print(result.output)
    if folder:
        write_spans(exporter.get_finished_spans(), folder, 'pydantic-ai')
        Path(folder, 'messages.json').write_bytes(result.all_messages_json())
        from odd_runs import write_odd_runs

        await write_odd_runs(exporter, write_spans, folder)


async def fastmcp(programs, _folder):
    print(json.dumps(await on_fastmcp(TOOLS, None, programs, {})))


async def traced_client(programs, folder):
    import pydantic_monty as monty

    logfire, exporter = start_tracing()
    logfire.instrument_monty()

    async def later(n):
        return [n]

    names = {'price': lambda sku, count=1: {'sku': sku, 'total': 2.0 * count}, 'fail': lambda: 1 / 0, 'later': later}
    stubs = 'def price(sku: str, count: int = 1) -> dict: ...\ndef fail() -> None: ...\n'
    stubs += 'async def later(n: int) -> list: ...\nrate: int'
    async with monty.AsyncMonty() as pool, pool.checkout(type_check=True, type_check_stubs=stubs) as session:
        for code in programs:
            try:
                await session.feed_run(code, external_lookup=names, inputs={'rate': 3})
            except monty.MontyError as error:
                print(error)
    write_spans(exporter.get_finished_spans(), folder, 'monty')


if __name__ == '__main__':
    host, *folder = sys.argv[1:]
    asyncio.run(globals()[host](json.load(sys.stdin), folder[0] if folder else None))
    # The official client sometimes aborts while Python shuts down.
    sys.stdout.flush()
    os._exit(0)
