"""What the package raises."""


class PortuneError(RuntimeError):
    """The program is missing, refused its input, failed, or found nothing valid."""


class NothingValidError(PortuneError):
    """Every configuration that was tried has failed."""


class UnsupportedError(ValueError):
    """An argument that portune cannot honour. The message begins with its name."""

    def __init__(self, argument: str, advice: str) -> None:
        super().__init__(argument, advice)

    def __str__(self) -> str:
        return "{} is not supported: {}".format(*self.args)
