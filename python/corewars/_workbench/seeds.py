from .._arguments import MAX_SEED

# Odd, so that no two opponents of one seed share theirs; large, so that nearby seeds do not.
_STRIDE = 0x9E3779B97F4A7C15


def opponent_seed(seed: int, opponent: int) -> int:
    """The seed of the match against one of several opponents. The first has the seed itself."""
    return (seed + opponent * _STRIDE) & MAX_SEED
