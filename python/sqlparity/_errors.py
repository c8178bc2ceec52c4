class Error(Exception):
    """A run that gave no result. `state` is one of the program's error states, such as "column_missing"."""

    def __init__(self, state: str, message: str) -> None:
        super().__init__(state, message)
        self.state, self.message = state, message

    def __str__(self) -> str:
        return self.message
