"""The Core War arena: players, warriors, matches and hills, served over REST and MCP.

Imports run one way, down this list, and never between packages that share a group:

    serve        starts and stops the process

    transports   REST, OpenAPI, MCP and the streams, derived from the registry

    operations   the registry of typed operations

    arena        a running server's parts

    runner       plays matches and duels, keeps deadlines, and tells those who wait

    gate         what a caller may see; builds the views that could hold a secret

    views        the models of replies
    forensics    what is worked out by playing a match again
    identity     who a token or a name stands for
    bootstrap    fills a new arena

    store        tables, transactions and the rules of hills

    seasons      a season's rules, as events and the state that they fold into
    brackets     a tournament's pairings

    settings, datadir, logs, metrics

    errors, text

`make lint` holds the code to the same list, in pyproject.toml.
"""
