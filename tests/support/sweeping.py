"""What the tests of `sweep` share."""
import re
import shlex

from product import ROOT, Case

EXAMPLES = sorted((ROOT / "assets/examples").glob("*.cu"))

# A kernel whose variants can differ from the original in ways that no pragma could cause. PLANTED is true
# only in a variant, since the original has brackets around its factor and a sweep writes none.
PLANT = """
#define MARKED(...) constexpr bool PLANTED = #__VA_ARGS__[16] != '('; __VA_ARGS__
__global__ void k(float *out, int n)
{
    float s = threadIdx.x;
    MARKED(_Pragma("unroll (1)") for (int i = 0; i < TRIPS; i++) s = fmaf(s, 0.5f, 1);)
    float *mine = out + blockIdx.x * blockDim.x + threadIdx.x;
    END;
}
"""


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
