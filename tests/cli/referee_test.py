"""`tune --referee`, with a referee that is no part of the Python package."""

import socket
import threading
import unittest

from folder_case import EXAMPLES, FolderCase

TUNE = ["tune", EXAMPLES / "transpose/transpose.json", "--size", "tiny", "-o", "run.h5"]
TWO = ["--set", "tile=16 group_rows=16 staged=0,1", "--strategy", "exhaustive"]


class Referee(FolderCase):
    def listen(self, answer):
        """Returns the socket's path, and the lengths of what it is sent."""
        path = self.folder / "referee"
        path.unlink(missing_ok=True)
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(str(path))
        listener.listen()
        lengths = []

        def serve():
            while True:
                with listener.accept()[0] as connection, connection.makefile("rb") as stream:
                    lengths.append(len(stream.read()))
                    connection.sendall(answer)

        threading.Thread(target=serve, daemon=True).start()
        return path, lengths

    def test_its_objection_is_the_reason(self):
        path, lengths = self.listen(b"it is upside down\n")
        said = self.portune(*TUNE, *TWO, "--referee", path, status=1)
        self.assertIn("it is upside down", said)
        self.assertEqual(self.statuses("run.h5"), ["wrong_result"] * 2)
        self.assertEqual(set(lengths), {100 * 100 * 4})

    def test_its_silence_is_blamed_on_no_configuration(self):
        path, _ = self.listen(b"")
        self.assertIn("gave no answer", self.portune(*TUNE, *TWO, "--referee", path, status=3))
        path.unlink()
        self.assertIn("cannot reach", self.portune(*TUNE, *TWO, "--referee", path, status=3))
        self.listen(b"ok\n")
        self.portune(*TUNE, *TWO, "--referee", path)
        self.assertEqual(self.statuses("run.h5"), ["ok"] * 2)

    def test_a_path_that_would_be_cut_is_refused(self):
        self.assertIn("too long", self.portune(*TUNE, "--referee", "x" * 200, status=2))


if __name__ == "__main__":
    unittest.main()
