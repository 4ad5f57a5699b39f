"""Where the commands start. Until their imports are done, Ctrl-C ends the process at once, with no traceback."""

# `signal` takes milliseconds to import, which would be a gap; the interpreter has loaded this one already.
import _signal  # type: ignore[import-not-found]
import gc

if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)


def dialecta() -> None:
    """The command `dialecta`."""
    from dialecta._cli.main import main

    main()


def dialecta_opt() -> None:
    """The command `dialecta-opt`."""
    gc.disable()  # importing makes many objects and no garbage
    from dialecta._cli.opt import main

    gc.freeze()
    gc.enable()
    main()
