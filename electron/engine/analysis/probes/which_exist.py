# Its value is those of the input `names` that are builtins on this worker.
def exists(name: str) -> bool:
    try:
        eval(name, {})
        return True
    except Exception:
        return False


[name for name in names if exists(name)]
