"""What the tests of `sweep` share."""
import re
import shlex

from product import ROOT, Case

EXAMPLES = sorted((ROOT / "assets/examples").glob("*.cu"))


def example_command(path):
    """The arguments of the command that an example gives in its first comment."""
    command = re.search(r"mandelroll (sweep .*?)\n \*/", path.read_text(), re.S).group(1)
    words = shlex.split(command.replace("\\\n *", " "))
    return [path if word == path.name else word for word in words]


def by_factor(document):
    return {row["factor"]: row for row in document["variants"]}


class SweepCase(Case):
    def write(self, text, name="k.cu"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return name

    def sweep(self, text, flags):
        return self.report("sweep", self.write(text), *shlex.split(flags))
