"""`corewars pmars`. The rest of this package is imported only when the command runs."""

import click


class _Verbatim(click.Command):
    """A command that reads its own arguments, since pMARS's syntax is not click's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["pmars.words"] = args
        return super().parse_args(ctx, [word for word in args if word in ctx.help_option_names])


@click.command(cls=_Verbatim, options_metavar="[OPTIONS] FILE...")
@click.pass_context
def pmars(context: click.Context) -> None:
    """Stand in for pMARS in a script: its flags, output and exit codes.

    \b
    -r N  Rounds [1]; 0 only assembles    -F N  Position of the second warrior
    -s N  Core size [8000]                -f    Positions that the code decides
    -c N  Cycles until a tie [80000]      -P    Every placement, without repeats
    -p N  Processes [8000]                -8    ICWS'88
    -l N  Length [100]                    -b    No listings
    -d N  Distance [the length]           -k    KotH output
    -S N  P-space size                    -o    Sort by score
    -= FORMULA  Points [(W*W-1)/S]        -@ FILE  More arguments

    A file named - is standard input.
    """
    from .run import run

    run(context.meta["pmars.words"])
