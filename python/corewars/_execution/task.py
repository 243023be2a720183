"""What runs on a Dask worker."""

from collections.abc import Callable

Reply = bytes | tuple[str, str, str]
"""The pieces' pickled results; or else the worker's address and name, and what is wrong with it."""


def portable_task() -> Callable[[int, bytes], Reply]:
    """The function that plays a batch of pickled pieces, or says why this worker must not.

    It is nested and uses no globals, so Dask sends its code and not its name. That lets a worker
    without corewars answer, and the scheduler needs none.
    """

    def corewars_batch(engine: int, batch: bytes) -> Reply:
        import pickle

        from distributed import get_worker

        worker = get_worker()
        who = worker.address, str(worker.name)
        try:
            import corewars
        except ImportError as error:
            return *who, f"cannot import corewars ({error})"
        if engine != corewars.ENGINE_VERSION:
            return *who, f"has engine version {corewars.ENGINE_VERSION}, not {engine}"
        try:
            pieces = pickle.loads(batch)
        except (ImportError, AttributeError, TypeError):
            return *who, f"has corewars {corewars.__version__}, which cannot read the batch"

        task = worker.state.tasks[worker.get_current_task()]

        def stop_if_cancelled(_done: int, _total: int) -> None:
            # Dask cannot interrupt a running task; it only marks it.
            if task.state == "cancelled":
                raise InterruptedError("nobody wants this batch any more")

        return pickle.dumps([piece.play(stop_if_cancelled) for piece in pieces])

    return corewars_batch
