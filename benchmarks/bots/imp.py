"""A bare imp, which owns more cells than anyone. It should gain nothing by them."""

import corewars


class Imp(corewars.Bot):
    warrior = "mov 0, 1"
