"""Runs the sniper's warrior and gives no orders: the measure of what orders are worth."""

import corewars


class Idle(corewars.Bot):
    warrior = """
        ;name Broom
        ;strategy Sweeps the core with DAT, from just past its own end.
                org     sweep
        bomb    dat     0, last+1
        sweep   mov     bomb, >bomb
                jmp     sweep
                for     16              ; spare cells, for a bot to write in
                dat     0, 0
                rof
        last    dat     0, 0
    """
