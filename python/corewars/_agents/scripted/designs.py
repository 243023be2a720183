"""The warriors that scripted contenders know, with their constants left open.

Each style has versions that do without an opcode or a mode. The imp needs only MOV, which cannot
be banned, so something always assembles.
"""

from dataclasses import dataclass
from math import gcd
from random import Random

from ..._rules import Rules


@dataclass(frozen=True)
class Design:
    name: str
    style: str
    code: str

    def draw(self, rules: Rules, random: Random) -> str:
        """A source, with constants that suit the core and stay within reach."""
        core = rules.core_size
        reach = min(rules.read_limit or core, rules.write_limit or core)
        points = next(n for n in (3, 7, 9, 11, core + 1) if gcd(n, core) == 1)

        def distance() -> int:
            return random.randrange(reach // 20, reach // 2) * random.choice((-1, 1))

        constants = {
            "STEP": _stride(core, 4, distance()),
            "SCAN": _stride(core, 4, distance()) * 5 % core,
            "FAR1": distance(),
            "FAR2": distance(),
            "FAR3": distance(),
            "RING": pow(points, -1, core),
        }
        lines = [f"{name} equ {value}" for name, value in constants.items() if name in self.code]
        return "\n".join([f";name {self.name}", ";author scripted", *lines, self.code])


def _stride(core: int, spacing: int, near: int) -> int:
    """A step that visits every `spacing`-th cell before it comes round."""
    return next(step for step in range(near, near + core) if gcd(step, core) == spacing)


_PEBBLE = """
loop    {advance}.ab #STEP, bomb
        mov.i   bomb, @bomb
        jmp     loop
bomb    dat     #0, #0
"""
_SWEEP = """
        org     stun
sweep   dat     stun, 20
        dat     0, 0
kill    dat     kill-sweep, last+2-sweep
stun    spl     #kill-sweep, #last+2-sweep
wipe    mov.i   *sweep, >sweep
        mov.i   *sweep, >sweep
last    {repeat}
"""
_BROOM = """
        org     wipe
gate    dat     last+1-gate, last+1-gate
bomb    dat     last+1-gate, last+1-gate
wipe    mov.i   bomb, {mode}gate
last    jmp     wipe
"""
_LOOKOUT = """
        org     look
brush   dat     0, FAR1
        dat     0, 0
carpet  mov.i   stun, >brush
        add.f   stun, look
look    seq.i   FAR1+7, FAR1
        mov.b   look, brush
        jmz.a   carpet, brush
stun    spl     #SCAN, #SCAN
wipe    mov.i   broom, >brush
        djn.f   wipe, >brush
broom   dat     <RING, broom+2-brush
"""
_SNIFFER = """
look    add.ab  #SCAN, spot
        jmz.f   look, @spot
        slt.ab  #12, spot
        jmp     look
        mov.i   spot, @spot
        jmp     look
spot    dat     0, 0
"""
_SILK = """
        spl     1
        spl     1
        spl     1
one     spl     @0, FAR1
        mov.i   }one, >one
two     spl     @0, FAR2
        mov.i   }two, >two
        mov.i   bomb, >STEP
        mov.i   {two, <three
three   jmp     @0, FAR3
bomb    dat     <RING, <2*RING
"""
_LEAF = """
        spl     1
        spl     1
copy    spl     @0, FAR1
        mov.i   }copy, >copy
        mov.i   bomb, >FAR2
bomb    dat     0, 0
"""
_MOULD = """
        org     start
from    dat     0, 0
start   mov.ab  #8, from
copy    mov.i   @from, <to
        djn.b   copy, from
        spl     @to
        add.ab  #FAR1, to
        jmz.b   start, from
to      dat     0, FAR2
"""
_COIL = """
        spl     1
        spl     1
        spl     1
        spl     advance
launch  jmp     imp
advance add.a   #RING, launch
        dat     0, 0
imp     mov.i   #0, RING
"""
_BOULDER = """
        spl     #0, #0
loop    mov.i   bomb, @back
        add.ab  #STEP, back
back    jmp     loop, STEP+2
bomb    dat     #0, #0
"""

DESIGNS = (
    Design("Pebble", "bomber", _PEBBLE.format(advance="add")),
    Design("Cobble", "bomber", _PEBBLE.format(advance="sub")),
    Design("Boulder", "bomber", _BOULDER),
    Design("Sweep", "clear", _SWEEP.format(repeat="djn.f   wipe, <FAR1")),
    Design("Rake", "clear", _SWEEP.format(repeat="jmp     wipe")),
    Design("Broom", "clear", _BROOM.format(mode=">")),
    Design("Mop", "clear", _BROOM.format(mode="}")),
    Design("Lookout", "scanner", _LOOKOUT),
    Design("Sniffer", "scanner", _SNIFFER),
    Design("Silk", "replicator", _SILK),
    Design("Leaf", "replicator", _LEAF),
    Design("Mould", "replicator", _MOULD),
    Design("Coil", "imp", _COIL),
    Design("Mite", "imp", "mov.i #0, 1\n"),
)
